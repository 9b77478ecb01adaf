// Host state that other threads may rightly change during a launch: volatile fields and atomics.
//
// A device works on a copy of it. That is a legal order of events, with all reads at the start, unless a loop waits for
// a change. So a loop is refused when it branches on such a read and on nothing that the loop itself varies.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/class_file.hpp"
#include "lift/operand.hpp"

namespace bytelift::lift {

class Machine;

/// A read that a loop repeats.
struct Poll {
    std::string name;
    /// Set if the kernel's own atomic updates of these would also end the wait.
    std::vector<PathId> atomics;
};

/// A loop that is being lifted, and what it polls.
struct PollingLoop {
    Value region;
    std::map<Value, Poll> values;
    std::map<PathId, Poll> objects;
};

/// What one round has found.
struct SharedState {
    std::vector<std::pair<Poll, std::vector<JavaFrame>>> waits;
    std::set<AtomicUse> atomicUses;
    std::set<PathId> updatedAtomics;
    int reads = 0;  ///< Of volatile fields and atomics, in loops or not.
};

void enterLoop(Machine& machine, Value region);
void leaveLoop(Machine& machine);

/// `holder` is null for a static field.
void noteFieldRead(Machine& machine, const classfile::Member& field, const Operand* holder, const Operand& value);
/// `target` is the atomic object or the array.
void noteAtomic(Machine& machine, ir::AtomicKind kind, const Referent& target, Value old);

/// For a value that a branch tests, or that the next iteration will see.
void noteDecisive(Machine& machine, Value value);
void noteCompared(Machine& machine, const Operand& reference);

/// Completes the interface, and refuses the kernel if a loop waits for the host.
void finishSharedState(Machine& machine);

}  // namespace bytelift::lift
