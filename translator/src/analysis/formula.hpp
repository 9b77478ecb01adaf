// A small expression over launch values and coordinates. It outlives the function that it came from, and both the
// device and the host can work it out.
#pragma once

#include <optional>
#include <vector>

#include "analysis/range_program.hpp"
#include "ir/builder.hpp"

namespace bytelift::analysis {

/// All its values are ints.
struct Formula {
    ir::Op op = ir::Op::Constant;
    std::int64_t immediate = 0;
    std::vector<Formula> args;

    static Formula number(std::int64_t value) { return {ir::Op::Constant, value}; }
    static Formula of(ir::Op op, Formula left, Formula right) { return {op, 0, {std::move(left), std::move(right)}}; }
    /// None unless the value is a short expression of constants, inputs and global sizes.
    static std::optional<Formula> ofLaunchValue(const ir::Function& function, ir::Value value);

    /// With `axes[n]` in place of coordinate n.
    [[nodiscard]] Formula at(const std::vector<Formula>& axes) const;
    /// With `isExact`, its arithmetic is known not to wrap.
    ir::Value spell(ir::Builder& build, bool isExact = false) const;
    RangeId range(RangeProgram& program) const;

    bool operator==(const Formula&) const = default;
};

}  // namespace bytelift::analysis
