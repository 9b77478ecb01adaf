#pragma once

#include <functional>
#include <set>

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// For simple barriers: whether all items of a group go round each loop that holds one equally often.
bool hasUniformBarriers(const ir::Function& kernel, const std::vector<ir::Memory>& memories);

bool holdsBarrier(const ir::Function& function, ir::Value value);

/// Whether no branch can skip a barrier: each is unconditional in the kernel, or in loops with a single exit. PoCL's
/// compiler can crash on the others, however uniform they are.
bool hasSimpleBarriers(const ir::Function& kernel);

/// The values whose variables are set before some barrier and read after it. One for which `isInline` holds has no
/// variable: its operands are read where it is used.
std::set<ir::Value> liveAcrossBarriers(const ir::Function& function, const std::function<bool(ir::Value)>& isInline);

}  // namespace bytelift::analysis
