// A launch's variant and NDRange, and the bytes that it uses.
#pragma once

#include <cstdint>
#include <vector>

#include "bytelift/interface/footprint.hpp"
#include "bytelift/internal/cost_model.hpp"
#include "launch/group_size.hpp"
#include "memory/byte_ranges.hpp"
#include "program/built_variant.hpp"

namespace bytelift {

/// Ranges may reach past the end of the buffer.
struct BufferUse {
    ByteRanges needed;  ///< What may be read, and what may be written but is not surely overwritten.
    ByteRange written;
    std::int64_t localBytes = 0;
};

BufferUse useOf(const Buffer& buffer, const BufferFootprint& footprint);

struct Configuration {
    Size3 localSize{};                ///< In threads.
    bool chosen = false;              ///< The group size is ours, not the user's.
    std::vector<ThreadGrid> threads;  ///< As threadGridsOf gives them.
    NdRange ndRange{};
    int variantIndex = 0;
    BuiltVariant* variant = nullptr;
    VariantSpec wanted;  ///< The best variant for the launch, for which `variant` may only be a substitute.
    Footprint footprint;
    std::vector<BufferUse> buffers;

    [[nodiscard]] bool isExact() const { return variant->variant() == wanted; }
};

/// Pads `threads` to whole groups.
NdRange ndRangeOf(Size3 threads, Size3 group, Size3 offset = {});

}  // namespace bytelift
