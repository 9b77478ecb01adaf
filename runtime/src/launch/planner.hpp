// Decides how a launch runs: its group size, its variant and the bytes that must move.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bytelift/interface/tiling.hpp"
#include "launch/group_size.hpp"
#include "memory/byte_ranges.hpp"
#include "program/variants.hpp"

namespace bytelift {

/// Ranges may reach past the end of the buffer.
struct BufferPlan {
    ByteRanges needed;  ///< What may be read, and what may be written but is not surely overwritten.
    ByteRange written;
    std::int64_t localBytes = 0;
};

struct Plan {
    Size3 localSize{};
    bool chosen = false;  ///< The group size is ours, not the user's.
    Grid grid{};
    int variantIndex = 0;
    BuiltVariant* variant = nullptr;
    bool exact = false;  ///< No other variant would be better for the launch.
    bool mayFail = true;
    std::vector<BufferPlan> buffers;
};

/// Not thread-safe.
class Planner {
public:
    Planner(const DeviceInfo& device, const KernelInterface& kernel, Variants& variants)
        : device_(&device), kernel_(&kernel), variants_(&variants) {}

    /// May build. Throws Refusal, BadGroupSize or cl::Error.
    Plan plan(const LaunchRequest& request, bool constantMemory, LaunchReport& report);

    /// Remembers that the driver refused a group that its limits allow. Returns false if there is no smaller one.
    bool recordRefusal(Size3 localSize);

    /// After a refusal of every size, which says nothing about sizes.
    void forgetRefusals();

    [[nodiscard]] int mostItems() const;

private:
    struct Context;
    struct BrokenLimit {
        std::string text;
        int mostItems;  ///< A bound for the next try.
    };
    struct Attempt {
        Plan plan;
        std::optional<BrokenLimit> broken;
    };

    Attempt attempt(const Context& context, Size3 localSize, const Tiling& tiling);
    Attempt attemptGiven(const Context& context, Size3 localSize);
    [[nodiscard]] Tiling tilingFor(const Context& context) const;
    Plan planOpen(const Context& context, int mostItems, bool mustDivide);
    [[nodiscard]] Size3 groupWithinArrays(const Context& context, GroupBounds bounds) const;
    [[nodiscard]] std::optional<BrokenLimit> checkShape(Size3 localSize) const;
    [[nodiscard]] int mostItemsForPrivateMemory() const;

    const DeviceInfo* device_;
    const KernelInterface* kernel_;
    Variants* variants_;
    /// What the driver has refused: flat groups above one size, and other shapes above another.
    int mostFlatItems_ = std::numeric_limits<int>::max();
    int mostShapedItems_ = std::numeric_limits<int>::max();
};

}  // namespace bytelift
