// Fills a launch's values into the nests, and tests what spreading their loops rests on.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kLargestInt = std::numeric_limits<int>::max();
// Keeps the ids of padding threads within an int.
constexpr std::int64_t kLongestAxis = 1 << 30;

bool isInt(Interval value) {
    return !value.empty() && value.low >= -kLargestInt - 1 && value.high <= kLargestInt;
}

bool isOneInt(Interval value) {
    return isInt(value) && value.low == value.high;
}

int alignmentOf(std::int64_t value) {
    return value % 16 == 0 ? 16 : value % 4 == 0 ? 4 : 1;
}

/// The dependence test. The terms with smaller strides must together span less than the subject's stride, and with the
/// subject less than the GCD of the larger strides.
bool holds(const Separation& separation, const std::vector<Interval>& values) {
    const auto isKnown = [&](const Separation::Term& term) {
        return isOneInt(values[term.stride]) && values[term.stride].low != 0 && isInt(values[term.values]);
    };
    if (!isOneInt(values[separation.offset]) || !std::ranges::all_of(separation.terms, isKnown)) return false;
    const auto strideOf = [&](const Separation::Term& term) { return std::abs(values[term.stride].low); };
    const auto reachOf = [&](const Separation::Term& term) {
        return std::min(strideOf(term) * (values[term.values].high - values[term.values].low), kLargestInt + 1);
    };
    const Separation::Term& subject = separation.terms[0];
    std::int64_t offset = std::abs(values[separation.offset].low);
    std::int64_t total = offset + reachOf(subject);
    std::int64_t near = 0;
    std::int64_t period = 0;
    for (const Separation::Term& term : std::span(separation.terms).subspan(1)) {
        total += reachOf(term);
        if (strideOf(term) < strideOf(subject)) near += reachOf(term);
        if (strideOf(term) >= strideOf(subject) && reachOf(term) > 0) period = std::gcd(period, strideOf(term));
    }
    // Beyond that, indices could meet by wrapping round.
    if (total > kLargestInt) return false;
    if (period > 0) offset = std::min(offset % period, period - offset % period);
    const bool staysInPeriod = period == 0 || reachOf(subject) + near + offset < period;
    return staysInPeriod && (near + offset < strideOf(subject) || offset > reachOf(subject) + near);
}

NestSizes measureNest(const Nest& nest, const LaunchShape& shape, std::span<const std::int64_t> inputs) {
    const std::vector<Interval> values = evaluateRanges(nest.ranges, shape, inputs);
    const auto allHold = [&](const std::vector<Separation>& separations) {
        return std::ranges::all_of(separations, [&](const Separation& each) { return holds(each, values); });
    };
    NestSizes sizes{.alignment = 16};
    for (const Nest::Axis& axis : nest.axes) {
        const Interval extent = values[axis.extent];
        if (!isOneInt(extent) || extent.low < 1 || extent.low > kLongestAxis) return {};
        sizes.extents.push_back(static_cast<int>(extent.low));
    }
    sizes.isUsable = allHold(nest.separations) && std::ranges::all_of(nest.remainders, [&](RangeId remainder) {
                         return values[remainder] == Interval{0, 0};
                     });
    for (const RangeId stride : nest.strides)
        sizes.alignment = std::min(sizes.alignment, alignmentOf(values[stride].low));
    for (const Nest::Loop& loop : nest.loops) {
        NestSizes::Loop& measured = sizes.loops.emplace_back();
        if (loop.trips < 0 || values[loop.trips].empty()) continue;
        const Interval trips = values[loop.trips];
        measured = {.fitsInt = isInt(trips),
                    .spanFits = loop.span >= 0 && isInt(values[loop.span]),
                    .isSeparate = allHold(loop.separations)};
        // Bounds that come from data say nothing.
        if (trips.high < kLargestInt / 2 || trips.low == trips.high)
            measured.trips = std::max(static_cast<double>(trips.low) / 2 + static_cast<double>(trips.high) / 2, 0.25);
    }
    return sizes;
}

int magnitudeOf(double value) {
    return value < 1 ? 0 : std::ilogb(value) + 1;
}

}  // namespace

LaunchSizes measureLaunch(const KernelInterface& kernel, const Nests& nests, const Footprint& footprint,
                          const LaunchShape& shape, std::span<const std::int64_t> inputs) {
    constexpr std::int64_t kFarthest = std::int64_t{1} << 40;
    LaunchSizes sizes;
    if (nests.forms.empty()) return sizes;
    sizes.hasRoundWidth = shape.globalSize[0] % kNarrowestUnpaddedGroup == 0;
    for (const Nest& nest : nests.forms) sizes.nests.push_back(measureNest(nest, shape, inputs));
    const auto endOf = [&](Interval elements) { return std::clamp<std::int64_t>(elements.high, -1, kFarthest) + 1; };
    for (std::size_t buffer = 0; buffer < kernel.buffers.size(); ++buffer) {
        const BufferFootprint& used = footprint.buffers[buffer];
        const auto lengthOf = [&](Interval elements) {
            return std::max<std::int64_t>(endOf(elements) - std::max<std::int64_t>(elements.low, 0), 0);
        };
        sizes.elementBytes.push_back(byteSize(kernel.buffers[buffer].element));
        sizes.touched.push_back((lengthOf(used.read) + lengthOf(used.written)) *
                                byteSize(kernel.buffers[buffer].element));
    }
    for (const int buffer : nests.forms[0].privatizable)
        sizes.bins = std::max(sizes.bins, endOf(footprint.buffers[buffer].written));
    return sizes;
}

std::vector<int> LaunchSizes::key() const {
    std::vector<int> key{magnitudeOf(static_cast<double>(bins - 1))};
    for (const NestSizes& nest : nests) {
        key.push_back(nest.isUsable ? nest.alignment : 0);
        if (!nest.isUsable) continue;
        for (const int extent : nest.extents) key.insert(key.end(), {magnitudeOf(extent), alignmentOf(extent)});
        for (const NestSizes::Loop& loop : nest.loops)
            key.insert(key.end(), {magnitudeOf(loop.trips),
                                   (loop.fitsInt ? 1 : 0) + (loop.spanFits ? 2 : 0) + (loop.isSeparate ? 4 : 0)});
    }
    return key;
}

}  // namespace bytelift
