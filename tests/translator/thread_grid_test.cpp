#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "launch.hpp"

namespace bytelift::test {
namespace {

/// Works out from the schedule alone which items the threads of a slice run.
class SliceWalk {
public:
    SliceWalk(const Schedule& schedule, std::vector<int> extents, std::vector<int> dimensions)
        : schedule_(schedule),
          extents_(std::move(extents)),
          dimensions_(std::move(dimensions)),
          at_(extents_.size()),
          runs_(std::reduce(extents_.begin(), extents_.end(), 1, std::multiplies())) {}

    void run(const ThreadSlice& slice) {
        for (int z = slice.offset[2]; z < slice.offset[2] + slice.count[2]; ++z) {
            int rest = z;
            for (const int axis : schedule_.axesAlongZ(static_cast<int>(extents_.size()))) {
                at_[axis] = rest % extents_[axis];
                rest /= extents_[axis];
            }
            strays_ += rest;
            along(0, slice, true);
        }
    }

    [[nodiscard]] bool ranEachItemOnce() const { return std::ranges::count(runs_, 1) == std::ssize(runs_); }
    /// The items that lay outside the ids of their slice.
    [[nodiscard]] int strays() const { return strays_; }

private:
    void along(int dimension, const ThreadSlice& slice, bool isOwn) {
        if (dimension == 2) return visit(slice.items, isOwn);
        const int axis = schedule_.axes.at(dimension);
        const int threads = schedule_.threads.at(dimension);
        const int size = schedule_.tileSize(dimension);
        for (int thread = 0; thread < slice.count.at(dimension); thread += threads) {
            if (axis < 0) {
                along(dimension + 1, slice, isOwn);
                continue;
            }
            const int first = (slice.offset.at(dimension) + thread) / threads * size * schedule_.repeats.at(dimension);
            const int end = std::min(first + size * schedule_.repeats.at(dimension), extents_[axis]);
            // The last tile moves back from the edge, and touches items that are not its own.
            for (at_[axis] = std::min(first, extents_[axis] - size); at_[axis] < end; ++at_[axis])
                along(dimension + 1, slice, isOwn && at_[axis] >= first);
        }
    }

    void visit(const Slice& slice, bool isOwn) {
        int item = 0;
        int id = 0;
        for (std::size_t axis = extents_.size(); axis-- > 0;) {
            item = item * extents_[axis] + at_[axis];
            if (dimensions_[axis] == slice.dimension) id = id * extents_[axis] + at_[axis];
        }
        runs_.at(item) += isOwn ? 1 : 0;
        strays_ += id < slice.ids.low || id > slice.ids.high ? 1 : 0;
    }

