#include "memory/residency.hpp"

#include <array>
#include <unordered_map>

#include "bytelift/runtime/errors.hpp"
#include "memory/eviction.hpp"

namespace bytelift {
namespace {

/// Copies within one device, with neighbours joined into one command.
class BufferCopies {
public:
    void add(const Allocation& from, std::int64_t fromOffset, const Allocation& to, std::int64_t toOffset,
             std::int64_t bytes) {
        if (!copies_.empty()) {
            Copy& last = copies_.back();
            if (last.from == &from && last.to == &to && last.fromOffset + last.bytes == fromOffset &&
                last.toOffset + last.bytes == toOffset) {
                last.bytes += bytes;
                return;
            }
        }
        copies_.push_back({&from, &to, fromOffset, toOffset, bytes});
    }

    void run(Mover& mover) const {
        for (const Copy& copy : copies_) {
            mover.queue().enqueueCopyBuffer(copy.from->buffer, copy.to->buffer, copy.fromOffset, copy.toOffset,
                                            copy.bytes, nullptr, mover.track());
        }
        mover.drain();
    }

private:
    struct Copy {
        const Allocation* from;
        const Allocation* to;
        std::int64_t fromOffset;
        std::int64_t toOffset;
        std::int64_t bytes;
    };
    std::vector<Copy> copies_;
};

bool isLaidOutFor(const Allocation& allocation, const Bundle& bundle) {
    return std::ranges::equal(allocation.layout, bundle.arrays, {}, {},
                              [](const HostArray& array) { return array.resident->id; });
}

/// The buffer that was made for this very bundle, if one of its arrays still lies there.
std::shared_ptr<Allocation> findBuffer(const Device& device, const Bundle& bundle) {
    const Allocation* tried = nullptr;
    for (const HostArray& array : bundle.arrays) {
        const Replica* replica = array.resident->replicaOn(device);
        if (replica == nullptr || replica->allocation.get() == tried) continue;
        if (isLaidOutFor(*replica->allocation, bundle)) return replica->allocation;
        tried = replica->allocation.get();
    }
    return nullptr;
}

void gather(Mover& mover, const Bundle& bundle, const std::shared_ptr<Allocation>& target) {
    BufferCopies copies;
    bool anyMoves = false;
    std::int64_t offset = 0;
    for (const HostArray& array : bundle.arrays) {
        const Replica* replica = array.resident->replicaOn(mover.device());
        anyMoves = anyMoves || replica == nullptr || replica->allocation != target;
        if (replica != nullptr && replica->allocation != target) {
            for (const ByteRange range : replica->valid) {
                copies.add(*replica->allocation, replica->offset + range.begin, *target, offset + range.begin,
                           range.size());
            }
        }
        offset += array.bytes;
    }
    if (!anyMoves) return;
    copies.run(mover);
    offset = 0;
    for (const HostArray& array : bundle.arrays) {
        array.resident->bytes = array.bytes;
        if (Replica* replica = array.resident->replicaOn(mover.device())) {
            replica->allocation = target;
            replica->offset = offset;
        } else {
            array.resident->replicas.push_back({&mover.device(), target, offset, {}});
        }
        offset += array.bytes;
    }
}

/// Devices share no context, so bytes go from one to another through the host, though not through its array.
void relay(const Replica& from, Mover& mover, const Replica& to, ByteRange range) {
    const auto stream = from.device->borrowCopyStream();
    Mover source(*from.device, *stream, mover.host(), mover.counts());
    inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
        source.read(from.allocation->buffer, from.offset + at, bytes);
        mover.write(to.allocation->buffer, to.offset + at, bytes);
    });
}

