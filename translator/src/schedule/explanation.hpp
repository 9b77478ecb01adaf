// What the user is told about a variant.
#pragma once

#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// The schedule, then the remarks and what became of each loop, in the order of their lines. `nest` is the form that
/// the schedule has, or null for a kernel that has none.
std::string explanationOf(const Draft& draft, const Nest* nest);

/// In one line: the schedule's key, then a word for each part that took effect.
std::string summaryOf(const Draft& draft);

}  // namespace bytelift::schedule
