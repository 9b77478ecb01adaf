// Page locks on arrays that the host's collector may move.
//
// A lock names physical pages. Once its array has moved, the heap may map other pages at the same address, and the
// driver then copies the old ones without any error. Three rules keep that from happening:
//  - A lock serves a transfer only while the array is pinned, and only if no collection has begun since it was made.
//  - Locks from before the last collection are released before any lock is made or used.
//  - No heap address reaches a transfer command except under such a lock. Everything else goes through a bounce buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "device/device.hpp"

namespace bytelift {

struct HeapLockRequest {
    const std::byte* array;      ///< The start of the pinned array.
    std::span<std::byte> pages;  ///< Whole pages within it.
    std::uint64_t collections;   ///< Read after pinning.
    std::uint64_t operation;     ///< A lock pays off only for an array that several operations move.
    bool mayChangeLocks;         ///< Making or releasing a lock may wait for running kernels.
};

/// A number for HeapLockRequest::operation.
std::uint64_t newOperation();

/// Null if the transfer must go through a bounce buffer. Drop the result before unpinning the array.
std::shared_ptr<const cl::Buffer> useHeapLock(Device& device, const HeapLockRequest& request);

void releaseStaleHeapLocks(std::uint64_t collections);

}  // namespace bytelift
