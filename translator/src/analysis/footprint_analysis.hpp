#pragma once

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// Writes the range program of the kernel's interface: what each buffer's accesses can touch, whether a launch can
/// fail, and a proof for each check and for index arithmetic. What holds for every launch is marked kAlwaysProved.
void analyzeFootprint(ir::Module& module);

}  // namespace bytelift::analysis
