#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Runs the current instruction, which must not be a branch or a return.
void execute(Machine& machine);

/// Whether the current conditional branch is taken.
Value popBranchCondition(Machine& machine);

/// Fails with an ArithmeticException if the integer `divisor` is zero.
void requireNonZero(Machine& machine, Value divisor);

}  // namespace bytelift::lift
