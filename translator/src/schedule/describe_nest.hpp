#pragma once

#include "bytelift/internal/nest.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// For a draft whose ids are mapped, and whose axes are not yet assigned.
Nest describeNest(const Draft& draft);

/// Whether some launch could show that the iterations of the spread loops are independent.
bool mayBeSeparate(const Draft& draft);

/// The inputs and sizes by which indices step.
std::vector<ir::Value> findLaunchStrides(const Draft& draft);

/// By memory: the atomics that may gather in a group first.
std::map<int, ir::AtomicKind> findPrivatizable(const Draft& draft);

}  // namespace bytelift::schedule
