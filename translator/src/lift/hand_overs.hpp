// What becomes of an item that reaches untranslated code.
//
// Before its first effect it is handed over: it marks itself and returns, and the host runs it from its start. After
// an effect that would repeat the effect, so the code is a gap, which each launch must be proved not to reach.
#pragma once

#include <set>

#include "lift/machine.hpp"

namespace bytelift::lift {

struct HandOverPlan {
    std::set<int> sites;  ///< The failure sites where items are handed over.
    bool overflowFails = false;
};

/// Lists the gaps in the module. Refuses the kernel if no item could have an effect and finish.
HandOverPlan planHandOvers(Machine& machine);
/// Call it once the subroutines are linked.
void addHandOvers(Machine& machine, const HandOverPlan& plan);

}  // namespace bytelift::lift