/// Fills what it can of `missing` from other devices and from saved results, and removes that from `missing`.
void supplyFromCopies(Mover& mover, Resident& resident, Replica& replica, ByteRanges& missing) {
    for (const Replica& other : resident.replicas) {
        if (&other == &replica) continue;
        for (const ByteRange range : missing.within(other.valid)) {
            relay(other, mover, replica, range);
            replica.valid.add(range);
            missing.remove(range);
        }
    }
    for (const ByteRange range : missing.within(resident.saved)) {
        inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
            resident.savedBytes->read(at, bytes);
            mover.write(replica.allocation->buffer, replica.offset + at, bytes);
        });
        replica.valid.add(range);
        missing.remove(range);
        resident.dropSaved(range);
    }
}

/// Pieces, by the buffer that they belong to.
class TransfersByBuffer {
public:
    void add(const Replica& replica, int array, ByteRange range) {
        Transfer& transfer = transfers_[replica.allocation.get()];
        transfer.device = replica.device;
        transfer.pieces.push_back({array, range, replica.offset + range.begin});
    }

    void move(Direction direction, const HostMemory& host, TransferCounts& counts) {
        for (auto& [allocation, transfer] : transfers_) {
            std::ranges::sort(transfer.pieces, {}, &Piece::deviceOffset);
            const auto stream = transfer.device->borrowCopyStream();
            Mover mover(*transfer.device, *stream, host, counts);
            mover.move(direction, allocation->buffer, transfer.pieces);
            mover.finish();
        }
    }

private:
    struct Transfer {
        Device* device = nullptr;
        std::vector<Piece> pieces;
    };
    std::unordered_map<const Allocation*, Transfer> transfers_;
};

}  // namespace

void requireNotLost(const Resident& resident, ByteRange range) {
    if (resident.lost.empty() || resident.lost.within(ByteRanges(range)).empty()) return;
    throw DeviceError("an array's unfetched results were lost when the driver failed (" + resident.lossCause +
                      "); put the array to start again");
}

void awaitQueued(const Bundle& bundle) {
    std::vector<Fence> fences;
    Residency(bundle).addFences(true, fences);
    for (const Fence fence : fences) fence.backlog->await(fence.launch);
}

/// Two bundles may share rows in any order, so it never waits for one lock while it holds another.
Residency::Residency(const Bundle& bundle) : bundle_(bundle) {
    const std::span<const HostArray> arrays = bundle.arrays;
    for (std::size_t first = 0, held = 0; held < arrays.size();) {
        const auto mutexAt = [&](std::size_t step) { return &arrays[(first + step) % arrays.size()].resident->mutex; };
        mutexAt(0)->lock();
        for (held = 1; held < arrays.size() && mutexAt(held)->try_lock();) ++held;
        if (held == arrays.size()) break;
        for (std::size_t step = 0; step < held; ++step) mutexAt(step)->unlock();
        first += held;
    }
    for (const HostArray& array : arrays) array.resident->retireFences();
}

Residency::~Residency() {
    for (const HostArray& array : bundle_.arrays) array.resident->mutex.unlock();
}

void Residency::addFences(bool isWritten, std::vector<Fence>& fences) const {
    const auto add = [&](Fence fence) {
        const auto known = std::ranges::find(fences, fence.backlog, &Fence::backlog);
        if (known == fences.end()) return fences.push_back(fence);
        known->launch = std::max(known->launch, fence.launch);
    };
    for (const HostArray& array : bundle_.arrays) {
        if (array.resident->writer.backlog != nullptr) add(array.resident->writer);
        if (isWritten) std::ranges::for_each(array.resident->readers, add);
    }
}

Lease Residency::place(Mover& mover) {
    std::shared_ptr<Allocation> target = findBuffer(mover.device(), bundle_);
    if (!target) {
        target = allocateEvicting(mover, std::max<std::int64_t>(bundle_.bytes, 1));
        // The buffers of captured launches come and go. An explicit array's is freed with the array.
        target->reusable = bundle_.arrays.front().sync == Sync::Implicit;
        for (const HostArray& array : bundle_.arrays) target->layout.push_back(array.resident->id);
    }
    touch(*target);
    gather(mover, bundle_, target);
    return Lease(std::move(target));
}

