#pragma once

#include "bytelift/internal/nest.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// For a draft whose ids are mapped, and whose axes are not yet assigned.
Nest describeNest(const Draft& draft);

/// Whether some launch may show that the items along the axes which were loops do not meet.
bool mayBeSeparate(const Draft& draft);

/// The inputs and sizes by which indices step.
std::vector<ir::Value> findLaunchStrides(const Draft& draft);

/// By memory: the atomics that may gather in a group first.
std::map<int, ir::AtomicKind> findPrivatizable(const Draft& draft);

}  // namespace bytelift::schedule
