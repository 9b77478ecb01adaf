#include "bytelift/interface/footprint.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace bytelift {
namespace {

/// The indices `run` shifted by every sum of `stride * n`, with n below `count`, over the axes.
struct Pattern {
    struct Axis {
        std::int64_t stride;
        std::int64_t count;
        auto operator<=>(const Axis&) const = default;
    };
    std::vector<Axis> axes;  // Smallest stride first.
    Interval run;
    auto operator<=>(const Pattern&) const = default;
};

// Keeps all products and sums below well inside 64 bits.
constexpr std::int64_t kLargestIndex = std::int64_t{1} << 48;

bool isModest(Interval value) {
    return !value.empty() && value.low > -kLargestIndex && value.high < kLargestIndex;
}

std::optional<Pattern> patternOf(const SureStore& store, const std::vector<Interval>& values) {
    Pattern pattern{{}, values[store.base]};
    if (!isModest(pattern.run) || pattern.run.low != pattern.run.high) return std::nullopt;
    for (const SureStore::Axis& axis : store.axes) {
        const Interval stride = values[axis.stride];
        const Interval steps = values[axis.steps];
        if (!isModest(stride) || stride.low != stride.high || !isModest(steps)) return std::nullopt;
        const std::int64_t farthest = std::max({std::abs(steps.low), std::abs(steps.high), std::int64_t{1}});
        if (std::abs(stride.low) > kLargestIndex / farthest) return std::nullopt;
        pattern.run.low += std::min(stride.low * steps.low, stride.low * steps.high);
        pattern.run.high = pattern.run.low;
        if (stride.low != 0 && steps.low != steps.high) {
            pattern.axes.push_back({std::abs(stride.low), steps.high - steps.low + 1});
        }
    }
    std::ranges::sort(pattern.axes);
    return pattern;
}

void absorbDenseAxes(Pattern& pattern) {
    while (!pattern.axes.empty() && pattern.axes.front().stride <= pattern.run.high - pattern.run.low + 1) {
        pattern.run.high += pattern.axes.front().stride * (pattern.axes.front().count - 1);
        pattern.axes.erase(pattern.axes.begin());
    }
}

/// Joins patterns such as 2i and 2i + 1. Returns whether any were joined.
bool joinNeighbours(std::vector<Pattern>& patterns) {
    std::ranges::for_each(patterns, absorbDenseAxes);
    std::ranges::sort(patterns);
    std::vector<Pattern> joined;
    for (Pattern& next : patterns) {
        if (!joined.empty() && joined.back().axes == next.axes && next.run.low <= joined.back().run.high + 1) {
            joined.back().run.high = std::max(joined.back().run.high, next.run.high);
        } else {
            joined.push_back(std::move(next));
        }
    }
    const bool changed = joined.size() < patterns.size();
    patterns = std::move(joined);
    return changed;
}

Interval longestOverwrittenRun(const Buffer& buffer, const std::vector<Interval>& values) {
    std::vector<Pattern> patterns;
    for (const SureStore& store : buffer.sureStores) {
        if (auto pattern = patternOf(store, values)) patterns.push_back(std::move(*pattern));
    }
    while (joinNeighbours(patterns)) {
    }
    Interval longest;
    for (const Pattern& pattern : patterns) {
        // An index computed with wrap-around is only known to match its pattern while the pattern fits an int.
        const bool fits = buffer.kind == Buffer::Kind::Grid || pattern.run.high <= std::numeric_limits<int>::max();
        if (pattern.axes.empty() && pattern.run.low >= 0 && fits &&
            pattern.run.high - pattern.run.low > longest.high - longest.low) {
            longest = pattern.run;
        }
    }
    return longest;
}

void describeIds(const TilingHints& hints, const LaunchShape& shape, const std::vector<Interval>& values,
                 Footprint& footprint) {
    const auto positive = [&](RangeId range) {
        const Interval value = values[range];
        return value.low == value.high && value.low > 0 ? static_cast<int>(value.low) : 0;
    };
    std::array<int, 3> size = shape.globalSize;
    for (std::size_t dimension = 0; dimension < size.size(); ++dimension) {
        if (const RangeId limit = hints.idLimits.at(dimension); limit >= 0)
            size.at(dimension) = std::min(size.at(dimension), positive(limit));
        if (size.at(dimension) == 0) return;
    }
    footprint.activeSize = size;
    const int rowLength =
        hints.rowLength >= 0 && shape.globalSize[1] == 1 && shape.globalSize[2] == 1 ? positive(hints.rowLength) : 0;
    if (rowLength > 0 && size[0] % rowLength == 0) footprint.rowLength = rowLength;
}

}  // namespace

Footprint evaluateFootprint(const KernelInterface& kernel, const LaunchShape& shape,
                            std::span<const std::int64_t> inputs) {
    const std::vector<Interval> values = evaluateRanges(kernel.ranges, shape, inputs);
    const auto valueOf = [&](RangeId range) { return range < 0 || values[range].empty() ? Interval{} : values[range]; };

    Footprint footprint;
    for (const RangeId proof : kernel.proofs) footprint.proved.push_back(values[proof].empty());
    footprint.mayFail = std::ranges::any_of(kernel.failures, [&](RangeId range) { return !values[range].empty(); });
    for (const Buffer& buffer : kernel.buffers) {
        footprint.buffers.push_back(
            {.read = valueOf(buffer.read),
             .written = valueOf(buffer.written),
             .overwritten = footprint.mayFail ? Interval{} : longestOverwrittenRun(buffer, values),
             .localLength = std::max<std::int64_t>(valueOf(buffer.localLength).high, 0)});
    }
    for (int gap = 0; gap < std::ssize(kernel.gaps) && footprint.reachedGap < 0; ++gap) {
        if (!values[kernel.gaps[gap].reached].empty()) footprint.reachedGap = gap;
    }
    describeIds(kernel.tiling, shape, values, footprint);
    return footprint;
}

}  // namespace bytelift
