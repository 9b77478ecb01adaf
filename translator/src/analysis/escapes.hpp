// How control leaves a piece of code other than by reaching its end.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// The jumps in `nodes` that target a region round them, and the returns and `Fail`s, in order.
std::vector<ir::Value> escapesFrom(const ir::Function& function, const ir::Body& nodes);

/// Break or Continue with its region, or kKernelEnd.
using JumpTarget = std::pair<ir::Op, ir::Value>;
/// Where returns and failures lead.
inline constexpr JumpTarget kKernelEnd{ir::Op::Return, {}};

enum class Checks : std::uint8_t { Ignored, Escape };

/// Where the escapes from `region` lead: each place once, in the order of its first escape.
std::vector<JumpTarget> escapeTargetsOf(const ir::Function& function, ir::Value region,
                                        Checks checks = Checks::Ignored);

}  // namespace bytelift::analysis
