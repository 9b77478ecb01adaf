#include "bytelift/interface/ranges.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace bytelift {
namespace {

using Op = RangeStep::Op;
constexpr std::int64_t kMin = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t kMax = std::numeric_limits<std::int64_t>::max();
constexpr Interval kAll{kMin, kMax};
constexpr Interval kSizes{1, std::numeric_limits<std::int32_t>::max()};

Interval hull(Interval a, Interval b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// For operations that are monotonic in each operand. `apply` returns true when it overflows.
template <typename Apply>
Interval overCorners(Interval a, Interval b, Apply apply) {
    Interval result;
    for (const std::int64_t x : {a.low, a.high}) {
        for (const std::int64_t y : {b.low, b.high}) {
            std::int64_t corner = 0;
            if (apply(x, y, &corner)) return kAll;
            result = hull(result, {corner, corner});
        }
    }
    return result;
}

Interval divide(Interval a, Interval b) {
    Interval result;
    for (const Interval divisors :
         {Interval{b.low, std::min<std::int64_t>(b.high, -1)}, Interval{std::max<std::int64_t>(b.low, 1), b.high}}) {
        if (divisors.empty()) continue;
        result = hull(result, overCorners(a, divisors, [](auto x, auto y, auto* out) {
                          if (x == kMin && y == -1) return true;
                          *out = x / y;
                          return false;
                      }));
    }
    return result;
}

Interval remainder(Interval a, Interval b) {
    if (b.low == b.high && b.low > 0 && a.low >= 0 && a.low / b.low == a.high / b.low) {
        return {a.low % b.low, a.high % b.low};
    }
    const std::int64_t largest = b.low == kMin ? kMax : std::max(std::abs(b.low), std::abs(b.high)) - 1;
    return {std::max(std::min<std::int64_t>(a.low, 0), -largest), std::min(std::max<std::int64_t>(a.high, 0), largest)};
}

/// The values whose two's complement needs no more bits than those of `a` and `b`.
Interval sameWidth(Interval a, Interval b) {
    const Interval both = hull(a, b);
    const auto largest = static_cast<std::uint64_t>(std::max({both.high, ~both.low, std::int64_t{0}}));
    const auto mask = static_cast<std::int64_t>((std::uint64_t{1} << std::bit_width(largest)) - 1);
    return {both.low < 0 ? ~mask : 0, mask};
}

Interval bitwiseAnd(Interval a, Interval b) {
    if (a.low == a.high && b.low == b.high) return {a.low & b.low, a.low & b.low};
    if (a.low >= 0 && b.low >= 0) return {0, std::min(a.high, b.high)};
    if (a.low >= 0) return {0, a.high};
    if (b.low >= 0) return {0, b.high};
    return {sameWidth(a, b).low, std::max(a.high, b.high)};
}

Interval shiftRight(Interval a, Interval b) {
    const Interval distance = b.low >= 0 && b.high < 64 ? b : Interval{0, 63};
    return overCorners(a, distance, [](auto x, auto y, auto* out) {
        *out = x >> y;
        return false;
    });
}

Interval except(Interval a, Interval b) {
    if (b.low != b.high) return a;
    if (a == b) return {};
    return {a.low == b.low ? a.low + 1 : a.low, a.high == b.low ? a.high - 1 : a.high};
}

Interval combine(Op op, Interval a, Interval b) {
    if (op == Op::Hull) return hull(a, b);
    if (op == Op::Single) return a.low == a.high ? a : Interval{};
    if (a.empty() || b.empty()) return {};
    switch (op) {
    case Op::Add: return overCorners(a, b, [](auto x, auto y, auto* out) { return __builtin_add_overflow(x, y, out); });
    case Op::Subtract:
        return overCorners(a, b, [](auto x, auto y, auto* out) { return __builtin_sub_overflow(x, y, out); });
    case Op::Multiply:
        return overCorners(a, b, [](auto x, auto y, auto* out) { return __builtin_mul_overflow(x, y, out); });
    case Op::Divide: return divide(a, b);
    case Op::Remainder: return remainder(a, b);
    case Op::And: return bitwiseAnd(a, b);
    case Op::Or: return sameWidth(a, b);
    case Op::ShiftRight: return shiftRight(a, b);
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Wrap: return a.low >= b.low && a.high <= b.high ? a : b;
    case Op::Outside: return a.low >= b.low && a.high <= b.high ? Interval{} : a;
    case Op::AtMost: return {a.low, std::min(a.high, b.high)};
    case Op::AtLeast: return {std::max(a.low, b.low), a.high};
    case Op::Except: return except(a, b);
    default: return a;
    }
}

template <typename Leaf>
std::vector<Interval> run(std::span<const RangeStep> program, Leaf leaf) {
    std::vector<Interval> values;
    values.reserve(program.size());
    for (const RangeStep& step : program) {
        if (step.op == Op::Constant) {
            values.push_back(step.bounds);
        } else if (step.left < 0) {
            values.push_back(leaf(step));
        } else {
            values.push_back(combine(step.op, values[step.left], step.right < 0 ? step.bounds : values[step.right]));
        }
    }
    return values;
}

}  // namespace

std::vector<Interval> evaluateRanges(std::span<const RangeStep> program, const LaunchShape& shape,
                                     std::span<const std::int64_t> inputs) {
    return run(program, [&](const RangeStep& step) {
        if (step.op == Op::GlobalId) {
            return step.index == shape.slice.dimension ? shape.slice.ids
                                                       : Interval{0, shape.globalSize.at(step.index) - 1};
        }
        const std::int64_t value = step.op == Op::Input        ? inputs[step.index]
                                   : step.op == Op::GlobalSize ? shape.globalSize.at(step.index)
                                   : step.op == Op::LocalSize  ? shape.localSize.at(step.index)
                                                               : shape.passes;
        return Interval{value, value};
    });
}

std::vector<Interval> evaluateRangesForAnyLaunch(std::span<const RangeStep> program) {
    return run(program, [](const RangeStep& step) {
        if (step.op == Op::GlobalId) return Interval{0, kSizes.high - 1};
        return step.op == Op::Input ? step.bounds : kSizes;
    });
}

}  // namespace bytelift
