// Rough costs of operations, in additions.
#pragma once

#include "bytelift/internal/nest.hpp"
#include "ir/ir.hpp"

namespace bytelift::schedule {

/// Accesses aside.
Nest::Work costOf(const ir::Function& function, const ir::Node& node);

/// The cycles from a loop's carried values to the next ones, along the longest way outside its inner loops.
double chainOf(const ir::Function& function, ir::Value loop);

}  // namespace bytelift::schedule
