// Rough costs of operations, in additions.
#pragma once

#include "bytelift/internal/nest.hpp"
#include "ir/ir.hpp"

namespace bytelift::schedule {

/// Zero for a memory access, which the cost model prices itself.
Nest::Work costOf(const ir::Function& function, const ir::Node& node);

/// The cycles from a loop's carried values to the next ones, along the critical path. Inner loops do not count.
double chainOf(const ir::Function& function, ir::Value loop);

}  // namespace bytelift::schedule
