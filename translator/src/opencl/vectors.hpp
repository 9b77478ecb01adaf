// The spelling of operations on vectors. A vector of conditions is a vector of ints that are 0 or -1.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace bytelift::opencl {

class Expressions;
struct Symbols;

std::string typeName(ir::Type type, int lanes);
/// `pattern` for each lane, with {0} as the lane's component and {1} as its number.
std::string forLanes(int lanes, std::string_view pattern, std::string_view separator);

/// For one number of lanes.
class Vectors {
public:
    Vectors(const ir::Module& module, const ir::Function& function, Symbols& symbols, Expressions& expressions,
            int lanes)
        : module_(module), function_(function), symbols_(symbols), expressions_(expressions), lanes_(lanes) {}

    /// The value as a vector, repeated if it is a scalar.
    std::string widened(ir::Value value);
    /// These need no parentheses.
    std::string compute(const ir::Node& node);
    std::string store(const ir::Node& node);

private:
    [[nodiscard]] bool isVector(ir::Value value) const { return function_[value].lanes > 1; }
    [[nodiscard]] std::string typeName(ir::Type type) const { return opencl::typeName(type, lanes_); }
    [[nodiscard]] std::string_view spaceOf(const ir::Node& access) const;
    std::string address(const ir::Node& access);
    std::string call(const std::string& function, const std::vector<ir::Value>& args);
    std::string infix(const ir::Node& node, std::string_view symbol);
    std::string convert(ir::Type to, const std::string& operand) const;
    [[nodiscard]] std::string convertTo(std::string_view type, std::string_view operand) const;
    [[nodiscard]] std::string narrowed(Primitive element, std::string_view operand) const;
    std::string vectorAt(std::string_view space, std::string_view element, std::string_view pointer);
    std::string loadRun(std::string_view space, std::string_view element, std::string_view pointer);
    std::string storeRun(std::string_view space, std::string_view element, std::string_view pointer,
                         std::string_view values);
    std::string loopOverLanes(bool isLoad, ir::Type type, std::optional<ir::Type> indexType);
    std::string helper(std::string_view operation, ir::Type type);
    std::string acrossLanes(std::string_view name);
    std::string laneByLane(std::string_view operation, const ir::Node& node);
    std::string callOnEachLane(const ir::Node& node);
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
    const int lanes_;
};

}  // namespace bytelift::opencl
