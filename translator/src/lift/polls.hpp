// What a round records about the state that other threads may change. See shared_state.hpp.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "bytelift/translator/diagnostic.hpp"
#include "lift/library_costs.hpp"
#include "lift/operand.hpp"

namespace bytelift::lift {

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

struct Wait {
    Poll poll;
    std::vector<JavaFrame> stack;
    LibraryCost* library = nullptr;  ///< Null in the user's own code.
};

/// What one round has found.
struct SharedState {
    std::vector<Wait> waits;
    std::set<AtomicUse> atomicUses;
    std::set<PathId> updatedAtomics;
    int reads = 0;                            ///< Of volatile fields and atomics, in loops or not.
    std::vector<JavaFrame> firstObjectStore;  ///< Where the kernel first stores in an array of the host's objects.
};

}  // namespace bytelift::lift
