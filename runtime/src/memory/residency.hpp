// Keeps the copies of resident arrays coherent.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "memory/bundle.hpp"
#include "memory/resident.hpp"

namespace bytelift {

/// The host's values of parts of a bundle, set aside on the device until a captured launch has its turn.
struct CapturedInputs {
    std::shared_ptr<Allocation> allocation;
    std::vector<Piece> pieces;
};

/// Holds the locks of one bundle's residents, so only operations on the same arrays ever wait for a copy. It is never
/// taken with an array pinned, nor beside another. Each method leaves the state that it records complete on the device,
/// or queued on the mover's stream.
class Residency {
public:
    explicit Residency(const Bundle& bundle);
    ~Residency();
    Residency(const Residency&) = delete;
    Residency& operator=(const Residency&) = delete;

    /// Adds the queued launches that must end before the bundle is read, or written.
    void addFences(bool isWritten, std::vector<Fence>& fences) const;

    /// Gives the bundle one buffer on the mover's device, and moves there what that device already holds of it.
    Lease place(Mover& mover);

    /// The common case of place() and supply() for explicit arrays: all is there already. Otherwise an empty lease.
    [[nodiscard]] Lease findReady(const Device& device, const ByteRanges& needed) const;

    /// These discard the copies that the host may have changed since, by the rules of Sync.
    void expireFirstUses();
    void expireImplicit(const ByteRanges& needed);

    /// Makes `needed` valid in a placed bundle.
    void supply(Mover& mover, const ByteRanges& needed);

    /// Records that a kernel writes `written` of a placed bundle.
    void recordWrite(const Device& device, ByteRange written);
    /// For a kernel that was stopped: it may have written there, and has surely written `overwritten`.
    void recordPartialWrite(const Device& device, ByteRange written, const ByteRanges& overwritten);
    /// Records that a launch which uses the bundle, and writes `written`, is still under way.
    void recordFence(Fence fence, ByteRange written);
    /// Records that the driver failed while a kernel may have been writing there.
    void recordLoss(ByteRange written, const std::string& cause);

    /// Sets aside the implicit inputs that no earlier launch will provide. Throws Refusal rather than evict.
    CapturedInputs capture(Mover& mover, const ByteRanges& needed);
    void apply(Mover& mover, const CapturedInputs& captured);

    // `ranges` has one entry for each array of the bundle.
    void put(Mover& mover, std::span<const ByteRange> ranges);
    void fetch(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts);
    void discard(std::span<const ByteRange> ranges);

private:
    void recordWrite(const Device& device, Resident& resident, ByteRange range);

    Bundle bundle_;
};

/// Waits for the queued launches that use the bundle. The caller holds no backlog, and no Residency.
void awaitQueued(const Bundle& bundle);

/// Throws DeviceError if the driver has lost results in `range`.
void requireNotLost(const Resident& resident, ByteRange range);

}  // namespace bytelift
