#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Gives the current invokedynamic the meaning that the JDK specifies for its bootstrap method.
void executeInvokeDynamic(Machine& machine);

}  // namespace bytelift::lift
