// Which threads run which work items.
#include <algorithm>
#include <numeric>
#include <set>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift {
namespace {

ThreadGrid gridCutAlong(int cut, const Schedule& schedule, std::span<const int> extents,
                        std::span<const int> dimensions) {
    ThreadGrid grid{.dimension = dimensions[cut], .threadDimension = 2};
    for (int axis = 0; axis < cut; ++axis) grid.idsPerUnit *= dimensions[axis] == grid.dimension ? extents[axis] : 1;
    grid.ids = grid.idsPerUnit * extents[cut];
    for (const int axis : schedule.axesAlongZ(static_cast<int>(extents.size()))) {
        if (axis == cut) grid.threadsPerUnit = grid.threads[2];
        grid.threads[2] *= extents[axis];
    }
    for (const int dimension : {0, 1}) {
        const int axis = schedule.axes.at(dimension);
        const std::int64_t items = std::int64_t{schedule.tileSize(dimension)} * schedule.repeats.at(dimension);
        grid.threads.at(dimension) =
            static_cast<int>(axis < 0 ? 1 : (extents[axis] + items - 1) / items) * schedule.threads.at(dimension);
        if (axis != cut) continue;
        grid.threadDimension = dimension;
        grid.idsPerUnit *= items;
        grid.threadsPerUnit = schedule.threads.at(dimension);
    }
    return grid;
}

}  // namespace

std::vector<ThreadGrid> gridsOfItems(const std::array<int, 3>& size) {
    std::vector<ThreadGrid> grids;
    for (int dimension = 2; dimension >= 0; --dimension) {
        if (size.at(dimension) > 1 || (dimension == 0 && grids.empty()))
            grids.push_back(
                {.threads = size, .dimension = dimension, .threadDimension = dimension, .ids = size.at(dimension)});
    }
    return grids;
}

std::vector<ThreadGrid> gridsOfTiles(const Schedule& schedule, std::span<const int> extents,
                                     std::span<const int> dimensions) {
    std::vector<ThreadGrid> grids;
    std::set<int> seen;
    for (int axis = static_cast<int>(extents.size()) - 1; axis >= 0; --axis) {
        const bool isLong = extents[axis] > 1 || (axis == 0 && grids.empty());
        if (dimensions[axis] < 0 || !isLong || !seen.insert(dimensions[axis]).second) continue;
        // Of the axes along z, only the slowest can be cut into contiguous ranges of threads.
        if (grids.empty() || (schedule.alongZ >> axis & 1) == 0)
            grids.push_back(gridCutAlong(axis, schedule, extents, dimensions));
    }
    return grids;
}

std::vector<ThreadGrid> threadGridsOf(const Schedule& schedule, const Nests& nests, const LaunchSizes& sizes,
                                      const LaunchShape& shape) {
    if (schedule.isAsWritten) return gridsOfItems(shape.globalSize);
    const auto nest = std::ranges::find(nests.forms, schedule.form, &Nest::form);
    std::vector<int> dimensions;
    for (const Nest::Axis& axis : nest->axes) dimensions.push_back(axis.dimension);
    return gridsOfTiles(schedule, sizes.nests.at(nest - nests.forms.begin()).extents, dimensions);
}

std::vector<ThreadSlice> cutIntoSlices(const ThreadGrid& grid, const std::array<int, 3>& group, int most) {
    const std::int64_t unitThreads = std::lcm(grid.threadsPerUnit, std::int64_t{group.at(grid.threadDimension)});
    const std::int64_t unitIds = unitThreads / grid.threadsPerUnit * grid.idsPerUnit;
    // The last slice takes the remainder, so that a tile which moves back from the edge stays inside it.
    const std::int64_t units = std::max<std::int64_t>(grid.ids / unitIds, 1);
    const std::int64_t count = std::clamp<std::int64_t>(most, 1, units);
    std::vector<ThreadSlice> slices;
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t first = units * index / count;
        const std::int64_t next = units * (index + 1) / count;
        const bool isLast = index + 1 == count;
        ThreadSlice& slice = slices.emplace_back();
        slice.items = {grid.dimension, {first * unitIds, (isLast ? grid.ids : next * unitIds) - 1}};
        slice.offset.at(grid.threadDimension) = static_cast<int>(first * unitThreads);
        slice.count = grid.threads;
        slice.count.at(grid.threadDimension) =
            static_cast<int>(isLast ? grid.threads.at(grid.threadDimension) : next * unitThreads) -
            slice.offset.at(grid.threadDimension);
    }
    return slices;
}

}  // namespace bytelift
