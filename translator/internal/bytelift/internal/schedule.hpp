// A schedule says what becomes of each loop of a kernel, the ids' own included.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bytelift {

/// A way to read a kernel as one nest, whose outer loops are its axes: they carry nothing, and run in any order.
struct NestForm {
    bool splitsIds = false;     ///< An id that is taken apart by / and % is several axes.
    bool hoistsChecks = false;  ///< Loops have a version without checks, and run as written if that cannot serve.
    int spreads = 0;            ///< How many inner loops are axes too.

    bool operator==(const NestForm&) const = default;
};

/// A bit for each loop of a nest, by its number.
using LoopSet = std::uint64_t;

/// Two axes are cut into tiles. The threads of a tile each run several of its items in step.
struct Schedule {
    static constexpr int kNoAxis = -1;
    /// In place of an axis: the iterations of the shared loops, a tile's length at a time.
    static constexpr int kIterations = -2;

    bool isAsWritten = true;  ///< One thread for each work item. Nothing below applies.
    bool runsGroups = false;  ///< One thread for each work group. Of what follows, only `lanes` applies.
    NestForm form;
    std::array<int, 2> axes{0, kNoAxis};  ///< The tile's x and y.
    unsigned alongZ = 0;                  ///< A bit for each other axis, except those of length 1.
    int lanes = 1;                        ///< Neighbours along x, in one vector.
    std::array<int, 2> copies{1, 1};      ///< A thread's vectors or single items.
    std::array<int, 2> runs{1, 1};        ///< How many of those are neighbours, before the next thread's come.
    std::array<int, 2> threads{1, 1};

    LoopSet shared = 0;  ///< Spread over the tile; what they carry is reduced, or fed to one thread in order.
    LoopSet staged = 0;  ///< The tile fetches their loads into local memory, `depth` iterations at a time.
    int depth = 0;
    LoopSet unrolled = 0;  ///< Unrolled `unrolling` times, so that neighbouring accesses can be combined.
    int unrolling = 1;
    bool transposes = false;  ///< Loads that are contiguous along y go through local memory.
    /// If positive, neighbouring accesses become wide ones, and each stride that the launch gives is a multiple of it.
    int alignment = 0;
    int bins = 0;                      ///< Atomics on this many first elements gather in the group.
    bool tagsBins = false;             ///< Instead, a bin serves the first element that comes to it, as in a cache.
    std::array<int, 2> repeats{1, 1};  ///< The tiles that a group runs before it flushes its bins.

    [[nodiscard]] int threadCount() const { return threads[0] * threads[1]; }
    [[nodiscard]] int copyCount() const { return copies[0] * copies[1]; }
    /// The items of a tile along x (0) or y (1).
    [[nodiscard]] int tileSize(int dimension) const {
        return (dimension == 0 ? lanes : 1) * copies.at(dimension) * threads.at(dimension);
    }
    /// Fastest first, which leaves the slowest id for last: launches are sliced along it.
    [[nodiscard]] std::vector<int> axesAlongZ(int axisCount) const {
        std::vector<int> order;
        for (int nth = 0; nth < axisCount; ++nth) {
            const int axis = (nth + axisCount - form.spreads) % axisCount;
            if ((alongZ >> axis & 1) != 0) order.push_back(axis);
        }
        return order;
    }
    /// Whether the items of a tile wait for one another.
    [[nodiscard]] bool cooperates() const { return shared != 0 || staged != 0 || transposes; }
    /// Whether it is only valid under the proofs that it was chosen for. Other proofs may give another nest.
    [[nodiscard]] bool restsOnProofs() const {
        return form.spreads > 0 || (shared | staged | unrolled) != 0 || alignment > 0;
    }
    /// The only group that its threads can run in, if there is one.
    [[nodiscard]] std::optional<std::array<int, 3>> requiredGroup() const {
        if (threadCount() == 1 ? bins == 0 : !cooperates() && bins == 0) return std::nullopt;
        return std::array{threads[0], threads[1], 1};
    }
    bool operator==(const Schedule&) const = default;
};

/// As "name=value" words that differ for any two schedules.
std::string keyOf(const Schedule& schedule);

/// One source text of a kernel. It is right for each launch that proves at least `proved` and ranks the schedule.
struct VariantSpec {
    std::vector<bool> proved;  ///< By proof. Missing entries are false.
    bool constantMemory = true;
    Schedule schedule;
    bool windowed = false;           ///< As Variant::windowed.
    std::array<int, 3> groupSize{};  ///< As Variant::groupSize.
    bool isUnpadded = false;         ///< As written, the grid has no threads beyond the work items.
    bool isForCpu = false;           ///< As written, it counts on branches being predicted.

    bool operator==(const VariantSpec&) const = default;
};

}  // namespace bytelift
