// Host state that other threads may rightly change during a launch: volatile fields and atomics.
//
// A device works on a copy of it. That is a legal order of events, with all reads at the start, unless a loop waits for
// a change. So a loop is refused when it branches on such a read and on nothing that the loop itself varies.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

void enterLoop(Machine& machine, Value region);
void leaveLoop(Machine& machine);

/// `holder` is null for a static field.
void noteFieldRead(Machine& machine, const classfile::Member& field, const Operand* holder, const Operand& value);
/// `target` is the atomic object or the array.
void noteAtomic(Machine& machine, ir::AtomicKind kind, const Referent& target, Value old);

/// For a value that a branch tests, or that the next iteration will see.
void noteSteersLoop(Machine& machine, Value value);
void noteCompared(Machine& machine, const Operand& reference);

/// Completes the interface, and refuses the kernel if a loop waits for the host.
void finishSharedState(Machine& machine);

}  // namespace bytelift::lift
