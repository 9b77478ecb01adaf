#pragma once

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// Whether all work items of a group are sure to meet the same barriers in the same order, failures aside.
bool hasUniformBarriers(const ir::Function& kernel, const std::vector<ir::Memory>& memories);

}  // namespace bytelift::analysis
