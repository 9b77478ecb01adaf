// The spelling of operations on vectors of work items. A vector of conditions is a vector of ints that are 0 or -1.
#pragma once

#include <functional>
#include <string>

#include "ir/ir.hpp"

namespace bytelift::opencl {

class Expressions;
struct Symbols;

class Vectors {
public:
    Vectors(const ir::Module& module, const ir::Function& function, Symbols& symbols, Expressions& expressions);

    /// Whether the value depends on the lane.
    [[nodiscard]] bool isVector(ir::Value value) const { return isVector_[value]; }
    /// Whether the node has a vector among its operands.
    [[nodiscard]] bool handles(const ir::Node& node) const;
    [[nodiscard]] std::string typeName(ir::Type type) const;
    /// The scalar s, if `index` is s + lane.
    [[nodiscard]] ir::Value firstIndex(ir::Value index) const;
    /// Whether the access is one vload or vstore at firstIndex().
    [[nodiscard]] bool isWhole(const ir::Node& access) const;

    /// The value as a vector, repeated if it is a scalar.
    std::string widened(ir::Value value);
    /// These need no parentheses.
    std::string compute(const ir::Node& node);
    std::string store(const ir::Node& node);

private:
    std::string call(const std::string& function, const std::vector<ir::Value>& args);
    std::string infix(const ir::Node& node, std::string_view symbol);
    std::string convert(ir::Type to, const std::string& operand) const;
    std::string helper(std::string_view operation, ir::Type type);
    std::string acrossLanes(std::string_view name);
    std::string laneByLane(std::string_view operation, const ir::Node& node);
    std::string periodic(const ir::Node& node);
    std::string pick(const ir::Node& node);
    std::string arithmetic(const ir::Node& node);
    std::string conversion(const ir::Node& node);
    std::string builtin(const ir::Node& node);
    std::string load(const ir::Node& node);
    std::string scatteredAccess(const ir::Node& node);

    const ir::Module& module_;
    const ir::Function& function_;
    Symbols& symbols_;
    Expressions& expressions_;
    ir::PerValue<bool> isVector_;
};

}  // namespace bytelift::opencl
