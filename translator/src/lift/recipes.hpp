// Strings and exceptions. The device never builds them: it records their ingredients, and the host does the rest.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

inline constexpr const char* kStringBuilder = "java/lang/StringBuilder";

/// For `operand`, whose declared type is `descriptor`.
Recipe recipeOf(Machine& machine, const Operand& operand, const std::string& descriptor, std::vector<Value>& operands);

Operand literal(Machine& machine, const std::string& text);
Operand defer(Machine& machine, const DeferredCall& call, std::vector<Operand> arguments);
/// A call of `method`, which may be a constructor.
DeferredCall describeCall(Machine& machine, const MemberRef& method, std::size_t argumentCount);
Operand deferCall(Machine& machine, const MemberRef& method, std::vector<Operand> arguments);
/// A failure that the host reproduces by making the same call.
MakeRecipe failingCall(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments);

/// Has the host evaluate `call` after the launch.
void print(Machine& machine, const Operand& call);
/// A chain of appends is an expression; a builder in a variable is state, which the device does not keep.
/// A part of a string is a deferred call, whose arguments are a literal or the host's string, the start and the end.
Operand substringOf(Machine& machine, const Referent& string, Value start, Value end);
bool isSubstring(const Machine& machine, const Referent& referent);

void refuseStringBuilder(Machine& machine, const Operand& operand);

}  // namespace bytelift::lift
