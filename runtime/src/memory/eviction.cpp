#include "memory/eviction.hpp"

#include <fmt/format.h>

#include <system_error>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"

namespace bytelift {
namespace {

/// While `mutex` is held, a resident's lock is only tried, never waited for.
struct Registry {
    std::mutex mutex;
    std::unordered_set<Resident*> residents;
    std::uint64_t lastId = 0;
};

Registry& registry() {
    static auto* const shared = new Registry();  // Never destroyed, like the devices.
    return *shared;
}

/// The arrays of one buffer, locked.
struct Victim {
    bool holdsResults = false;
    std::uint64_t lastUse = 0;
    std::int64_t bytes = 0;
    std::vector<Resident*> residents;
    std::vector<std::unique_lock<std::recursive_mutex>> locks;
};

/// The unfetched results that would be lost with `replica`.
ByteRanges onlyIn(const Resident& resident, const Replica& replica) {
    ByteRanges results = resident.unfetched.within(replica.valid);
    for (const Replica& other : resident.replicas) {
        if (&other != &replica) results.remove(other.valid);
    }
    return results;
}

/// The buffer that has been unused longest, and one with unfetched results only when no clean one is left.
Victim chooseVictim(const Device& device) {
    const std::lock_guard registryLock(registry().mutex);
    std::unordered_map<const Allocation*, Victim> candidates;
    for (Resident* resident : registry().residents) {
        std::unique_lock lock(resident->mutex, std::try_to_lock);
        if (!lock) continue;
        resident->retireFences();
        const Replica* replica = resident->replicaOn(device);
        if (replica == nullptr || replica->allocation->leases != 0) continue;
        Victim& candidate = candidates[replica->allocation.get()];
        candidate.holdsResults = candidate.holdsResults || !onlyIn(*resident, *replica).empty();
        candidate.lastUse = replica->allocation->lastUse;
        candidate.bytes = replica->allocation->bytes;
        candidate.residents.push_back(resident);
        candidate.locks.push_back(std::move(lock));
    }
    const auto best = std::ranges::min_element(candidates, {}, [](const auto& candidate) {
        return std::tuple(candidate.second.holdsResults, candidate.second.lastUse);
    });
    return best == candidates.end() ? Victim{} : std::move(best->second);
}

void evict(Mover& mover, Resident& resident) {
    resident.retireFences();
    const Replica& replica = *resident.replicaOn(mover.device());
    for (const ByteRange range : onlyIn(resident, replica)) {
        if (!resident.savedBytes) resident.savedBytes = std::make_unique<SavedBytes>(resident.bytes);
        inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
            mover.read(replica.allocation->buffer, replica.offset + at, bytes);
            resident.savedBytes->write(at, bytes);
        });
        resident.saved.add(range);
    }
    std::erase_if(resident.replicas, [&](const Replica& each) { return each.device == &mover.device(); });
}

bool evictOne(Mover& mover) {
    const Victim victim = chooseVictim(mover.device());
    if (victim.residents.empty()) return false;
    logInfo(fmt::format("evicting {} bytes from {}", victim.bytes, mover.device().info().name));
    try {
        for (Resident* resident : victim.residents) evict(mover, *resident);
    } catch (const std::system_error& error) {
        logInfo(std::string("results stay on the device: ") + error.what());
        return false;
    }
    return true;
}

}  // namespace

void registerResident(Resident& resident) {
    const std::lock_guard lock(registry().mutex);
    resident.id = ++registry().lastId;
    registry().residents.insert(&resident);
}

void unregisterResident(Resident& resident) {
    std::unique_lock lock(registry().mutex);
    registry().residents.erase(&resident);
    lock.unlock();
    const std::lock_guard outlastEviction(resident.mutex);
}

void touch(Allocation& allocation) {
    static std::atomic<std::uint64_t> clock{0};
    allocation.lastUse.store(++clock, std::memory_order_relaxed);
}

std::shared_ptr<Allocation> allocateEvicting(Mover& mover, std::int64_t bytes) {
    Device& device = mover.device();
    if (bytes > device.info().maxAllocationBytes) {
        throw NoRoom(fmt::format("an array of {} bytes exceeds the largest buffer of {}, {} bytes; split it", bytes,
                                 device.info().name, device.info().maxAllocationBytes));
    }
    while (true) {
        if (auto allocation = device.store().tryAllocate(device.context(), mover.queue(), bytes)) return allocation;
        if (!device.drainBacklogs() && !evictOne(mover)) {
            throw NoRoom(fmt::format("{} has no memory left for an array of {} bytes; {} of {} bytes are in use",
                                     device.info().name, bytes, device.store().allocatedBytes(),
                                     device.info().globalBytes));
        }
    }
}

}  // namespace bytelift
