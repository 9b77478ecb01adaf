// The cost model.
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
std::vector<Tiling> candidatesFor(const TilingTraits& hints, bool isInStep, const DeviceTraits& device) {
    const bool sharesRows = isInStep && hints.sharesLoadsAlongY;

    if (device.isCpu) {
        const int lanes = device.floatVectorWidth >= 16 ? 16 : 8;
        if (sharesRows) return {{.lanes = lanes, .rows = 8}, {.lanes = 8, .rows = 2}, {.lanes = 8}};
        if (lanes == 8) return {{.lanes = 8}};
        return {{.lanes = lanes}, {.lanes = 8}};
    }
    if (sharesRows && hints.sharesLoadsAlongX)
        return {
            {.columns = 8, .rows = 8}, {.columns = 4, .rows = 8}, {.columns = 4, .rows = 4}, {.columns = 2, .rows = 2}};

    return {};
}

}  // namespace

std::vector<Tiling> tilingCandidates(const KernelInterface& kernel, const Footprint& footprint,
                                     const DeviceTraits& device) {
    const TilingHints& hints = kernel.tiling;
    const std::array<int, 3>& size = footprint.activeSize;
    if (footprint.mayFail || countOf(size) < kFewestTiledItems || std::ranges::max(size) > kLargestTiledSize)
        return {{}};
    const bool isInStep =
        hints.isInStep && std::ranges::all_of(hints.guardProofs, [&](int proof) { return footprint.proved[proof]; });
    std::vector<Tiling> candidates;
    for (const Tiling& tiling : candidatesFor(hints.traits[0][0], isInStep, device)) {
        const bool fits = tiling.columns * tiling.rows <= hints.mostCopies && size[0] >= tiling.itemsPerTile()[0] &&
                          size[1] >= tiling.rows;
        if (fits &&
            (device.isCpu || countOf(threadCounts(tiling, footprint, {})) >= kThreadsPerUnit * device.computeUnits))
            candidates.push_back(tiling);
    }
    candidates.emplace_back();
    return candidates;
}

std::string whyUntiled(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device) {
    return tilingCandidates(kernel, footprint, device).size() > 1 ? "" : "no tiling pays";
}

std::string describe(const Tiling& tiling) {
    const auto times = [](int x, int y) { return std::to_string(x) + (y > 1 ? " x " + std::to_string(y) : ""); };
    const int width = tiling.lanes * tiling.columns;
    std::string text = "Each thread runs " + times(width, tiling.rows);
    text += width * tiling.rows == 1 ? " work item" : " work items";
    if (tiling.lanes > 1) text += ", in vectors of " + std::to_string(tiling.lanes);
    if (tiling.depth > 0)
        text += ", and each group stages " + std::to_string(tiling.depth) + " iterations at a time in local memory";
    if (tiling.splitsIds) text += ", with id / n and id % n as two dimensions";
    if (tiling.swapsAxes) text += ", with x and y exchanged";
    return text + ".";
}

}  // namespace bytelift
