#include "memory/pins.hpp"

#include <algorithm>

#include "memory/mapped_copy.hpp"
#include "memory/parallel_copy.hpp"
#include "memory/resident.hpp"

namespace bytelift {
namespace {

constexpr std::size_t kMostPinnedArrays = 1024;
constexpr std::int64_t kMostBytesPerPin = std::int64_t{32} << 20;

MemoryCopy copyOf(std::byte* inArray, std::byte* native, std::size_t bytes, Direction direction) {
    return direction == Direction::Up ? MemoryCopy{native, inArray, bytes} : MemoryCopy{inArray, native, bytes};
}

void copyRows(const HostMemory& host, const HostCopy& copy, Direction direction) {
    const std::vector<std::int64_t>& ends = host.arrays[copy.array].resident->rowEnds;
    std::vector<MemoryCopy> moves;
    for (std::int64_t at = copy.range.begin; at < copy.range.end;) {
        const std::int64_t end = std::min(copy.range.end, at + kMostBytesPerPin);
        const auto first = static_cast<std::size_t>(std::ranges::upper_bound(ends, at) - ends.begin());
        const auto last = static_cast<std::size_t>(std::ranges::lower_bound(ends, end) - ends.begin());
        const std::size_t count = std::min(last - first + 1, kMostPinnedArrays);
        const Pins pins(host, copy.array, static_cast<int>(first), static_cast<int>(count),
                        direction == Direction::Down);
        moves.clear();
        for (std::size_t row = first; row < first + count; ++row) {
            const std::int64_t bytes = std::min(end, ends[row]) - at;
            moves.push_back(copyOf(pins[row - first] + (at - (row == 0 ? 0 : ends[row - 1])),
                                   copy.native + (at - copy.range.begin), static_cast<std::size_t>(bytes), direction));
            at += bytes;
        }
        copyInParallel(moves);
    }
}

void copyPinned(const HostMemory& host, std::span<const HostCopy> copies, Direction direction) {
    // Neighbours that share an array share its pin: a JVM may hand out a separate copy for each.
    std::vector<int> arrays;
    for (const HostCopy& copy : copies) {
        if (arrays.empty() || arrays.back() != copy.array) arrays.push_back(copy.array);
    }
    std::vector<MemoryCopy> moves;
    moves.reserve(copies.size());
    const Pins pins(host, arrays, direction == Direction::Down);
    std::size_t position = 0;
    for (const HostCopy& copy : copies) {
        if (arrays[position] != copy.array) ++position;
        std::byte* const inArray = pins[position] + copy.range.begin;
        const auto bytes = static_cast<std::size_t>(copy.range.size());
        const MemoryCopy move = copyOf(inArray, copy.native, bytes, direction);
        if (host.arrays[copy.array].isMapped) {
            copyMapped(move, direction);
        } else {
            moves.push_back(move);
        }
    }
    copyInParallel(moves);
}

}  // namespace

Pins::Pins(const HostMemory& host, std::span<const int> arrays, bool written) : written_(written) {
    std::vector<int> movable;
    addresses_.reserve(arrays.size());
    for (const int array : arrays) {
        addresses_.push_back(host.arrays[array].address);
        if (addresses_.back() == nullptr) movable.push_back(array);
    }
    if (movable.empty()) return;
    std::vector<std::byte*> pinned(movable.size());
    host.pinner->pin(movable, pinned);
    pinner_ = host.pinner;
    auto next = pinned.begin();
    for (std::byte*& address : addresses_) {
        if (address == nullptr) address = *next++;
    }
}

Pins::Pins(const HostMemory& host, int array, int firstRow, int rows, bool written)
    : written_(written), addresses_(static_cast<std::size_t>(rows)) {
    host.pinner->pinRows(array, firstRow, addresses_);
    pinner_ = host.pinner;
}

bool isInRows(const HostArray& array) {
    return array.resident != nullptr && !array.resident->rowEnds.empty();
}

Pins::~Pins() {
    if (pinner_ != nullptr) pinner_->unpin(written_);
}

void copyHostArrays(const HostMemory& host, std::span<const HostCopy> copies, Direction direction) {
    std::vector<HostCopy> batch;
    std::int64_t room = kMostBytesPerPin;
    for (HostCopy rest : copies) {
        if (isInRows(host.arrays[rest.array])) {
            copyRows(host, rest, direction);
            continue;
        }
        while (!rest.range.empty()) {
            const std::int64_t bytes = std::min(rest.range.size(), room);
            batch.push_back({rest.array, {rest.range.begin, rest.range.begin + bytes}, rest.native});
            rest.range.begin += bytes;
            rest.native += bytes;
            room -= bytes;
            if (room == 0 || batch.size() == kMostPinnedArrays) {
                copyPinned(host, batch, direction);
                batch.clear();
                room = kMostBytesPerPin;
            }
        }
    }
    if (!batch.empty()) copyPinned(host, batch, direction);
}

}  // namespace bytelift
