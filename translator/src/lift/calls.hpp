// Finds what a call runs. Receivers passed here are not null. A void call gives an undefined operand.
#pragma once

#include <optional>

#include "lift/machine.hpp"

namespace bytelift::lift {

void executeInvoke(Machine& machine);
/// If the current call surely runs the current method again, takes its arguments off the stack.
std::optional<std::vector<Operand>> takeSelfCall(Machine& machine);

/// A static, private, super or constructor call.
Operand invokeExact(Machine& machine, const MemberRef& method, std::vector<Operand> arguments);
Operand invokeVirtual(Machine& machine, const MemberRef& method, std::vector<Operand> arguments);

/// Has the host initialise the class before the launch, as the JVM would at this point.
void noteInitialized(Machine& machine, const std::string& className);

}  // namespace bytelift::lift
