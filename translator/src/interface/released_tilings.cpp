// A Tiling is a schedule over two ids that needs to know nothing of a launch but its footprint.
#include "interface/released_tilings.hpp"

#include <algorithm>
#include <limits>

#include "cost/scheduled_nest.hpp"

namespace bytelift {
namespace {

/// Without its staged loops.
Schedule geometryOf(const Tiling& tiling) {
    if (tiling == Tiling{}) return {};
    const auto runOf = [&](int copies) { return tiling.depth > 0 && tiling.rows > 1 ? std::min(copies, 4) : 1; };
    return {.isAsWritten = false,
            .form = {.splitsIds = tiling.splitsIds},
            .axes = tiling.swapsAxes ? std::array{1, 0} : std::array{0, 1},
            .alongZ = tiling.splitsIds ? 0U : 1U << 2,
            .lanes = tiling.lanes,
            .copies = {tiling.columns, tiling.rows},
            .runs = {runOf(tiling.columns), runOf(tiling.rows)},
            .threads = tiling.threadsPerTile(),
            .depth = tiling.depth};
}

std::vector<int> extentsOf(const Tiling& tiling, const Footprint& footprint) {
    const auto [width, height, depth] = footprint.activeSize;
    if (tiling.splitsIds) return {footprint.rowLength, width / footprint.rowLength, 1, 1};
    return {width, height, depth};
}

ThreadGrid gridOf(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape) {
    if (tiling == Tiling{}) return gridsOfItems(shape.globalSize)[0];
    return gridsOfTiles(geometryOf(tiling), extentsOf(tiling, footprint),
                        tiling.splitsIds ? std::vector{0, 0, 1, 2} : std::vector{0, 1, 2})[0];
}

/// A nest with what holds of it in every launch.
struct AnyLaunch {
    Nest nest;
    NestSizes sizes;
    LaunchSizes launch;

    AnyLaunch(const KernelInterface& kernel, const Nests& nests, bool splitsIds)
        : nest(*std::ranges::find(nests.forms, NestForm{.splitsIds = splitsIds}, &Nest::form)) {
        constexpr double kUsualTrips = 1024;
        constexpr std::int64_t kUsualBytes = 1 << 22;
        const std::vector<Interval> values = evaluateRangesForAnyLaunch(nest.ranges);
        const auto fits = [&](RangeId range) {
            return range >= 0 && values[range].high <= std::numeric_limits<int>::max();
        };
        for (const Nest::Loop& loop : nest.loops)
            sizes.loops.push_back(
                {loop.fixedTrips > 0 ? loop.fixedTrips : kUsualTrips, fits(loop.trips), fits(loop.span)});
        sizes.extents.assign(nest.axes.size(), 1);
        launch.touched.assign(kernel.buffers.size(), kUsualBytes);
        launch.elementBytes.assign(kernel.buffers.size(), 4);
    }

