// When one device thread should run several work items.
#pragma once

#include <array>

#include "bytelift/interface/footprint.hpp"

namespace bytelift {

struct DeviceTraits {
    bool isCpu = false;
    int floatVectorWidth = 1;
    int computeUnits = 1;
};

/// The best tiling for one launch by the cost model. It is one item per thread unless the launch cannot fail.
Tiling chooseTiling(const KernelInterface& kernel, const Footprint& footprint, const LaunchShape& shape,
                    const DeviceTraits& device);

/// The threads to launch. As with work items, the grid may be padded. GlobalSize arguments stay the user's sizes.
std::array<int, 3> threadCounts(const Tiling& tiling, const std::array<int, 3>& globalSize);

}  // namespace bytelift
