#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Expands `method` in place, so that analyses see through it. The exception is a sizeable method that is called more
/// than once and only computes a primitive from primitives: that becomes a function, which keeps the code small.
Operand callFunctionOrExpand(Machine& machine, const Member& method, std::vector<Operand> arguments);

}  // namespace bytelift::lift
