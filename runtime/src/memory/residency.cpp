#include "memory/residency.hpp"

#include <fmt/format.h>

#include <array>
#include <system_error>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"

namespace bytelift {

struct Residency::Registry {
    std::mutex mutex;
    std::unordered_set<Resident*> residents;
    std::uint64_t lastId = 0;
    std::uint64_t clock = 0;
};

namespace {

constexpr std::int64_t kRelayBytes = std::int64_t{8} << 20;

/// Copies within one device, with neighbours joined into one command.
class DeviceCopies {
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
        const Home* home = array.resident->homeOn(device);
        if (home == nullptr || home->allocation.get() == tried) continue;
        if (isLaidOutFor(*home->allocation, bundle)) return home->allocation;
        tried = home->allocation.get();
    }
    return nullptr;
}

void gather(Mover& mover, const Bundle& bundle, const std::shared_ptr<Allocation>& target) {
    DeviceCopies copies;
    bool anyMoves = false;
    std::int64_t offset = 0;
    for (const HostArray& array : bundle.arrays) {
        const Home* home = array.resident->homeOn(mover.device());
        anyMoves = anyMoves || home == nullptr || home->allocation != target;
        if (home != nullptr && home->allocation != target) {
            for (const ByteRange range : home->valid) {
                copies.add(*home->allocation, home->offset + range.begin, *target, offset + range.begin, range.size());
            }
        }
        offset += array.bytes;
    }
    if (!anyMoves) return;
    copies.run(mover);
    offset = 0;
    for (const HostArray& array : bundle.arrays) {
        array.resident->bytes = array.bytes;
        if (Home* home = array.resident->homeOn(mover.device())) {
            home->allocation = target;
            home->offset = offset;
        } else {
            array.resident->homes.push_back({&mover.device(), target, offset, {}});
        }
        offset += array.bytes;
    }
}

/// Calls `visit(offset, buffer)` for each part of `range`, with a buffer of the part's size.
template <typename Visit>
void inParts(ByteRange range, const Visit& visit) {
    std::vector<std::byte> bytes;
    for (std::int64_t at = range.begin; at < range.end; at += kRelayBytes) {
        bytes.resize(static_cast<std::size_t>(std::min(kRelayBytes, range.end - at)));
        visit(at, std::span(bytes));
    }
}

/// Devices share no context, so bytes go from one to another through the host, though not through its array.
void relay(const Home& from, Mover& mover, const Home& to, ByteRange range) {
    Mover source(*from.device, from.device->residencyLane(), mover.host(), mover.counts());
    inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
        source.read(from.allocation->buffer, from.offset + at, bytes);
        mover.write(to.allocation->buffer, to.offset + at, bytes);
    });
}

void requireNotLost(const Resident& resident, ByteRange range) {
    if (resident.lost.empty() || resident.lost.within(ByteRanges(range)).empty()) return;
    throw DeviceError("an array's unfetched results were lost when the driver failed; put the array to start again");
}

/// Fills what it can of `missing` from other devices and from saved results, and removes that from `missing`.
void supplyFromCopies(Mover& mover, Resident& resident, Home& home, ByteRanges& missing) {
    for (const Home& other : resident.homes) {
        if (&other == &home) continue;
        for (const ByteRange range : missing.within(other.valid)) {
            relay(other, mover, home, range);
            home.valid.add(range);
            missing.remove(range);
        }
    }
    for (const ByteRange range : missing.within(resident.saved)) {
        inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
            resident.savedBytes->read(at, bytes);
            mover.write(home.allocation->buffer, home.offset + at, bytes);
        });
        home.valid.add(range);
        missing.remove(range);
        resident.dropSaved(range);
    }
}

/// The unfetched results that would be lost with `home`.
ByteRanges onlyIn(const Resident& resident, const Home& home) {
    ByteRanges results = resident.unfetched.within(home.valid);
    for (const Home& other : resident.homes) {
        if (&other != &home) results.remove(other.valid);
    }
    return results;
}

