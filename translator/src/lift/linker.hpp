// Joins the subroutines to the kernel, in the form that ir/subroutines.hpp describes, and trims what they pass to each
// other. Those that cannot be functions of OpenCL C go on to dispatcher.hpp.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// The stack of a recursion is deeper if `overflowFails`, since then the JVM cannot take the item over.
void linkSubroutines(Machine& machine, bool overflowFails);

}  // namespace bytelift::lift
