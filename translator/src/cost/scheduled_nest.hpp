// A nest under one schedule in one launch: how often each thread runs each loop, and how accesses lie in a tile.
#pragma once

#include <optional>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift::cost {

class ScheduledNest {
public:
    ScheduledNest(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch, const Schedule& schedule);

    const Nest& nest;
    const NestSizes& sizes;
    const LaunchSizes& launch;
    const Schedule& schedule;

    [[nodiscard]] int loopCount() const { return static_cast<int>(nest.loops.size()); }
    [[nodiscard]] static bool isIn(LoopSet loops, int loop) { return loop < kMostLoops && (loops >> loop & 1) != 0; }
    /// The shared loop that is this one or lies round it; 0 if there is none.
    [[nodiscard]] int sharedAround(int loop) const { return sharedAround_[loop]; }
    [[nodiscard]] double tripsOf(int loop) const { return trips_[loop]; }
    /// How often a thread runs the loop's body for one tile.
    [[nodiscard]] double runsOf(int loop) const { return runs_[loop]; }
    /// The loop's own unroll factor.
    [[nodiscard]] int unrollingOf(int loop) const { return unrolling_[loop]; }
    [[nodiscard]] bool isInnermost(int loop) const;

    [[nodiscard]] double tileCount() const;
    [[nodiscard]] double extentOf(int dimension) const;
    [[nodiscard]] bool differsAlong(int dimension, Causes causes, int loop) const;
    /// The copies of something with these causes that a thread has.
    [[nodiscard]] int copiesOf(Causes causes, int loop) const;
    [[nodiscard]] std::int64_t strideAlong(int dimension, const Nest::Access& access, int loop) const;
    /// The smallest stride along a loop that a thread runs itself; kUnknownStride if there is none.
    [[nodiscard]] std::int64_t strideAlongLoops(const Nest::Access& access, int loop) const;
    /// How many neighbouring elements one item touches in straight-line code, with this access among them.
    [[nodiscard]] int runInItem(const Nest::Access& access, int loop) const;
    /// How many accesses and iterations of a stencil touch about the same lines as this one, within a tile.
    [[nodiscard]] double sharersOf(const Nest::Access& access, int loop) const;
    /// Whether the next item along x loads what this one loads in a neighbouring iteration.
    [[nodiscard]] bool slides(const Nest::Access& access, int loop) const;
    /// The share of a thread's copies of a load that no other copy has made already.
    [[nodiscard]] double freshShare(const Nest::Access& access, int loop) const;
    [[nodiscard]] bool isStaged(const Nest::Access& access, int loop) const;
    [[nodiscard]] bool isTransposed(const Nest::Access& access, int loop) const;
    /// The share of an atomic's updates that go to bins.
    [[nodiscard]] double privateShare(const Nest::Access& atomic) const;

    [[nodiscard]] std::int64_t localBytes() const;
    [[nodiscard]] double codeSize() const;
    /// What must come from or go to main memory, past a cache of this size.
    [[nodiscard]] double bytesOfArrays(double cacheBytes) const;

private:
    [[nodiscard]] double freshShareOfRows(const Nest::Access& access, int loop) const;
    /// How often an array passes through the cache, if items that lie apart along z share its lines.
    [[nodiscard]] double sweepsOf(const Nest::Access& access, double cacheBytes) const;
    [[nodiscard]] double guessTrips(int loop, double outerRuns) const;

    std::vector<int> sharedAround_;
    std::vector<double> trips_;
    std::vector<double> runs_;
    std::vector<int> unrolling_;
};

/// None if a thread would need too many registers.
std::optional<double> secondsOnGpu(const ScheduledNest& scheduled, const DeviceCosts& device);
double secondsOnCpu(const ScheduledNest& scheduled, const DeviceCosts& device);

/// The loops that the schedule, which has its tile and shared loops, can stage.
LoopSet stageableLoops(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch, const Schedule& schedule);

/// None if the launch or the device cannot use it.
std::optional<double> estimate(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch,
                               const Schedule& schedule, const DeviceCosts& device);

}  // namespace bytelift::cost
