// What one launch of a kernel can touch, and which of its checks it cannot fail.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"

namespace bytelift {

/// In elements. An interval may reach past either end of its buffer.
struct BufferFootprint {
    Interval read;
    Interval written;
    Interval overwritten;  ///< Stored to without a gap by the first launch pass. Empty when the launch may fail.
    std::int64_t localLength = 0;
};

struct Footprint {
    std::vector<bool> proved;  ///< By proof.
    bool mayFail = true;       ///< When false, the first launch pass does not touch the failure record.
    std::vector<BufferFootprint> buffers;
    /// The global size, less the items that the kernel's opening test turns away. All zero if that is not known.
    std::array<int, 3> activeSize{};
    int rowLength = 0;    ///< Positive if Tiling::splitsIds is possible.
    int reachedGap = -1;  ///< One of KernelInterface::gaps that keeps this launch from running, or -1.
};

Footprint evaluateFootprint(const KernelInterface& kernel, const LaunchShape& shape,
                            std::span<const std::int64_t> inputs);

}  // namespace bytelift
