// Keeps the copies of resident arrays coherent, and makes room on a device.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "memory/bundle.hpp"
#include "memory/resident.hpp"

namespace bytelift {

/// Keeps a buffer from being evicted.
class Lease {
public:
    Lease() = default;
    explicit Lease(std::shared_ptr<Allocation> allocation) : allocation_(std::move(allocation)) {
        ++allocation_->leases;
    }
    ~Lease() {
        if (allocation_) --allocation_->leases;
    }
    Lease(Lease&&) noexcept = default;
    Lease& operator=(Lease&& other) noexcept {
        std::swap(allocation_, other.allocation_);
        return *this;
    }

    [[nodiscard]] Allocation* get() const { return allocation_.get(); }

private:
    std::shared_ptr<Allocation> allocation_;
};

/// The host's values of parts of a bundle, set aside on the device until a queued launch has its turn.
struct Snapshot {
    std::shared_ptr<Allocation> allocation;
    std::vector<Piece> pieces;
};

/// Holds the lock on all residents. It is never held while a kernel is awaited, and never taken with an array pinned.
/// Each method leaves the state that it records complete on the device.
class Residency {
public:
    Residency();

    void add(Resident& resident);
    void remove(Resident& resident);

    /// Evicts other arrays if it must. Throws NoRoom.
    std::shared_ptr<Allocation> allocate(Mover& mover, std::int64_t bytes);

    /// Gives the bundle one buffer on the mover's device, and moves there what that device already holds of it.
    Lease place(Mover& mover, const Bundle& bundle);

    /// The common case of place() and supply() for explicit arrays: all is there already. Otherwise an empty lease.
    Lease findReady(const Device& device, const Bundle& bundle, const ByteRanges& needed);

    /// These discard the copies that the host may have changed since, by the rules of Sync.
    void expireFirstUses(const Bundle& bundle);
    void expireImplicit(const Bundle& bundle, const ByteRanges& needed);

    /// Makes `needed` valid in a placed bundle.
    void supply(Mover& mover, const Bundle& bundle, const ByteRanges& needed);

    /// Records that a kernel writes `written` of a placed bundle.
    void recordWrite(const Device& device, const Bundle& bundle, ByteRange written);

    /// Records that the driver failed while a kernel may have been writing there. The host's values win again, except
    /// over earlier unfetched results, which are lost.
    void recordLoss(const Bundle& bundle, ByteRange written);

    /// Sets aside the implicit inputs that no earlier launch will provide. Throws Refusal rather than evict.
    Snapshot capture(Mover& mover, const Bundle& bundle, const ByteRanges& needed);
    void apply(Mover& mover, const Snapshot& snapshot);

    void put(Mover& mover, const Bundle& bundle, std::span<const ByteRange> ranges);

    /// `ranges` has one entry for each of the host's arrays.
    void fetch(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts);

    /// Fetches, and then forgets what the devices hold.
    void moveToHost(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts);

private:
    struct Registry;
    static Registry& sharedRegistry();
    bool evictOne(Device& device, Mover& mover);

    Registry* registry_;
    std::unique_lock<std::mutex> lock_;
};

}  // namespace bytelift
