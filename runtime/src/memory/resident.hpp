// The state of an array that stays on devices. A Residency guards all of it that can change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "memory/byte_ranges.hpp"
#include "memory/saved_bytes.hpp"

namespace bytelift {

/// Where an array lies on one device. Ranges count from the start of the array.
struct Replica {
    Device* device;
    std::shared_ptr<Allocation> allocation;
    std::int64_t offset;
    ByteRanges valid;
};

/// Valid bytes are the same in every replica. Each unfetched byte is valid in some replica, or else saved or lost.
struct Resident {
    std::uint64_t id = 0;
    std::vector<std::int64_t> rowEnds;  ///< Empty unless the host holds it in rows.
    mutable std::recursive_mutex mutex;

    std::vector<Replica> replicas;
    ByteRanges unfetched;

    /// Unfetched results of evicted replicas. They stay out of the host's array, which may be about to be put.
    std::unique_ptr<SavedBytes> savedBytes;
    ByteRanges saved;
    ByteRanges lost;         ///< Unfetched results that a driver failed while changing. Any use of them is an error.
    std::int64_t bytes = 0;  ///< Known once the array has had a replica.

    std::string lossCause;

    std::map<ByteRange, int> announcedWrites;  ///< How many captured launches will write each range.

    // Queued launches. What they write counts as valid at once.
    Fence writer;
    ByteRanges queuedResults;
    std::vector<Fence> readers;  ///< At most one for each backlog.

    Replica* replicaOn(const Device& device) {
        const auto replica = std::ranges::find(replicas, &device, &Replica::device);
        return replica == replicas.end() ? nullptr : &*replica;
    }

    void dropSaved(ByteRange range) {
        saved.remove(range);
        if (saved.empty()) savedBytes = nullptr;
    }

    /// The host's values win.
    void discard(ByteRange range) {
        for (Replica& replica : replicas) replica.valid.remove(range);
        unfetched.remove(range);
        lost.remove(range);
        dropSaved(range);
    }

    /// The host's values win, except over unfetched results.
    void discardClean(ByteRange range) {
        ByteRanges clean(range);
        clean.remove(unfetched);
        for (Replica& replica : replicas) replica.valid.remove(clean);
    }

    /// The host's values win again, except over unfetched results, which are lost.
    void lose(ByteRange range, const std::string& cause) {
        const ByteRanges results = unfetched.within(ByteRanges(range));
        discard(range);
        unfetched.add(results);
        lost.add(results);
        lossCause = cause;
    }

    /// Forgets the queued launches that have ended, and the results of those that failed.
    void retireFences() {
        std::erase_if(readers, [](Fence fence) { return fence.backlog->hasEnded(fence.launch); });
        if (writer.backlog == nullptr || !writer.backlog->hasEnded(writer.launch)) return;
        if (const auto cause = writer.backlog->failureOf(writer.launch)) {
            for (const ByteRange range : queuedResults) lose(range, *cause);
        }
        writer = {};
        queuedResults = {};
    }
};

}  // namespace bytelift
