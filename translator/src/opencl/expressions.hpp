#pragma once

#include <string>
#include <vector>

#include "bytelift/internal/target.hpp"
#include "ir/ir.hpp"
#include "opencl/helpers.hpp"
#include "opencl/names.hpp"
#include "opencl/vectors.hpp"

namespace bytelift::opencl {

/// What all functions of a program share.
struct Symbols {
    Target target;
    Helpers helpers;
    Names names;
    std::vector<std::string> memories;
    std::vector<std::string> pointerTypes;  ///< By memory.
    std::vector<std::string> inputs;
    std::vector<std::string> functions;
    std::string subroutines;  ///< Their text, once the kernel's body has been written.
    bool constantMemory = true;
    bool isWindowed = false;
    bool isAloneInGroup = false;
    bool hasManyMaskedAccesses = false;
};

/// Decides which values of a function get a variable, and spells the others as expressions.
class Expressions {
public:
    Expressions(const ir::Module& module, const ir::Function& function, Symbols& symbols);

    /// Whether the value is spelled out where it is used, and so needs no statement.
    [[nodiscard]] bool isInline(ir::Value value) const { return isInline_[value]; }
    [[nodiscard]] bool isUsed(ir::Value value) const { return uses_[value] > 0; }
    [[nodiscard]] bool mentions(ir::Value value, ir::Value variable) const;

    const std::string& variable(ir::Value value);
    void shareVariable(ir::Value value, ir::Value with) { names_[value] = variable(with); }

    /// A use of the value, without outer parentheses.
    std::string text(ir::Value value);
    /// The same, safe beside any operator.
    std::string operand(ir::Value value);
    /// The same, safe before a component.
    std::string primary(ir::Value value);
    std::string negation(ir::Value condition);
    /// The computation itself, even if the value has a variable.
    std::string definition(ir::Value value);
    /// As the new value of `variable`.
    std::string assignedTo(ir::Value variable, ir::Value value);
    std::string store(const ir::Node& node);
    [[nodiscard]] std::string typeName(ir::Value value) const;
    /// As a long, encoded like an Input.
    std::string bits(ir::Value value);

private:
    struct Spelling {
        std::string text;
        int precedence = 0;
    };
    Vectors vectorsOf(int lanes) { return {module_, function_, symbols_, *this, lanes}; }
    void countUses(const ir::Body& body);
    void chooseInline(const ir::Body& body);
    Spelling spell(ir::Value value);
    Spelling compute(ir::Value value);
    std::string above(int precedence, ir::Value value);
    Spelling infix(const ir::Node& node, std::string_view symbol, int precedence);
    Spelling call(const std::string& function, const std::vector<ir::Value>& args);
    Spelling arithmetic(const ir::Node& node);
    Spelling comparison(ir::Op op, ir::Value left, ir::Value right);
    Spelling conversion(const ir::Node& node);
    Spelling builtin(const ir::Node& node);
    Spelling inverseSqrt(const ir::Node& node);

    const ir::Module& module_;
    const ir::Function& function_;
    Symbols& symbols_;
    ir::PerValue<int> uses_;
    ir::PerValue<bool> isInline_;
    ir::PerValue<std::string> names_;
    int temporaries_ = 0;
};

std::string_view attributesOf(const ir::Function& function);
std::string_view storageType(Primitive element);

}  // namespace bytelift::opencl
