#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Lifts the body of `method` in place. `arguments` start with the receiver, if it has one.
/// Gives the result, which is undefined for void, or throws DeadEnd if the method never returns.
Operand expand(Machine& machine, const Member& method, std::vector<Operand> arguments);

}  // namespace bytelift::lift
