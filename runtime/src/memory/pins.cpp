#include "memory/pins.hpp"

#include <algorithm>

#include "memory/mapped_copy.hpp"
#include "memory/parallel_copy.hpp"

namespace bytelift {
namespace {

constexpr std::size_t kMostPinnedArrays = 1024;
constexpr std::int64_t kMostBytesPerPin = std::int64_t{32} << 20;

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
        const MemoryCopy move = direction == Direction::Up ? MemoryCopy{copy.native, inArray, bytes}
                                                           : MemoryCopy{inArray, copy.native, bytes};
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

Pins::~Pins() {
    if (pinner_ != nullptr) pinner_->unpin(written_);
}

void copyHostArrays(const HostMemory& host, std::span<const HostCopy> copies, Direction direction) {
    std::vector<HostCopy> batch;
    std::int64_t room = kMostBytesPerPin;
    for (HostCopy rest : copies) {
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
