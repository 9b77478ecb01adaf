#include "bytelift/runtime/arrays.hpp"

#include <array>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "memory/eviction.hpp"
#include "memory/heap_locks.hpp"
#include "memory/residency.hpp"

namespace bytelift {
namespace {

Bundle settled(const HostMemory& host) {
    const Bundle all(0, host.arrays);
    awaitQueued(all);
    return all;
}

/// The part of `bytes` that lies in `row`, counted from its start.
ByteRanges inRow(const ByteRanges& bytes, ByteRange row) {
    ByteRanges part;
    for (const ByteRange range : bytes.within(ByteRanges(row)))
        part.add({range.begin - row.begin, range.end - row.begin});
    return part;
}

}  // namespace

void ResidentDeleter::operator()(Resident* resident) const {
    const std::unique_ptr<Resident> owned(resident);
    unregisterResident(*resident);
}

ResidentPtr makeResident(std::vector<std::int64_t> rowEnds) {
    ResidentPtr resident(new Resident{.rowEnds = std::move(rowEnds)});
    registerResident(*resident);
    return resident;
}

void splitRows(Resident& whole, std::span<Resident* const> rows, std::span<const std::int64_t> ends) {
    const std::array array{HostArray{.resident = &whole}};
    const Residency locked(settled({array}));
    ByteRange place;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Resident& row = *rows[i];
        const std::lock_guard lock(row.mutex);
        place = {place.end, ends[i]};
        row.bytes = place.size();
        row.unfetched = inRow(whole.unfetched, place);
        row.lost = inRow(whole.lost, place);
        row.lossCause = whole.lossCause;
        for (const Replica& replica : whole.replicas)
            row.replicas.push_back(
                {replica.device, replica.allocation, replica.offset + place.begin, inRow(replica.valid, place)});
        row.saved = inRow(whole.saved, place);
        if (!row.saved.empty()) row.savedBytes = std::make_unique<SavedBytes>(row.bytes);
        for (const ByteRange range : row.saved) {
            inParts(range, [&](std::int64_t at, std::span<std::byte> bytes) {
                whole.savedBytes->read(place.begin + at, bytes);
                row.savedBytes->write(at, bytes);
            });
        }
    }
    std::vector<std::uint64_t> ids;
    for (const Resident* row : rows) ids.push_back(row->id);
    for (const Replica& replica : whole.replicas) {
        auto& layout = replica.allocation->layout;
        const auto at = std::ranges::find(layout, whole.id);
        if (at != layout.end()) layout.insert(layout.erase(at), ids.begin(), ids.end());
    }
    whole.discard({0, whole.bytes});
    whole.replicas.clear();
}

bool hasUnfetchedResults(const Resident& resident) {
    const std::lock_guard lock(resident.mutex);
    return !resident.unfetched.empty();
}

void awaitArrays(const HostMemory& host) {
    const Residency locked(settled(host));
    for (const HostArray& array : host.arrays) requireNotLost(*array.resident, {0, array.bytes});
}

TransferCounts putArrays(int device, const HostMemory& host, std::span<const ByteRange> ranges) {
    discardCopies(host, ranges);
    TransferCounts counts;
    if (host.arrays.empty()) return counts;
    try {
        Mover mover(deviceAt(device), host, counts);
        Residency({0, host.arrays}).put(mover, ranges);
    } catch (const Refusal& refusal) {
        // The launch that needs the array will say so, and may yet run elsewhere.
        logInfo(refusal.what());
    } catch (const cl::Error& error) {
        throw DeviceError("cannot copy an array to " + deviceInfo(device).name + ": " + describe(error));
    }
    return counts;
}

void discardCopies(const HostMemory& host, std::span<const ByteRange> ranges) {
    Residency(settled(host)).discard(ranges);
}

void discardCleanCopies(const HostMemory& host) {
    const Residency locked(settled(host));
    for (const HostArray& array : host.arrays) array.resident->discardClean({0, array.bytes});
}

TransferCounts getArrays(const HostMemory& host, std::span<const ByteRange> ranges) {
    TransferCounts counts;
    try {
        Residency(settled(host)).fetch(host, ranges, counts);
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
