#include "memory/page_locked_arrays.hpp"

#include "memory/heap_locks.hpp"

namespace bytelift {
namespace {

std::vector<int> arraysOf(std::span<const ArrayPart> parts) {
    std::vector<int> arrays;
    for (const ArrayPart& part : parts) arrays.push_back(part.array);
    return arrays;
}

/// The part of `range` that consists of whole pages, which no other array can share.
ByteRange wholePages(const std::byte* array, ByteRange range) {
    const auto page = static_cast<std::int64_t>(pageSize());
    const auto skew = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(array) % pageSize());
    return {(range.begin + skew + page - 1) / page * page - skew, (range.end + skew) / page * page - skew};
}

}  // namespace

PageLockedArrays::PageLockedArrays(Device& device, const HostMemory& host, std::span<const ArrayPart> parts,
                                   std::uint64_t operation, bool mayChangeLocks)
    : pins_(host, arraysOf(parts), true) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (host.arrays[parts[i].array].address != nullptr) {
            locked_.push_back(device.isPageLocked(bytes(i, parts[i].range)) ? parts[i].range : ByteRange{});
            continue;
        }
        const ByteRange inner = wholePages(pins_[i], parts[i].range);
        locks_.push_back(useHeapLock(device, {.array = pins_[i],
                                              .pages = bytes(i, inner),
                                              .collections = host.pinner->collections().value_or(0),
                                              .operation = operation,
                                              .mayChangeLocks = mayChangeLocks}));
        locked_.push_back(locks_.back() ? inner : ByteRange{});
    }
}

}  // namespace bytelift
