// The cost model.
#include "bytelift/interface/tiling.hpp"

#include <algorithm>

namespace bytelift {
namespace {

using Tilings = std::vector<Tiling>;

// Keeps the ids of padding threads within an int.
constexpr int kLargestTiledSize = 1 << 30;
// Below this, a launch is over before the better code has made up for its longer build.
constexpr std::int64_t kFewestTiledItems = 256;
// A GPU needs about this many threads in each compute unit to hide the time that loads take.
constexpr std::int64_t kThreadsPerUnit = 384;
// Staged loads are fetched ahead, so one group in each unit nearly does.
constexpr std::int64_t kStagingThreadsPerUnit = 200;
// All GPUs have 32 KiB, and most 48. A variant that does not fit gives way to the next.
constexpr int kMostStagedBytes = 40 << 10;
// A vector whose accesses are scattered pays for each lane, and then for gathering them.
constexpr std::int64_t kWorkPerScatteredAccess = 5;
constexpr std::int64_t kMostStreamingWork = 60;
// The driver unrolls a staged loop.
constexpr int kFewestCopiesToUnroll = 16;
constexpr std::size_t kMostTilings = 4;

std::int64_t countOf(const std::array<int, 3>& size) {
    constexpr std::int64_t kPlenty = std::int64_t{1} << 31;
    return std::min(std::int64_t{size[0]} * size[1], kPlenty) * size[2];
}

TilingTraits traitsOf(const TilingHints& hints, const Tiling& layout, const Footprint& footprint) {
    TilingTraits traits = hints.traits.at(layout.splitsIds ? 1 : 0).at(layout.swapsAxes ? 1 : 0);
    if (!layout.splitsIds && footprint.activeSize[1] == 1) traits.sharesLoadsAlongY = traits.readsNeighbours = false;
    return traits;
}

bool sharesBothWays(const TilingTraits& traits) {
    return traits.sharesLoadsAlongX && traits.sharesLoadsAlongY;
}

/// The ways to lay the ids out as x and y, best first.
Tilings layoutsFor(const TilingHints& hints, const Footprint& footprint) {
    Tilings layouts{{}};
    if (footprint.activeSize[1] > 1 && traitsOf(hints, {.swapsAxes = true}, footprint).work > 0)
        layouts.push_back({.swapsAxes = true});
    if (footprint.rowLength > 0) {
        for (const bool swaps : {false, true}) layouts.push_back({.splitsIds = true, .swapsAxes = swaps});
    }
    std::ranges::stable_sort(layouts, {}, [&](const Tiling& layout) {
        const TilingTraits traits = traitsOf(hints, layout, footprint);
        return std::pair(!sharesBothWays(traits), traits.scatteredAccesses);
    });
    return layouts;
}

Tilings shapesForCpu(const TilingHints& hints, const TilingTraits& traits, bool isInStep, const DeviceTraits& device) {
    const int lanes = device.floatVectorWidth >= 16 ? 16 : 8;
    Tilings shapes;
    if (isInStep && traits.sharesLoadsAlongY) {
        shapes = {
            {.lanes = lanes, .columns = 2, .rows = lanes / 2}, {.lanes = lanes, .rows = 8}, {.lanes = 8, .rows = 2}};
    } else if (traits.readsNeighbours) {
        shapes = {{.lanes = lanes, .rows = 4}};
    } else if (hints.hasLoops && traits.scatteredAccesses * kWorkPerScatteredAccess * lanes < traits.work) {
        // A second vector fills the gaps in a chain of operations that wait for one another.
        shapes = {{.lanes = lanes, .columns = 2}};
    } else if (isInStep && !hints.hasLoops && traits.scatteredAccesses == 0 && traits.work <= kMostStreamingWork) {
        shapes = {{.lanes = lanes}, {.lanes = lanes, .columns = 4}};
    }
    for (const int width : {lanes, 8}) shapes.push_back({.lanes = width});
    return shapes;
}

Tilings shapesForGpu(const TilingHints& hints, const TilingTraits& traits, bool isInStep) {
    if (isInStep && sharesBothWays(traits)) {
        Tilings shapes;
        for (const int side : {8, 4, 2}) {
            const int bytes = 2 * (traits.stagedBytes[0] + traits.stagedBytes[1]) * (side + 1) * Tiling::kStagingSide;
            const int depth = bytes * 16 <= kMostStagedBytes ? 16 : 8;
            if (traits.stagedBytes[0] > 0 && traits.stagedBytes[1] > 0 && bytes * depth <= kMostStagedBytes)
                shapes.push_back({.columns = side, .rows = side, .depth = depth});
        }
        for (const int side : {8, 4, 2}) shapes.push_back({.columns = side, .rows = side});
        return shapes;
    }
    if (traits.readsNeighbours) return {{.rows = 4}, {.rows = 2}};
    if (isInStep && traits.stagedBytesForAll > 0 && hints.mostCopies >= kFewestCopiesToUnroll)
        return {{.columns = 2, .depth = Tiling::kStagingLine}, {.depth = Tiling::kStagingLine}, {.columns = 2}};
    if (isInStep && traits.sharesLoadsAlongX) return {{.columns = 4}, {.columns = 2}};
    // One element in flight for each thread does not fill the memory bus.
    if (isInStep && !hints.hasLoops && traits.work <= kMostStreamingWork) return {{.columns = 4}};
    return {};
}

bool fits(const Tiling& tiling, const TilingHints& hints, const Footprint& footprint, const DeviceTraits& device) {
    const Tiling layout{.splitsIds = tiling.splitsIds, .swapsAxes = tiling.swapsAxes};
    const LaunchShape active{.globalSize = footprint.activeSize};
    const std::array<int, 3> items = threadCounts(layout, footprint, active);
    const std::int64_t enough =
        device.isCpu ? 0 : (tiling.depth > 0 ? kStagingThreadsPerUnit : kThreadsPerUnit) * device.computeUnits;
    return tiling.columns * tiling.rows <= hints.mostCopies && items[0] >= tiling.itemsPerTile()[0] &&
           items[1] >= tiling.itemsPerTile()[1] && countOf(threadCounts(tiling, footprint, active)) >= enough;
}

std::string obstacleFor(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device) {
    if (kernel.tiling.mostCopies == 0)
        return kernel.tiling.obstacle.empty() ? "the kernel does not allow it" : kernel.tiling.obstacle;
    if (footprint.mayFail && !device.isCpu) return "some of its checks cannot be proved for this launch";
    if (countOf(footprint.activeSize) < kFewestTiledItems) return "the launch is too small";
    return std::ranges::max(footprint.activeSize) > kLargestTiledSize ? "the launch is too long" : "";
}

}  // namespace

Tilings tilingCandidates(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device) {
    if (!obstacleFor(kernel, footprint, device).empty()) return {{}};
    const TilingHints& hints = kernel.tiling;
    // Each limit on the ids stands in for one guard.
    const bool isInStep =
        hints.isInStep && std::ranges::count_if(hints.guardProofs, [&](int proof) {
                              return !footprint.proved[proof];
                          }) <= std::ranges::count_if(hints.idLimits, [](RangeId limit) { return limit >= 0; });
    Tilings candidates;
    for (const Tiling& layout : layoutsFor(hints, footprint)) {
        const TilingTraits traits = traitsOf(hints, layout, footprint);
        Tilings shapes =
            device.isCpu ? shapesForCpu(hints, traits, isInStep, device) : shapesForGpu(hints, traits, isInStep);
        if (!device.isCpu && traits.scatteredAccesses < traitsOf(hints, {}, footprint).scatteredAccesses &&
            layout.swapsAxes)
            shapes.emplace_back();
        for (Tiling& tiling : shapes) {
            tiling.splitsIds = layout.splitsIds;
            tiling.swapsAxes = layout.swapsAxes;
            if (candidates.size() < kMostTilings && fits(tiling, hints, footprint, device) &&
                std::ranges::count(candidates, tiling) == 0)
                candidates.push_back(tiling);
        }
        if (candidates.empty()) continue;
        const bool isMostlyScattered =
            device.isCpu && !isInStep && traits.scatteredAccesses * kWorkPerScatteredAccess * 2 > traits.work;
        candidates.insert(isMostlyScattered ? candidates.begin() : candidates.end(), Tiling{});
        return candidates;
    }
    return {{}};
}

std::string whyUntiled(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device) {
    if (tilingCandidates(kernel, footprint, device).size() > 1) return "";
    if (std::string obstacle = obstacleFor(kernel, footprint, device); !obstacle.empty()) return obstacle;
    const Tilings layouts = layoutsFor(kernel.tiling, footprint);
    const TilingTraits traits = traitsOf(kernel.tiling, layouts.front(), footprint);
    if (device.isCpu || !shapesForGpu(kernel.tiling, traits, kernel.tiling.isInStep).empty())
        return "the launch is too small for tiles to fill the device";
    return kernel.tiling.isInStep ? "its items share no loads" : "its items take different paths";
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

}  // namespace bytelift