void evict(Mover& mover, Resident& resident) {
    const Home& home = *resident.homeOn(mover.device());
    for (const ByteRange range : onlyIn(resident, home)) {
        if (!resident.savedBytes) resident.savedBytes = std::make_unique<SavedBytes>(resident.bytes);
        inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
            mover.read(home.allocation->buffer, home.offset + at, bytes);
            resident.savedBytes->write(at, bytes);
        });
        resident.saved.add(range);
    }
    std::erase_if(resident.homes, [&](const Home& each) { return each.device == &mover.device(); });
}

/// Pieces, by the buffer that they belong to.
class Shipments {
public:
    void add(const Home& home, int array, ByteRange range) {
        Shipment& shipment = shipments_[home.allocation.get()];
        shipment.device = home.device;
        shipment.pieces.push_back({array, range, home.offset + range.begin});
    }

    void move(Direction direction, const HostMemory& host, TransferCounts& counts) {
        for (auto& [allocation, shipment] : shipments_) {
            std::ranges::sort(shipment.pieces, {}, &Piece::deviceOffset);
            Mover mover(*shipment.device, shipment.device->residencyLane(), host, counts);
            mover.move(direction, allocation->buffer, shipment.pieces);
            mover.finish();
        }
    }

private:
    struct Shipment {
        Device* device = nullptr;
        std::vector<Piece> pieces;
    };
    std::unordered_map<const Allocation*, Shipment> shipments_;
};

}  // namespace

Residency::Registry& Residency::sharedRegistry() {
    static auto* const registry = new Registry();  // Never destroyed, like the devices.
    return *registry;
}

Residency::Residency() : registry_(&sharedRegistry()), lock_(registry_->mutex) {}

void Residency::add(Resident& resident) {
    resident.id = ++registry_->lastId;
    registry_->residents.insert(&resident);
}

void Residency::remove(Resident& resident) {
    registry_->residents.erase(&resident);
}

std::shared_ptr<Allocation> Residency::allocate(Mover& mover, std::int64_t bytes) {
    Device& device = mover.device();
    if (bytes > device.info().maxAllocationBytes) {
        throw NoRoom(fmt::format("an array of {} bytes exceeds the largest buffer of {}, {} bytes; split it", bytes,
                                 device.info().name, device.info().maxAllocationBytes));
    }
    while (true) {
        if (auto allocation = device.store().tryAllocate(device.context(), mover.queue(), bytes)) return allocation;
        if (!evictOne(device, mover)) {
            throw NoRoom(fmt::format("{} has no memory left for an array of {} bytes; {} of {} bytes are in use",
                                     device.info().name, bytes, device.store().allocatedBytes(),
                                     device.info().globalBytes));
        }
    }
}

/// Takes the buffer that has been unused longest, and one with unfetched results only when no clean one is left.
bool Residency::evictOne(Device& device, Mover& mover) {
    struct Candidate {
        bool holdsResults = false;
        std::vector<Resident*> residents;
    };
    std::unordered_map<Allocation*, Candidate> candidates;
    for (Resident* resident : registry_->residents) {
        const Home* home = resident->homeOn(device);
        if (home == nullptr || home->allocation->leases != 0) continue;
        Candidate& candidate = candidates[home->allocation.get()];
        candidate.holdsResults = candidate.holdsResults || !onlyIn(*resident, *home).empty();
        candidate.residents.push_back(resident);
    }
    if (candidates.empty()) return false;
    const auto& [allocation, victim] = *std::ranges::min_element(candidates, {}, [](const auto& candidate) {
        return std::tuple(candidate.second.holdsResults, candidate.first->lastUse);
    });
    logInfo(fmt::format("evicting {} bytes from {}", allocation->bytes, device.info().name));
    try {
        for (Resident* resident : victim.residents) evict(mover, *resident);
    } catch (const std::system_error& error) {
        logInfo(std::string("results stay on the device: ") + error.what());
        return false;
    }
    return true;
}

