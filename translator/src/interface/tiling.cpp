#include "bytelift/interface/tiling.hpp"

#include <algorithm>

namespace bytelift {
namespace {

// Keeps the ids of padding threads within an int.
constexpr int kLargestTiledSize = 1 << 30;
// Below this, a launch is over before the better code has made up for its longer build.
constexpr std::int64_t kFewestTiledItems = 256;
// A GPU needs about this many threads in each compute unit to hide the time that loads take.
constexpr std::int64_t kThreadsPerUnit = 384;

std::int64_t countOf(const std::array<int, 3>& size) {
    constexpr std::int64_t kPlenty = std::int64_t{1} << 31;
    return std::min(std::int64_t{size[0]} * size[1], kPlenty) * size[2];
}

/// Best first.
std::vector<Tiling> candidatesFor(const TilingHints& hints, bool isInStep, const DeviceTraits& device) {
    const bool sharesRows = isInStep && hints.sharesLoadsAlongY;

    if (device.isCpu) {
        const int lanes = device.floatVectorWidth >= 16 ? 16 : 8;
        if (sharesRows) return {{.lanes = lanes, .rows = 8}, {.lanes = 8, .rows = 2}, {.lanes = 8}};
        return {{.lanes = lanes}, {.lanes = 8}};
    }
    if (sharesRows && hints.sharesLoadsAlongX)
        return {
            {.columns = 8, .rows = 8}, {.columns = 4, .rows = 8}, {.columns = 4, .rows = 4}, {.columns = 2, .rows = 2}};

    return {};
}

}  // namespace

Tiling chooseTiling(const KernelInterface& kernel, const Footprint& footprint, const LaunchShape& shape,
                    const DeviceTraits& device) {
    const TilingHints& hints = kernel.tiling;
    const std::array<int, 3>& size = shape.globalSize;
    if (footprint.mayFail || countOf(size) < kFewestTiledItems || std::ranges::max(size) > kLargestTiledSize) return {};
    const bool isInStep =
        hints.isInStep && std::ranges::all_of(hints.guardProofs, [&](int proof) { return footprint.proved[proof]; });
    for (const Tiling& tiling : candidatesFor(hints, isInStep, device)) {
        const bool fits =
            tiling.columns * tiling.rows <= hints.mostCopies && size[0] >= tiling.width() && size[1] >= tiling.rows;
        if (fits && (device.isCpu || countOf(threadCounts(tiling, size)) >= kThreadsPerUnit * device.computeUnits))
            return tiling;
    }
    return {};
}

std::array<int, 3> threadCounts(const Tiling& tiling, const std::array<int, 3>& globalSize) {
    const auto tiles = [](int size, int tile) { return static_cast<int>((std::int64_t{size} + tile - 1) / tile); };
    return {tiles(globalSize[0], tiling.width()) * tiling.threadsPerTile(), tiles(globalSize[1], tiling.rows),
            globalSize[2]};
}

}  // namespace bytelift
