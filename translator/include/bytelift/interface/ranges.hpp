// Interval arithmetic over the values of a launch. The translator writes the program; the host runs it per launch.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace bytelift {

/// The integers from `low` to `high`, both included.
struct Interval {
    std::int64_t low = 0;
    std::int64_t high = -1;

    [[nodiscard]] bool empty() const { return low > high; }
    auto operator<=>(const Interval&) const = default;
};

/// An index into a range program. Operands always come before their users.
using RangeId = int;

/// Each step covers every value that the operation can give for operands in `left` and `right`. Arithmetic is on
/// 64 bits, and gives all longs when it may overflow. An empty operand gives an empty result, except in Hull.
struct RangeStep {
    enum class Op : std::uint8_t {
        Constant,  ///< `bounds`
        Input,     ///< Input number `index`; `bounds` when the launch is not known.
        GlobalSize,
        LocalSize,
        Passes,
        GlobalId,  ///< The ids of the launch, or of its slice.
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        And,
        Or,  ///< Covers xor too.
        ShiftRight,
        Min,
        Max,
        Wrap,     ///< `left` if it lies within `bounds`, else `bounds`.
        Hull,     ///< Both operands.
        AtMost,   ///< The part of `left` that may be <= `right`.
        AtLeast,  ///< The part of `left` that may be >= `right`.
        Except,   ///< The part of `left` that may differ from `right`.
        Outside,  ///< `left`, provided that it does not lie within `right`.
        Single,   ///< `left`, provided that it is one value. Has no `right`.
        When,     ///< `left`, provided that `right` is not empty.
    };
    Op op = Op::Constant;
    RangeId left = -1;
    RangeId right = -1;
    int index = 0;  ///< The input or the dimension.
    Interval bounds;

    auto operator<=>(const RangeStep&) const = default;
};

/// The work items whose id along `dimension` lies in `ids`.
struct Slice {
    int dimension = -1;  ///< -1 for the whole launch.
    Interval ids;

    auto operator<=>(const Slice&) const = default;
};

struct LaunchShape {
    std::array<int, 3> globalSize{1, 1, 1};  ///< As the user gave it, without padding.
    std::array<int, 3> localSize{1, 1, 1};   ///< Matters only to kernels that look at their group.
    int passes = 1;
    Slice slice;  ///< Of whole groups, for a kernel that looks at its group.

    auto operator<=>(const LaunchShape&) const = default;
};

std::vector<Interval> evaluateRanges(std::span<const RangeStep> program, const LaunchShape& shape,
                                     std::span<const std::int64_t> inputs);

/// Intervals that hold for every launch.
std::vector<Interval> evaluateRangesForAnyLaunch(std::span<const RangeStep> program);

}  // namespace bytelift