Lease Residency::place(Mover& mover, const Bundle& bundle) {
    std::shared_ptr<Allocation> target = findBuffer(mover.device(), bundle);
    if (!target) {
        target = allocate(mover, std::max<std::int64_t>(bundle.bytes(), 1));
        // The buffers of queued launches come and go. An explicit array's is freed with the array.
        target->reusable = bundle.arrays.front().sync == Sync::Implicit;
        for (const HostArray& array : bundle.arrays) target->layout.push_back(array.resident->id);
    }
    target->lastUse = ++registry_->clock;
    gather(mover, bundle, target);
    return Lease(std::move(target));
}

Lease Residency::findReady(const Device& device, const Bundle& bundle, const ByteRanges& needed) {
    const HostArray& array = bundle.arrays.front();
    const Home* home = array.resident->homeOn(device);
    if (bundle.arrays.size() != 1 || array.sync != Sync::Explicit || home == nullptr ||
        home->allocation->layout.size() != 1) {
        return {};
    }
    for (const ByteRange range : needed) {
        if (!home->valid.contains(overlap(range, {0, array.bytes}))) return {};
    }
    home->allocation->lastUse = ++registry_->clock;
    return Lease(home->allocation);
}

void Residency::expireFirstUses(const Bundle& bundle) {
    for (const HostArray& array : bundle.arrays) {
        if (array.sync == Sync::FirstUse && array.resident->unfetched.empty())
            array.resident->discard({0, array.bytes});
    }
}

void Residency::expireImplicit(const Bundle& bundle, const ByteRanges& needed) {
    bundle.forEachPiece(needed, [](const HostArray& array, const Piece& piece) {
        if (array.sync == Sync::Implicit) array.resident->discardClean(piece.range);
    });
}

void Residency::supply(Mover& mover, const Bundle& bundle, const ByteRanges& needed) {
    std::vector<Piece> uploads;
    bundle.forEachPiece(needed, [&](const HostArray& array, const Piece& piece) {
        Home& home = *array.resident->homeOn(mover.device());
        if (home.valid.contains(piece.range)) return;
        requireNotLost(*array.resident, piece.range);
        ByteRanges missing(piece.range);
        missing.remove(home.valid);
        supplyFromCopies(mover, *array.resident, home, missing);
        for (const ByteRange range : missing) uploads.push_back({piece.array, range, home.offset + range.begin});
    });
    if (uploads.empty()) return;
    const auto homeOf = [&](const Piece& piece) {
        return mover.host().arrays[piece.array].resident->homeOn(mover.device());
    };
    mover.move(Direction::Up, homeOf(uploads.front())->allocation->buffer, uploads);
    mover.finish();
    for (const Piece& piece : uploads) homeOf(piece)->valid.add(piece.range);
}

void Residency::recordWrite(const Device& device, const Bundle& bundle, ByteRange written) {
    bundle.forEachPiece(std::array{written}, [&](const HostArray& array, const Piece& piece) {
        for (Home& home : array.resident->homes) {
            if (home.device == &device) {
                home.valid.add(piece.range);
            } else {
                home.valid.remove(piece.range);
            }
        }
        array.resident->unfetched.add(piece.range);
        array.resident->lost.remove(piece.range);
        array.resident->dropSaved(piece.range);
    });
}

void Residency::recordLoss(const Bundle& bundle, ByteRange written) {
    bundle.forEachPiece(std::array{written}, [&](const HostArray& array, const Piece& piece) {
        Resident& resident = *array.resident;
        const ByteRanges results = resident.unfetched.within(ByteRanges(piece.range));
        resident.discard(piece.range);
        resident.unfetched.add(results);
        resident.lost.add(results);
    });
}