Lease Residency::findReady(const Device& device, const ByteRanges& needed) const {
    const HostArray& array = bundle_.arrays.front();
    const Replica* replica = array.resident->replicaOn(device);
    if (bundle_.arrays.size() != 1 || array.sync != Sync::Explicit || replica == nullptr ||
        replica->allocation->layout.size() != 1) {
        return {};
    }
    for (const ByteRange range : needed) {
        if (!replica->valid.contains(overlap(range, {0, array.bytes}))) return {};
    }
    touch(*replica->allocation);
    return Lease(replica->allocation);
}

void Residency::expireFirstUses() {
    for (const HostArray& array : bundle_.arrays) {
        if (array.sync == Sync::FirstUse && array.resident->unfetched.empty())
            array.resident->discard({0, array.bytes});
    }
}

void Residency::expireImplicit(const ByteRanges& needed) {
    bundle_.forEachPiece(needed, [](const HostArray& array, const Piece& piece) {
        if (array.sync == Sync::Implicit) array.resident->discardClean(piece.range);
    });
}

void Residency::supply(Mover& mover, const ByteRanges& needed) {
    std::vector<Piece> uploads;
    bundle_.forEachPiece(needed, [&](const HostArray& array, const Piece& piece) {
        Replica& replica = *array.resident->replicaOn(mover.device());
        if (replica.valid.contains(piece.range)) return;
        requireNotLost(*array.resident, piece.range);
        ByteRanges missing(piece.range);
        missing.remove(replica.valid);
        supplyFromCopies(mover, *array.resident, replica, missing);
        for (const ByteRange range : missing) uploads.push_back({piece.array, range, replica.offset + range.begin});
    });
    if (uploads.empty()) return;
    const auto replicaOf = [&](const Piece& piece) {
        return mover.host().arrays[piece.array].resident->replicaOn(mover.device());
    };
    mover.move(Direction::Up, replicaOf(uploads.front())->allocation->buffer, uploads);
    mover.finish();
    for (const Piece& piece : uploads) replicaOf(piece)->valid.add(piece.range);
}

void Residency::recordWrite(const Device& device, Resident& resident, ByteRange range) {
    for (Replica& replica : resident.replicas) {
        if (replica.device == &device) {
            replica.valid.add(range);
        } else {
            replica.valid.remove(range);
        }
    }
    resident.unfetched.add(range);
    resident.lost.remove(range);
    resident.dropSaved(range);
}

void Residency::recordWrite(const Device& device, ByteRange written) {
    bundle_.forEachPiece(std::array{written}, [&](const HostArray& array, const Piece& piece) {
        recordWrite(device, *array.resident, piece.range);
    });
}

void Residency::recordPartialWrite(const Device& device, ByteRange written, const ByteRanges& overwritten) {
    bundle_.forEachPiece(std::array{written}, [&](const HostArray& array, const Piece& piece) {
        for (const ByteRange range : array.resident->replicaOn(device)->valid.within(ByteRanges(piece.range)))
            recordWrite(device, *array.resident, range);
    });
    for (const ByteRange range : overwritten) recordWrite(device, range);
}

void Residency::recordFence(Fence fence, ByteRange written) {
    for (const HostArray& array : bundle_.arrays) {
        std::vector<Fence>& readers = array.resident->readers;
        std::erase_if(readers, [&](Fence earlier) { return earlier.backlog == fence.backlog; });
        readers.push_back(fence);
    }
    bundle_.forEachPiece(std::array{written}, [&](const HostArray& array, const Piece& piece) {
        array.resident->writer = fence;
        array.resident->queuedResults.add(piece.range);
    });
}

void Residency::recordLoss(ByteRange written, const std::string& cause) {
    bundle_.forEachPiece(std::array{written},
                         [&](const HostArray& array, const Piece& piece) { array.resident->lose(piece.range, cause); });
}

