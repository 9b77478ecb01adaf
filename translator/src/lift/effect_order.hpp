#pragma once

#include <map>

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Where a kernel's effects lie, relative to its failure sites. An effect is a write to the host's data, or a print.
struct EffectOrder {
    std::map<int, bool> mayFollowEffect;  ///< By each failure site that is reached.
    bool someItemActsAndReturns = false;
    bool hasBarriers = false;
};

/// Call it before the subroutines are linked.
EffectOrder findEffectOrder(const Machine& machine);

}  // namespace bytelift::lift
