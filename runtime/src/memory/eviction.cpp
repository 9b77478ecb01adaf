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

/// Its holder only ever tries for a resident's lock.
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

/// The unfetched results that would be lost with `home`.
ByteRanges onlyIn(const Resident& resident, const Home& home) {
    ByteRanges results = resident.unfetched.within(home.valid);
    for (const Home& other : resident.homes) {
        if (&other != &home) results.remove(other.valid);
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
        const Home* home = resident->homeOn(device);
        if (home == nullptr || home->allocation->leases != 0) continue;
        Victim& candidate = candidates[home->allocation.get()];
        candidate.holdsResults = candidate.holdsResults || !onlyIn(*resident, *home).empty();
        candidate.lastUse = home->allocation->lastUse;
        candidate.bytes = home->allocation->bytes;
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
