// Which threads run which work items.
#include <algorithm>
#include <numeric>

#include "bytelift/interface/tiling.hpp"

namespace bytelift {
namespace {

using Size = std::array<int, 3>;

int ceilingOf(std::int64_t count, std::int64_t unit) {
    return static_cast<int>((count + unit - 1) / unit);
}

Size padded(const std::array<int, 2>& size) {
    return {size[0], size[1], 1};
}

/// The items along the tiling's own x, y and z.
Size extentOf(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape) {
    if (tiling == Tiling{}) return shape.globalSize;
    Size size = footprint.activeSize;
    if (tiling.splitsIds) size = {footprint.rowLength, size[0] / footprint.rowLength, 1};
    if (tiling.swapsAxes) std::swap(size[0], size[1]);
    return size;
}

}  // namespace

std::optional<Size> requiredGroup(const Tiling& tiling) {
    return tiling.depth > 0 ? std::optional(padded(tiling.threadsPerTile())) : std::nullopt;
}

Size threadCounts(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape) {
    Size counts = extentOf(tiling, footprint, shape);
    for (const int axis : {0, 1})
        counts.at(axis) = ceilingOf(counts.at(axis), tiling.itemsPerTile().at(axis)) * tiling.threadsPerTile().at(axis);
    return counts;
}

std::vector<ThreadSlice> cutIntoSlices(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape,
                                       const Size& group, int most) {
    const Size extent = extentOf(tiling, footprint, shape);
    const Size threads = threadCounts(tiling, footprint, shape);
    // Arrays are mostly laid out so that the slowest id is the one along which the threads do not take turns.
    const int axis = tiling.splitsIds ? (tiling.swapsAxes ? 0 : 1) : extent[2] > 1 ? 2 : extent[1] > 1 ? 1 : 0;
    const int dimension = tiling.splitsIds ? 0 : tiling.swapsAxes && axis < 2 ? 1 - axis : axis;
    const std::int64_t idsPerItem = tiling.splitsIds ? footprint.rowLength : 1;

    const int tileThreads = padded(tiling.threadsPerTile()).at(axis);
    const std::int64_t unitThreads = std::lcm(tileThreads, group.at(axis));
    const std::int64_t unitItems = unitThreads / tileThreads * padded(tiling.itemsPerTile()).at(axis);
    // The last slice takes the remainder, so that a tile which moves back from the edge stays inside it.
    const std::int64_t units = std::max<std::int64_t>(extent.at(axis) / unitItems, 1);
    const std::int64_t count = std::clamp<std::int64_t>(most, 1, units);
    std::vector<ThreadSlice> slices;
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t first = units * index / count;
        const std::int64_t next = units * (index + 1) / count;
        const bool isLast = index + 1 == count;
        const std::int64_t end = isLast ? extent.at(axis) : next * unitItems;
        ThreadSlice& slice = slices.emplace_back();
        slice.items = {dimension, {first * unitItems * idsPerItem, end * idsPerItem - 1}};
        slice.offset.at(axis) = static_cast<int>(first * unitThreads);
        slice.count = threads;
        slice.count.at(axis) = static_cast<int>(isLast ? threads.at(axis) : next * unitThreads) - slice.offset.at(axis);
    }
    return slices;
}

}  // namespace bytelift
