// Where the references that a method's instructions use were produced.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "classfile/code.hpp"

namespace bytelift::check {

using classfile::Member;
using classfile::MemberRef;

/// Each is an instruction's number, parameterProducer(n) or kCaught. Moves and casts produce nothing. Sorted.
using Producers = std::vector<int>;

inline constexpr int kCaught = std::numeric_limits<int>::min();

/// The receiver counts as a parameter. The function is its own inverse.
constexpr int parameterProducer(int parameter) {
    return -1 - parameter;
}

/// For each instruction, the values that it takes from the stack, the deepest first. Empty where control never comes.
using Operands = std::vector<std::vector<Producers>>;

Operands traceOperands(const Member& method, const classfile::Code& code);

/// An invokedynamic that makes a lambda or a method reference.
struct LambdaFactory {
    std::string interface;
    std::string methodName;
    std::string methodDescriptor;
    std::string instantiatedDescriptor;
    std::string descriptor;  ///< From the captured values to the interface.
    classfile::MethodHandle body;
};

std::optional<LambdaFactory> lambdaFactory(const classfile::ClassFile& owner,
                                           const classfile::Instruction& instruction);

}  // namespace bytelift::check
