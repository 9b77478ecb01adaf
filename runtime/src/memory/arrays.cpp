#include "bytelift/runtime/arrays.hpp"

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "memory/heap_locks.hpp"
#include "memory/residency.hpp"

namespace bytelift {

void ResidentDeleter::operator()(Resident* resident) const {
    const std::unique_ptr<Resident> owned(resident);
    Residency().remove(*resident);
}

ResidentPtr makeResident() {
    ResidentPtr resident(new Resident());
    Residency().add(*resident);
    return resident;
}

bool hasUnfetchedResults(const Resident& resident) {
    const Residency residency;
    return !resident.unfetched.empty();
}

TransferCounts putArrays(int device, const HostMemory& host, std::span<const ByteRange> ranges) {
    discardCopies(host, ranges);
    TransferCounts counts;
    if (host.arrays.empty()) return counts;
    try {
        Residency residency;
        Mover mover(deviceAt(device), deviceAt(device).residencyLane(), host, counts);
        residency.put(mover, {0, host.arrays}, ranges);
    } catch (const Refusal& refusal) {
        // The launch that needs the array will say so, and may yet run elsewhere.
        logInfo(refusal.what());
    } catch (const cl::Error& error) {
        throw DeviceError("cannot copy an array to " + deviceInfo(device).name + ": " + describe(error));
    }
    return counts;
}

void discardCopies(const HostMemory& host, std::span<const ByteRange> ranges) {
    const Residency residency;
    for (std::size_t i = 0; i < ranges.size(); ++i) host.arrays[i].resident->discard(ranges[i]);
}

void discardCleanCopies(const HostMemory& host) {
    const Residency residency;
    for (const HostArray& array : host.arrays) array.resident->discardClean({0, array.bytes});
}

TransferCounts getArrays(const HostMemory& host, std::span<const ByteRange> ranges) {
    TransferCounts counts;
    try {
        Residency().fetch(host, ranges, counts);
    } catch (const cl::Error& error) {
        throw DeviceError("cannot fetch results from the device: " + describe(error));
    }
    return counts;
}

void trimMemory(std::uint64_t collections) {
    constexpr std::chrono::seconds kIdleTime{1};
    for (int device = 0; device < deviceCount(); ++device) deviceAt(device).store().dropIdle(kIdleTime);
    releaseStaleHeapLocks(collections);
}

}  // namespace bytelift
