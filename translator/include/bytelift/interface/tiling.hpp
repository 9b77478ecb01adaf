// How the work items of a launch are dealt out to device threads.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bytelift/interface/footprint.hpp"

namespace bytelift {

struct DeviceTraits {
    bool isCpu = false;
    int floatVectorWidth = 1;
    int computeUnits = 1;
};

/// The tilings worth trying for one launch, best first by the cost model. One item per thread is always among them.
std::vector<Tiling> tilingCandidates(const KernelInterface& kernel, const Footprint& footprint,
                                     const DeviceTraits& device);

/// Why a launch has no candidate but one item per thread; empty if it has.
std::string whyUntiled(const KernelInterface& kernel, const Footprint& footprint, const DeviceTraits& device);

/// As a sentence.
std::string describe(const Tiling& tiling);

/// The only group that the threads can run in, if there is one. A tiled kernel cannot see its group, and its threads
/// are not the user's work items.
std::optional<std::array<int, 3>> requiredGroup(const Tiling& tiling);

/// The threads to launch. As with work items, the grid may be padded. GlobalSize arguments stay the user's sizes.
std::array<int, 3> threadCounts(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape);

/// One enqueue of a sliced launch.
struct ThreadSlice {
    Slice items;                  ///< For evaluateFootprint.
    std::array<int, 3> offset{};  ///< The global offset, in threads.
    std::array<int, 3> count{};   ///< The threads, before padding.
};

/// Cuts a launch along its slowest id into at most `most` slices of whole groups, in order. `footprint` is the whole
/// launch's, and so is the variant that each slice runs. Gives one slice if the launch cannot be cut.
std::vector<ThreadSlice> cutIntoSlices(const Tiling& tiling, const Footprint& footprint, const LaunchShape& shape,
                                       const std::array<int, 3>& group, int most);

}  // namespace bytelift
