// Estimates the time of each schedule for one launch, and lays its threads out. All of it is pure.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "bytelift/interface/tiling.hpp"
#include "bytelift/internal/compiler.hpp"

namespace bytelift {

/// What the estimates know of a device.
struct DeviceCosts {
    bool isCpu = false;
    int computeUnits = 1;
    int lanes = 8;  ///< Floats in a CPU's vector.
    std::int64_t localBytes = 48 << 10;
    int maxGroupSize = 256;
    std::int64_t stackBytes = 256 << 10;  ///< For the private memory of a CPU's group.
};

/// On a CPU, a kernel as written gets groups without padding if its width is a multiple of this.
inline constexpr int kNarrowestUnpaddedGroup = 64;

/// A nest's sizes in one launch.
struct NestSizes {
    struct Loop {
        double trips = 0;       ///< On average. Zero if not known.
        bool fitsInt = false;   ///< The trip count surely fits an int.
        bool spanFits = false;  ///< The same for Nest::Loop::span.
        bool isSeparate = false;
    };
    bool isUsable = false;
    std::vector<int> extents;
    std::vector<Loop> loops;
    int alignment = 1;  ///< Of the strides: 1, 4 or 16.
};

struct LaunchSizes {
    std::vector<NestSizes> nests;       ///< By form.
    std::vector<std::int64_t> touched;  ///< By buffer: the bytes that are read or written, at most.
    std::vector<int> elementBytes;
    std::int64_t bins = 0;       ///< The elements up to the last that an atomic may touch.
    bool hasRoundWidth = false;  ///< A multiple of kNarrowestUnpaddedGroup.

    /// Launches with one key can use the same schedules, and are alike in speed.
    [[nodiscard]] std::vector<int> key() const;
};

LaunchSizes measureLaunch(const KernelInterface& kernel, const Nests& nests, const Footprint& footprint,
                          const LaunchShape& shape, std::span<const std::int64_t> inputs);

struct Estimate {
    Schedule schedule;
    double seconds = 0;
};

/// The schedules that the launch can use, quickest first. The kernel as written is always among them.
std::vector<Estimate> rankSchedules(const Nests& nests, const LaunchSizes& sizes, const DeviceCosts& device);

/// The few that are worth timing, with the first choice first. With `isForTests`, one of each kind however slow.
std::vector<Schedule> shortlist(std::span<const Estimate> ranked, const DeviceCosts& device, bool isForTests);

/// The ways to run a kernel that uses its work group, the first choice first and the kernel as written last.
struct GroupSchedules {
    std::vector<Schedule> schedules;
    std::string whyAsWritten;  ///< If there is no other.
};
GroupSchedules rankGroupSchedules(const Compiler& compiler, const std::vector<bool>& proved,
                                  const std::array<int, 3>& group, const DeviceCosts& device);

/// For tests: schedules of any kind, shape and speed, and then the kernel as written. Equal sizes give equal draws.
std::vector<Schedule> sampleSchedules(std::span<const Estimate> ranked, const LaunchSizes& sizes);

/// Why the kernel as written is the first choice.
std::string whyAsWritten(const Nests& nests, const LaunchSizes& sizes, std::span<const Estimate> ranked);

/// As a sentence. With its nest, it names the axes.
std::string describe(const Schedule& schedule, const Nest* nest = nullptr);

/// The threads that run a launch, and how one of its ids lies among them.
struct ThreadGrid {
    std::array<int, 3> threads{1, 1, 1};
    int dimension = 0;        ///< Of that id.
    int threadDimension = 0;  ///< The one that it runs along among the threads.
    std::int64_t ids = 1;
    /// The least that a slice can hold.
    std::int64_t idsPerUnit = 1;
    std::int64_t threadsPerUnit = 1;
};

/// The same threads once for each id along which they can be cut. The slowest comes first, since arrays are mostly laid
/// out so that it moves farthest in them.
std::vector<ThreadGrid> threadGridsOf(const Schedule& schedule, const Nests& nests, const LaunchSizes& sizes,
                                      const LaunchShape& shape);
/// For the kernel as written.
std::vector<ThreadGrid> gridsOfItems(const std::array<int, 3>& size);
/// `dimensions` are the axes', as in Nest::Axis.
std::vector<ThreadGrid> gridsOfTiles(const Schedule& schedule, std::span<const int> extents,
                                     std::span<const int> dimensions);

/// At most `most` slices of whole groups, in order.
std::vector<ThreadSlice> cutIntoSlices(const ThreadGrid& grid, const std::array<int, 3>& group, int most);

}  // namespace bytelift