Snapshot Residency::capture(Mover& mover, const Bundle& bundle, const ByteRanges& needed) {
    Snapshot snapshot;
    std::int64_t bytes = 0;
    bundle.forEachPiece(needed, [&](const HostArray& array, const Piece& piece) {
        if (array.sync != Sync::Implicit) return;
        ByteRanges fromHost(piece.range);
        fromHost.remove(array.resident->unfetched);
        for (const auto& queued : array.resident->queuedWrites) fromHost.remove(queued.first);
        for (const ByteRange range : fromHost) {
            snapshot.pieces.push_back({piece.array, range, bytes});
            bytes += range.size();
        }
    });
    if (bytes == 0) return snapshot;
    // The launches ahead need memory too.
    Device& device = mover.device();
    if (bytes <= device.info().maxAllocationBytes &&
        device.store().allocatedBytes() + bytes <= device.info().globalBytes / 4) {
        snapshot.allocation = device.store().tryAllocate(device.context(), mover.queue(), bytes);
    }
    if (!snapshot.allocation) throw Refusal("there is no room to set the inputs aside");
    mover.move(Direction::Up, snapshot.allocation->buffer, snapshot.pieces);
    mover.finish();
    return snapshot;
}

void Residency::apply(Mover& mover, const Snapshot& snapshot) {
    if (snapshot.pieces.empty()) return;
    DeviceCopies copies;
    std::vector<std::pair<Home*, ByteRange>> filled;
    for (const Piece& piece : snapshot.pieces) {
        Resident& resident = *mover.host().arrays[piece.array].resident;
        Home* home = resident.homeOn(mover.device());
        resident.discardClean(piece.range);
        ByteRanges clean(piece.range);
        clean.remove(resident.unfetched);
        for (const ByteRange range : clean) {
            copies.add(*snapshot.allocation, piece.deviceOffset + range.begin - piece.range.begin, *home->allocation,
                       home->offset + range.begin, range.size());
            filled.emplace_back(home, range);
        }
    }
    copies.run(mover);
    for (const auto& [home, range] : filled) home->valid.add(range);
}

void Residency::put(Mover& mover, const Bundle& bundle, std::span<const ByteRange> ranges) {
    const auto homeOf = [&](const HostArray& array) { return array.resident->homeOn(mover.device()); };
    if (!std::ranges::all_of(bundle.arrays, homeOf)) place(mover, bundle);
    Shipments shipments;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (!ranges[i].empty()) shipments.add(*homeOf(bundle.arrays[i]), bundle.first + static_cast<int>(i), ranges[i]);
    }
    mover.finish();
    shipments.move(Direction::Up, mover.host(), mover.counts());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        homeOf(bundle.arrays[i])->valid.add(ranges[i]);
        homeOf(bundle.arrays[i])->allocation->lastUse = ++registry_->clock;
    }
}

void Residency::moveToHost(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts) {
    fetch(host, ranges, counts);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (!ranges[i].empty()) host.arrays[i].resident->discard(ranges[i]);
    }
}

void Residency::fetch(const HostMemory& host, std::span<const ByteRange> ranges, TransferCounts& counts) {
    Shipments shipments;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (ranges[i].empty()) continue;
        const Resident& resident = *host.arrays[i].resident;
        requireNotLost(resident, ranges[i]);
        ByteRanges wanted = resident.unfetched.within(ByteRanges(ranges[i]));
        for (const Home& home : resident.homes) {
            for (const ByteRange range : wanted.within(home.valid)) shipments.add(home, static_cast<int>(i), range);
            wanted.remove(home.valid);
        }
        for (const ByteRange range : wanted.within(resident.saved)) {
            inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
                resident.savedBytes->read(at, bytes);
                copyHostArrays(host,
                               std::array{HostCopy{static_cast<int>(i), {at, at + std::ssize(bytes)}, bytes.data()}},
                               Direction::Down);
            });
        }
    }
    shipments.move(Direction::Down, host, counts);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        if (ranges[i].empty()) continue;
        host.arrays[i].resident->unfetched.remove(ranges[i]);
        host.arrays[i].resident->dropSaved(ranges[i]);
    }
}

}  // namespace bytelift
