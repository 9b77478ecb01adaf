// Which values are computed from which.
#pragma once

#include <functional>

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// The placed nodes for which `isSource` holds, and all values that have one of them among their operands, however
/// far back. The condition of a branch does not count as an operand of its results.
ir::PerValue<bool> findDependents(const ir::Function& function, const std::function<bool(const ir::Node&)>& isSource);

/// Whether `value` is a short sum, product, minimum or maximum of ints that are the same for the whole launch.
bool isLaunchExpression(const ir::Function& function, ir::Value value);

/// See KernelInterface::hasOpenLoops.
bool hasOpenLoops(const ir::Module& module);

}  // namespace bytelift::analysis