    [[nodiscard]] Schedule scheduleOf(const Tiling& tiling) const {
        Schedule schedule = geometryOf(tiling);
        if (tiling.depth > 0) schedule.staged = cost::stageableLoops(nest, sizes, launch, schedule);
        return schedule;
    }
};

std::vector<Tiling> shapesFor(const DeviceTraits& device) {
    if (device.isCpu) {
        const int lanes = device.floatVectorWidth >= 16 ? 16 : 8;
        return {{lanes, 2, 4}, {lanes, 1, 4}, {lanes, 2}, {lanes}};
    }
    return {{1, 8, 8, 16}, {1, 4, 4, 16}, {1, 2, 2, 16}, {1, 2, 1, Tiling::kStagingLine}, {1, 4, 4}, {1, 1, 4}, {1, 4}};
}

std::string obstacleFor(const KernelInterface& kernel, const Footprint& footprint) {
    constexpr std::int64_t kFewestItems = 256;
    constexpr int kLargestSize = 1 << 30;
    const auto [width, height, depth] = footprint.activeSize;
    if (kernel.tiling.mostCopies == 0 || !kernel.compiler)
        return kernel.tiling.obstacle.empty() ? "the kernel does not allow it" : kernel.tiling.obstacle;
    if (std::min(std::int64_t{width} * height, kFewestItems) * depth < kFewestItems) return "the launch is too small";
    return std::ranges::max(footprint.activeSize) > kLargestSize ? "the launch is too long" : "";
}

}  // namespace

VariantSpec specOf(const KernelInterface& kernel, const Variant& variant) {
    VariantSpec spec{variant.proved, variant.constantMemory, geometryOf(variant.tiling), variant.windowed,
                     variant.groupSize};
    if (variant.tiling.depth > 0)
        spec.schedule = AnyLaunch(kernel, kernel.compiler->nests(variant.proved), variant.tiling.splitsIds)
                            .scheduleOf(variant.tiling);
    return spec;
}

Target targetOf(const Variant& variant) {
    Target target(variant.poclVersion > 0 ? Driver{Driver::Kind::Pocl, variant.poclVersion}
                  : variant.isForIntelCpu ? Driver{Driver::Kind::IntelCpu}
                                          : Driver{});
    target.lacksExactDivision = variant.dividesInDouble;
    return target;
}

std::vector<Tiling> tilingCandidates(const KernelInterface& kernel, const Footprint& footprint,
                                     const DeviceTraits& device) {
    constexpr std::size_t kMostTilings = 4;
    if (!obstacleFor(kernel, footprint).empty()) return {{}};
    const DeviceCosts costs{device.isCpu, std::max(device.computeUnits, 1), device.floatVectorWidth >= 16 ? 16 : 8};
    const Nests nests = kernel.compiler->nests(footprint.proved);
    std::vector<std::pair<double, Tiling>> ranked;
    for (const bool splits : {false, true}) {
        if (splits && footprint.rowLength == 0) continue;
        AnyLaunch any(kernel, nests, splits);
        any.sizes.extents = extentsOf({.splitsIds = splits}, footprint);
        for (Tiling tiling : shapesFor(device)) {
            tiling.splitsIds = splits;
            for (const bool swaps : {false, true}) {
                tiling.swapsAxes = swaps;
                const Schedule schedule = any.scheduleOf(tiling);
                const auto seconds = cost::estimate(any.nest, any.sizes, any.launch, schedule, costs);
                if (seconds && (tiling.depth == 0 || schedule.staged != 0)) ranked.emplace_back(*seconds, tiling);
            }
        }
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, Tiling>::first);
    std::vector<Tiling> tilings;
    for (std::size_t at = 0; at < std::min(ranked.size(), kMostTilings); ++at) tilings.push_back(ranked[at].second);
    tilings.emplace_back();
    return tilings;
}

std::string whyUntiled(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device) {
    if (tilingCandidates(kernel, footprint, device).size() > 1) return "";
    const std::string obstacle = obstacleFor(kernel, footprint);
    return obstacle.empty() ? "no tile fits the launch" : obstacle;
}

std::string describe(const Tiling& tiling) {
    const int width = tiling.lanes * tiling.columns;
    std::string text =
        "Each thread runs " + std::to_string(width) + (tiling.rows > 1 ? " x " + std::to_string(tiling.rows) : "");
    text += width * tiling.rows == 1 ? " work item" : " work items";
    if (tiling.lanes > 1) text += ", in vectors of " + std::to_string(tiling.lanes);
    if (tiling.depth > 0)
        text += ", and each group stages " + std::to_string(tiling.depth) + " iterations at a time in local memory";
    if (tiling.splitsIds) text += ", with id % n and id / n as x and y";
    if (tiling.swapsAxes) text += ", with x and y exchanged";
    return text + ".";
}

std::optional<std::array<int, 3>> requiredGroup(const Tiling& tiling) {
    const auto [width, height] = tiling.threadsPerTile();
    return tiling.depth > 0 ? std::optional(std::array{width, height, 1}) : std::nullopt;
}

std::array<int, 3> threadCounts(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape) {
    return gridOf(tiling, footprint, shape).threads;
}

std::vector<ThreadSlice> cutIntoSlices(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape,
                                       const std::array<int, 3>& group, int most) {
    return cutIntoSlices(gridOf(tiling, footprint, shape), group, most);
}

}  // namespace bytelift
