#pragma once

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// The integer values from which indices and loop counters are computed.
ir::PerValue<bool> findIndexArithmetic(const ir::Function& function, const ir::Jumps& jumps);

/// Whether `node` compares a value that a loop carries.
bool isLoopTest(const ir::Function& function, const ir::Node& node);

}  // namespace bytelift::analysis
