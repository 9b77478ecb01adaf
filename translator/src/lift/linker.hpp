// OpenCL C has no recursion, and drivers expand its functions. So subroutines become the cases of one switch in a loop.
//
//     f() { a; invoke f; b; }   =>   loop (label, top) switch (label) { 1: a; push 2; continue 1;  2: b; continue pop;
//     }
//
// A value that is used in another case than its own lies in its subroutine's frame, on a stack in private memory.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Replaces each Invoke. The stack is deeper if `overflowFails`, since then the JVM cannot take the item over.
void linkSubroutines(Machine& machine, bool overflowFails);

}  // namespace bytelift::lift
