#include "launch/configuration.hpp"

#include <algorithm>

namespace bytelift {
namespace {

constexpr std::int64_t kLargestIndex = std::int64_t{1} << 56;

ByteRange bytesOf(Interval elements, int elementBytes) {
    if (elements.empty()) return {};
    return {std::clamp<std::int64_t>(elements.low, 0, kLargestIndex) * elementBytes,
            (std::clamp<std::int64_t>(elements.high, -1, kLargestIndex) + 1) * elementBytes};
}

}  // namespace

NdRange ndRangeOf(Size3 threads, Size3 group, Size3 offset) {
    NdRange ndRange{};
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        const auto length = static_cast<std::size_t>(group.at(dimension));
        ndRange.local.at(dimension) = length;
        ndRange.global.at(dimension) = (static_cast<std::size_t>(threads.at(dimension)) + length - 1) / length * length;
        ndRange.offset.at(dimension) = static_cast<std::size_t>(offset.at(dimension));
    }
    return ndRange;
}

BufferUse useOf(const Buffer& buffer, const BufferFootprint& footprint) {
    const int elementBytes = byteSize(buffer.element);
    BufferUse config;
    if (buffer.space == Buffer::Space::Local) {
        config.localBytes = std::clamp<std::int64_t>(footprint.localLength, 1, std::int64_t{1} << 48) * elementBytes;
        return config;
    }
    config.written = bytesOf(footprint.written, elementBytes);
    config.needed.add(config.written);
    config.needed.remove(bytesOf(footprint.overwritten, elementBytes));
    config.needed.add(bytesOf(footprint.read, elementBytes));
    return config;
}

}  // namespace bytelift