CapturedInputs Residency::capture(Mover& mover, const ByteRanges& needed) {
    CapturedInputs captured;
    std::int64_t bytes = 0;
    bundle_.forEachPiece(needed, [&](const HostArray& array, const Piece& piece) {
        if (array.sync != Sync::Implicit) return;
        ByteRanges fromHost(piece.range);
        fromHost.remove(array.resident->unfetched);
        for (const auto& announced : array.resident->announcedWrites) fromHost.remove(announced.first);
        for (const ByteRange range : fromHost) {
            captured.pieces.push_back({piece.array, range, bytes});
            bytes += range.size();
        }
    });
    if (bytes == 0) return captured;
    // The launches ahead need memory too.
    Device& device = mover.device();
    if (bytes <= device.info().maxAllocationBytes &&
        device.store().allocatedBytes() + bytes <= device.info().globalBytes / 4) {
        captured.allocation = device.store().tryAllocate(device.context(), mover.queue(), bytes);
    }
    if (!captured.allocation) throw Refusal("there is no room to set the inputs aside");
    mover.move(Direction::Up, captured.allocation->buffer, captured.pieces);
    mover.finish();
    return captured;
}

void Residency::apply(Mover& mover, const CapturedInputs& captured) {
    if (captured.pieces.empty()) return;
    BufferCopies copies;
    std::vector<std::pair<Replica*, ByteRange>> filled;
    for (const Piece& piece : captured.pieces) {
        Resident& resident = *mover.host().arrays[piece.array].resident;
        Replica* replica = resident.replicaOn(mover.device());
        resident.discardClean(piece.range);
        ByteRanges clean(piece.range);
        clean.remove(resident.unfetched);
        for (const ByteRange range : clean) {
            copies.add(*captured.allocation, piece.deviceOffset + range.begin - piece.range.begin, *replica->allocation,
                       replica->offset + range.begin, range.size());
            filled.emplace_back(replica, range);
        }
    }
    copies.run(mover);
    for (const auto& [replica, range] : filled) replica->valid.add(range);
}

void Residency::put(Mover& mover, std::span<const ByteRange> ranges) {
    const auto replicaOf = [&](const HostArray& array) { return array.resident->replicaOn(mover.device()); };
    if (!std::ranges::all_of(bundle_.arrays, replicaOf)) place(mover);
    TransfersByBuffer transfers;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (!ranges[i].empty())
            transfers.add(*replicaOf(bundle_.arrays[i]), bundle_.first + static_cast<int>(i), ranges[i]);
    }
    mover.finish();
    transfers.move(Direction::Up, mover.host(), mover.counts());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        replicaOf(bundle_.arrays[i])->valid.add(ranges[i]);
        touch(*replicaOf(bundle_.arrays[i])->allocation);
    }
}

void Residency::discard(std::span<const ByteRange> ranges) {
    for (std::size_t i = 0; i < ranges.size(); ++i) bundle_.arrays[i].resident->discard(ranges[i]);
}

void Residency::fetch(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts) {
    TransfersByBuffer transfers;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (ranges[i].empty()) continue;
        const Resident& resident = *bundle_.arrays[i].resident;
        const int position = bundle_.first + static_cast<int>(i);
        requireNotLost(resident, ranges[i]);
        ByteRanges wanted = resident.unfetched.within(ByteRanges(ranges[i]));
        for (const Replica& replica : resident.replicas) {
            for (const ByteRange range : wanted.within(replica.valid)) transfers.add(replica, position, range);
            wanted.remove(replica.valid);
        }
        for (const ByteRange range : wanted.within(resident.saved)) {
            inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
                resident.savedBytes->read(at, bytes);
                copyHostArrays(host, std::array{HostCopy{position, {at, at + std::ssize(bytes)}, bytes.data()}},
                               Direction::Down);
            });
        }
    }
    transfers.move(Direction::Down, host, counts);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (ranges[i].empty()) continue;
        bundle_.arrays[i].resident->unfetched.remove(ranges[i]);
        bundle_.arrays[i].resident->dropSaved(ranges[i]);
    }
}

}  // namespace bytelift
