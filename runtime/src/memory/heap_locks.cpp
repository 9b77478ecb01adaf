#include "memory/heap_locks.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

namespace bytelift {
namespace {

constexpr std::size_t kMostEntries = 1024;
constexpr int kFewestBeforeLock = 2;
constexpr int kMostBeforeLock = 8;
/// Locking and releasing cost about as much as this many transfers save.
constexpr int kUsesToPayOff = 3;

/// An array that has been transferred since the last collection.
struct Entry {
    const Device* device;
    const std::byte* array;
    std::uint64_t collections;
    std::span<std::byte> pages;
    std::uint64_t lastOperation = 0;
    int operations = 0;  ///< Since the entry was made, or since its lock was.
    std::shared_ptr<const cl::Buffer> lock;

    /// A lock in use is sound whatever its age, because its array is pinned.
    [[nodiscard]] bool inUse() const { return lock.use_count() > 1; }
};

class HeapLocks {
public:
    std::shared_ptr<const cl::Buffer> use(Device& device, const HeapLockRequest& request) {
        // The caller has an array pinned, and the holder of the mutex may be waiting for a driver.
        const std::unique_lock guard(mutex_, std::try_to_lock);
        if (!guard) return nullptr;
        if (request.mayChangeLocks) {
            dropStale(request.collections);
        } else if (std::ranges::any_of(entries_, [&](const Entry& old) { return isStale(old, request.collections); })) {
            return nullptr;
        }
        Entry* entry = entryFor(device, request);
        if (entry == nullptr || entry->collections != request.collections) return nullptr;
        if (std::exchange(entry->lastOperation, request.operation) != request.operation) ++entry->operations;

        std::byte* const begin = std::min(entry->pages.data(), request.pages.data());
        std::byte* const end = std::max(std::to_address(entry->pages.end()), std::to_address(request.pages.end()));
        if (static_cast<std::size_t>(end - begin) > entry->pages.size()) {
            if (entry->lock && (entry->inUse() || !request.mayChangeLocks)) return nullptr;
            if (entry->lock) entry->operations = 1;
            entry->lock = nullptr;
            entry->pages = {begin, end};
        }
        if (!entry->lock && request.mayChangeLocks && entry->operations >= operationsBeforeLock_) lock(device, *entry);
        return entry->lock;
    }

    void releaseStale(std::uint64_t collections) {
        const std::lock_guard guard(mutex_);
        dropStale(collections);
    }

private:
    static bool isStale(const Entry& entry, std::uint64_t collections) {
        return entry.collections != collections && !entry.inUse();
    }

    /// A program that collects often gets fewer locks.
    void dropStale(std::uint64_t collections) {
        int mostUses = 0;
        std::erase_if(entries_, [&](const Entry& entry) {
            if (!isStale(entry, collections)) return false;
            if (entry.lock) mostUses = std::max(mostUses, entry.operations);
            return true;
        });
        if (mostUses > 0)
            operationsBeforeLock_ =
                mostUses >= kUsesToPayOff ? kFewestBeforeLock : std::min(operationsBeforeLock_ + 1, kMostBeforeLock);
    }

    Entry* entryFor(const Device& device, const HeapLockRequest& request) {
        const auto found = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return entry.device == &device && entry.array == request.array; });
        if (found != entries_.end()) return &*found;
        if (entries_.size() == kMostEntries) return nullptr;
        return &entries_.emplace_back(Entry{&device, request.array, request.collections, request.pages});
    }

    static void lock(Device& device, Entry& entry) {
        try {
            entry.lock = std::make_shared<const cl::Buffer>(lockPages(device.context(), entry.pages));
            entry.operations = 1;
        } catch (const cl::Error&) {
            entry.operations = 0;  // The bounce buffers still work.
        }
    }

    std::mutex mutex_;
    std::vector<Entry> entries_;
    int operationsBeforeLock_ = kFewestBeforeLock;  ///< The operations that an array must see before it is locked.
};

HeapLocks& heapLocks() {
    static auto* const locks = new HeapLocks();  // Never destroyed, like the devices.
    return *locks;
}

}  // namespace

std::shared_ptr<const cl::Buffer> useHeapLock(Device& device, const HeapLockRequest& request) {
    return device.info().pageLocksPay ? heapLocks().use(device, request) : nullptr;
}

std::uint64_t newOperation() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

void releaseStaleHeapLocks(std::uint64_t collections) {
    heapLocks().releaseStale(collections);
}

}  // namespace bytelift
