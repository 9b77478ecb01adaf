// Cuts a launch into slices, and works out which bytes must move around each.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bytelift/internal/cost_model.hpp"
#include "launch/configuration.hpp"

namespace bytelift {

/// One buffer's part in one slice. Ranges count from the start of its arrays.
struct Traffic {
    ByteRanges up;
    ByteRanges down;
    std::int64_t origin = 0;  ///< The byte at which the device's buffer starts.
};

struct Step {
    NdRange ndRange;
    Slice items;
    std::vector<Traffic> buffers;  ///< Empty if nothing moves.
};

struct SlicePlan {
    std::vector<Step> steps;
    /// By buffer: the size of a window that moves along its arrays, or 0 if the device holds them whole.
    std::vector<std::int64_t> windowBytes;
    /// Whether a slice's inputs may go up before the results of the one before it have come down.
    bool overlaps = true;
};

/// In bytes.
struct WindowLimits {
    std::int64_t budget = 0;  ///< For all buffers together.
    std::int64_t largestBuffer = 0;
    std::int64_t usualSlice = 1;  ///< Slices are made no larger, even if there is room.
    /// Overlapping slices read the record of failures while the next one may write it.
    bool mayOverlap = true;
};

/// What it is given must outlive it.
class Slicer {
public:
    /// `bytes` is by buffer.
    Slicer(const KernelInterface& kernel, const LaunchRequest& request, const Configuration& config,
           std::span<const std::int64_t> bytes)
        : kernel_(&kernel), request_(&request), config_(&config), bytes_(bytes) {}

    /// Hand-written code is not told of the whole range, and a kernel that sees its group needs a windowed variant.
    [[nodiscard]] static bool canSlice(const KernelInterface& kernel, bool windowed);

    /// For one pass over whole buffers, in at most `most` slices. By buffer, `slicedPart` is the part that the slices
    /// move: each byte goes up before the first slice that needs it, and comes down after the last that may write it.
    /// Empty if too little would overlap.
    [[nodiscard]] std::optional<SlicePlan> overlap(std::span<const ByteRange> slicedPart, int most) const;

    /// For arrays that do not fit. Each slice gets all that it needs from the host, and returns all that it may have
    /// written. The buffers marked in `mustBeWhole` get no window. Empty if no slices fit the limits.
    [[nodiscard]] std::optional<SlicePlan> window(const std::vector<bool>& mustBeWhole,
                                                  const WindowLimits& limits) const;

    /// At most `most` slices that move nothing, along the id that gives most.
    [[nodiscard]] std::vector<Step> cuts(int most) const;

    [[nodiscard]] std::vector<BufferUse> buffersOf(Slice items, bool trustsOverwrites) const;

private:
    [[nodiscard]] std::vector<ThreadSlice> cut(const ThreadGrid& threads, int most) const;
    [[nodiscard]] Step stepOf(const ThreadSlice& slice) const;
    [[nodiscard]] SlicePlan overlapAlong(const ThreadGrid& threads, std::span<const ByteRange> slicedPart,
                                         int most) const;
    [[nodiscard]] SlicePlan windowAlong(const ThreadGrid& threads, const std::vector<bool>& mustBeWhole,
                                        int most) const;
    [[nodiscard]] bool fits(const SlicePlan& slices, const WindowLimits& limits) const;

    const KernelInterface* kernel_;
    const LaunchRequest* request_;
    const Configuration* config_;
    std::span<const std::int64_t> bytes_;
};

}  // namespace bytelift
