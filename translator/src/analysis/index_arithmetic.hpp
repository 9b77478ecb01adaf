#pragma once

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// The integer values from which indices and loop counters are computed.
ir::PerValue<bool> findIndexArithmetic(const ir::Function& function, const ir::Jumps& jumps);

/// Whether `node` compares a value that a loop carries.
bool isLoopTest(const ir::Function& function, const ir::Node& node);

/// `operand * (factor * n) / n`, which is `operand * factor` unless the product overflows.
struct CancellingDivision {
    ir::Value product;
    ir::Value operand;
    std::int64_t factor = 1;
};
std::optional<CancellingDivision> asCancellingDivision(const ir::Function& function, ir::Value value);

}  // namespace bytelift::analysis