    Schedule schedule_;
    std::vector<int> extents_;
    std::vector<int> dimensions_;
    std::vector<int> at_;
    std::vector<int> runs_;
    int strays_ = 0;
};

/// Gives the most slices that it saw.
std::size_t checkSlices(const Schedule& schedule, const ThreadGrid& grid, const std::vector<int>& extents,
                        const std::vector<int>& dimensions) {
    std::size_t mostSlices = 0;
    for (const std::array<int, 3> free : {std::array{1, 1, 1}, std::array{8, 2, 3}}) {
        const std::array<int, 3> group = schedule.requiredGroup().value_or(free);
        for (const int most : {1, 3, 1000}) {
            INFO(keyOf(schedule), " in at most ", most, " slices, with groups of ", group[0]);
            const std::vector<ThreadSlice> slices = cutIntoSlices(grid, group, most);
            SliceWalk walk(schedule, extents, dimensions);
            std::int64_t nextId = 0;
            bool areWholeAndInOrder = true;
            for (const ThreadSlice& slice : slices) {
                walk.run(slice);
                const int offset = slice.offset.at(grid.threadDimension);
                areWholeAndInOrder &=
                    slice.items.ids.low == nextId && offset % group.at(grid.threadDimension) == 0 &&
                    (grid.threadDimension == 2 || offset % schedule.threads.at(grid.threadDimension) == 0);
                nextId = slice.items.ids.high + 1;
            }
            CHECK(std::ssize(slices) <= most);
            CHECK(areWholeAndInOrder);
            CHECK(nextId == grid.ids);
            CHECK(walk.ranEachItemOnce());
            CHECK(walk.strays() == 0);
            mostSlices = std::max(mostSlices, slices.size());
        }
    }
    return mostSlices;
}

/// Checks the cuts along each id, and gives the most slices along the first.
std::size_t checkGrids(const Schedule& schedule, const std::vector<ThreadGrid>& grids, const std::vector<int>& extents,
                       const std::vector<int>& dimensions) {
    std::vector<std::size_t> counts;
    for (const ThreadGrid& grid : grids) {
        CAPTURE(grid.dimension);
        counts.push_back(checkSlices(schedule, grid, extents, dimensions));
    }
    return counts.at(0);
}

TEST_CASE("each item of a kernel as written lies in exactly one slice") {
    for (const std::array<int, 3> size : {std::array{101, 1, 1}, std::array{7, 13, 1}, std::array{3, 2, 11}}) {
        const Schedule itemByItem{.axes = {0, 1}, .alongZ = 4};
        CHECK(checkGrids(itemByItem, gridsOfItems(size), {size.begin(), size.end()}, {0, 1, 2}) ==
              std::ranges::max(size));
    }
}

TEST_CASE("each item of a tiled kernel lies in exactly one slice") {
    struct Case {
        const char* schedule;
        std::vector<int> extents;
        std::vector<int> dimensions;
    };
    for (const auto& [key, extents, dimensions] :
         std::initializer_list<Case>{{"axes=0,-1 lanes=8 copies=2,1", {203, 1, 1}, {0, 1, 2}},
                                     {"axes=0,1 copies=2,4 threads=4,1", {19, 37, 1}, {0, 1, 2}},
                                     {"axes=1,0 copies=2,2 threads=4,4 staged=2", {19, 37, 1}, {0, 1, 2}},
                                     {"axes=0,1 z=4 lanes=4", {9, 5, 7}, {0, 1, 2}},
                                     {"axes=0,2 z=2 copies=1,2", {9, 5, 7}, {0, 1, 2}},
                                     {"axes=1,-1 z=5 lanes=4", {3, 9, 7}, {0, 1, 2}},
                                     {"axes=0,1 splits=1 copies=4,4", {10, 22, 1, 1}, {0, 0, 1, 2}},
                                     {"axes=2,0 splits=1 z=2 copies=2,2", {5, 3, 11, 1, 1}, {0, 0, 0, 1, 2}},
                                     {"axes=0,-1 splits=1 z=6", {5, 3, 7, 1, 1}, {0, 0, 0, 1, 2}},
                                     {"axes=3,0 spreads=1 lanes=8 copies=1,2", {13, 1, 1, 20}, {0, 1, 2, -1}},
                                     {"axes=3,-1 spreads=2 z=19", {4, 7, 1, 6, 3}, {0, 1, 2, -1, -1}},
                                     {"axes=-2,0 threads=8,4 shared=2", {30, 1, 1}, {0, 1, 2}},
                                     {"axes=0,-1 threads=4,1 bins=8 repeats=4,1", {103, 1, 1}, {0, 1, 2}},
                                     {"axes=0,1 threads=4,1 bins=8 repeats=2,4", {11, 23, 1}, {0, 1, 2}}}) {
        const Schedule schedule = scheduleOf(key);
        CHECK_MESSAGE(checkGrids(schedule, gridsOfTiles(schedule, extents, dimensions), extents, dimensions) > 1,
                      keyOf(schedule));
    }
}

TEST_CASE("each item lies in exactly one slice under the schedules that a launch tries") {
    for (const auto& [method, values] :
         std::initializer_list<std::pair<std::string, LaunchValues>>{{"volume", {{35 * 18 * 9, 1, 1}, 35, 18}},
                                                                     {"rowPerItem", {{70, 1, 1}, 90}},
                                                                     {"histogram", {{9001, 1, 1}}}}) {
        const std::string name = "Shapes." + method;
        INFO(name);
        const MeasuredLaunch launch(name, values);
        for (const DeviceCosts& device : {kTypicalGpu, kTypicalCpu}) {
            std::vector<Schedule> schedules = shortlist(launch.ranked(device), device, true);
            std::erase(schedules, Schedule{});
            CHECK_FALSE(schedules.empty());
            for (const Schedule& schedule : schedules) {
                std::vector<int> dimensions;
                for (const Nest::Axis& axis : std::ranges::find(launch.nests.forms, schedule.form, &Nest::form)->axes)
                    dimensions.push_back(axis.dimension);
                const std::vector<ThreadGrid> grids = threadGridsOf(schedule, launch.nests, launch.sizes, launch.shape);
                CHECK(grids.at(0).ids == values.size[0]);
                checkGrids(schedule, grids, launch.sizesOf(schedule.form).extents, dimensions);
            }
        }
    }
}

}  // namespace
}  // namespace bytelift::test
