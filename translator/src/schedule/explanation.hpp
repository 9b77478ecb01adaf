// What the user is told about a variant.
#pragma once

#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// The schedule, then the remarks and what became of each loop, in the order of their lines. `nest` is the form that
/// the schedule has, or null for a kernel that has none.
std::string explanationOf(const Draft& draft, const Nest* nest);

}  // namespace bytelift::schedule
