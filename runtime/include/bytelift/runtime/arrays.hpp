// The host's arrays, and the copies of them that outlive a launch.
//
// The caller orders operations that share an array: those that only read it may overlap, all others may not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace bytelift {

/// The bytes from `begin` up to, but without, `end`.
struct ByteRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    [[nodiscard]] bool empty() const { return begin >= end; }
    [[nodiscard]] std::int64_t size() const { return empty() ? 0 : end - begin; }
    auto operator<=>(const ByteRange&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs.
};

/// What the devices hold of one array. An array that has none is copied afresh for each launch.
struct Resident;

struct ResidentDeleter {
    void operator()(Resident* resident) const;
};
using ResidentPtr = std::unique_ptr<Resident, ResidentDeleter>;

/// With `rowEnds`, for rows that count as one array for as long as they are only used together.
ResidentPtr makeResident(std::vector<std::int64_t> rowEnds = {});

/// Hands what the devices hold of an array to a new resident for each of its parts, which end at `ends`.
void splitRows(Resident& whole, std::span<Resident* const> rows, std::span<const std::int64_t> ends);

/// Whether a device has results for the array that the host has not fetched.
bool hasUnfetchedResults(const Resident& resident);

/// How a launch treats an array. Without a Resident, all but Scratch mean Implicit.
enum class Sync : std::uint8_t {
    Implicit,  ///< Inputs go up, except over unfetched results. All results come down.
    FirstUse,  ///< Inputs go up unless the array has unfetched results. Nothing comes down.
    Explicit,  ///< Only what no device holds goes up. Nothing comes down.
    Scratch,   ///< The device provides the bytes for one launch. The host's array is never touched.
};

struct HostArray {
    std::int64_t bytes = 0;
    std::byte* address = nullptr;  ///< Null for an array that the host may move, which must be pinned.
    Resident* resident = nullptr;
    Sync sync = Sync::Implicit;
    bool isOverwritten = false;  ///< The caller vouches that the launch needs none of its values.
    bool isMapped = false;  ///< Its pages are a file's, and may vanish. It is only ever copied, and MemoryFault thrown.
};

/// Reaches the arrays that the host's collector may move. Holding them pinned stalls its collector.
class Pinner {
public:
    virtual ~Pinner() = default;

    /// Pins the arrays with the given positions in the operation's list. Only one set is pinned at a time.
    virtual void pin(std::span<const int> arrays, std::span<std::byte*> addresses) = 0;
    /// The same for neighbouring rows of an array whose resident has rows.
    virtual void pinRows(int array, int firstRow, std::span<std::byte*> addresses) = 0;
    virtual void unpin(bool written) noexcept = 0;

    /// A number that changes before any array can move. Without one, no movable array is ever page-locked.
    [[nodiscard]] virtual std::optional<std::uint64_t> collections() const = 0;
};

/// The arrays of one operation.
struct HostMemory {
    std::span<const HostArray> arrays;
    Pinner* pinner = nullptr;
    bool zeroCopy = true;  ///< When false, a device that shares the host's memory is treated as if it did not.
};

struct TransferCounts {
    std::int64_t uploadedBytes = 0;
    std::int64_t downloadedBytes = 0;
    std::vector<std::int64_t> uploadedByArray;  ///< Empty unless a launch asks for it.
};

// Below, every array has a Resident and one of `ranges`. All wait for queued launches, and throw DeviceError.

/// Only waits, and throws if the driver has lost results.
void awaitArrays(const HostMemory& host);

/// Makes the host's values the only ones, and copies them to `device`. New arrays are placed there back to back.
TransferCounts putArrays(int device, const HostMemory& host, std::span<const ByteRange> ranges);

/// Makes the host's values the only ones. They go up when a launch needs them.
void discardCopies(const HostMemory& host, std::span<const ByteRange> ranges);

/// Forgets what the devices hold, except for unfetched results.
void discardCleanCopies(const HostMemory& host);

/// Copies unfetched results to the host.
TransferCounts getArrays(const HostMemory& host, std::span<const ByteRange> ranges);

}  // namespace bytelift
