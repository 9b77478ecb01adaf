#include "memory/mover.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "device/polling.hpp"
#include "memory/heap_locks.hpp"
#include "memory/page_locked_arrays.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kLargestSmallBytes = std::int64_t{256} << 10;
constexpr std::int64_t kSmallestLockedBytes = std::int64_t{1} << 20;
constexpr std::size_t kBounceAlignment = 64;

std::int64_t totalBytes(std::span<const Piece> pieces) {
    std::int64_t total = 0;
    for (const Piece& piece : pieces) total += piece.range.size();
    return total;
}

Piece partOf(const Piece& piece, ByteRange range) {
    return {piece.array, range, piece.deviceOffset + range.begin - piece.range.begin};
}

/// Cuts `pieces` into loads of at most `capacity` bytes.
std::vector<std::vector<Piece>> loadsOf(std::span<const Piece> pieces, std::int64_t capacity) {
    std::vector<std::vector<Piece>> loads;
    std::int64_t room = 0;
    for (const Piece& piece : pieces) {
        for (std::int64_t at = piece.range.begin; at < piece.range.end;) {
            if (room == 0) {
                loads.emplace_back();
                room = capacity;
            }
            const std::int64_t bytes = std::min(room, piece.range.end - at);
            loads.back().push_back(partOf(piece, {at, at + bytes}));
            at += bytes;
            room -= bytes;
        }
    }
    return loads;
}

/// Packs the pieces into `memory`.
std::vector<HostCopy> layOut(std::span<const Piece> pieces, std::byte* memory) {
    std::vector<HostCopy> copies;
    copies.reserve(pieces.size());
    for (const Piece& piece : pieces) {
        copies.push_back({piece.array, piece.range, memory});
        memory += piece.range.size();
    }
    return copies;
}

}  // namespace

Mover::Mover(Device& device, const HostMemory& host, TransferCounts& counts)
    : device_(&device), loan_(device.borrowStream()), stream_(loan_.get()), host_(&host), counts_(&counts) {
    renewStream();
}

Mover::Mover(Device& device, Stream& stream, const HostMemory& host, TransferCounts& counts)
    : device_(&device), stream_(&stream), host_(&host), counts_(&counts) {
    renewStream();
}

void Mover::renewStream() {
    if (stream_->queue.renewIfFailed()) stream_->failureIsZero = false;
    busy_ = !stream_->queue.isIdle();
    if (!busy_) stream_->bounceUsed = 0;
}

const cl::CommandQueue& Mover::queue() {
    busy_ = true;
    return stream_->queue.handle();
}

void Mover::pollInsteadOfSleeping() {
    polls_ = isPollingWorthwhile();
}

bool Mover::isSmall(std::span<const Piece> pieces) {
    return totalBytes(pieces) <= kLargestSmallBytes;
}

void Mover::move(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces) {
    if (pieces.empty()) return;
    count(direction, pieces);
    if (isSmall(pieces)) {
        moveThroughBounce(direction, buffer, pieces);
        return;
    }
    if (host_->zeroCopy && device_->info().sharesHostMemory) {
        moveThroughMap(direction, buffer, pieces);
        return;
    }
    std::vector<Piece> rest;
    rest.reserve(pieces.size());
    for (const Piece& piece : pieces) {
        if (!moveLocked(direction, buffer, piece)) rest.push_back(piece);
    }
    if (!isSmall(rest)) {
        moveThroughRing(direction, buffer, rest);
    } else if (!rest.empty()) {
        moveThroughBounce(direction, buffer, rest);
    }
}

void Mover::moveThroughBounce(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces) {
    std::byte* const memory = bounceMemory(static_cast<std::size_t>(totalBytes(pieces))).data();
    const std::vector<HostCopy> copies = layOut(pieces, memory);
    if (direction == Direction::Up) copyHostArrays(*host_, copies, direction);
    enqueueRuns(direction, buffer, pieces, memory);
    if (direction == Direction::Down) pendingDownloads_.insert(pendingDownloads_.end(), copies.begin(), copies.end());
}

void Mover::moveThroughMap(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces) {
    const std::int64_t first = pieces.front().deviceOffset;
    const std::int64_t bytes = pieces.back().deviceOffset + pieces.back().range.size() - first;
    auto* const mapped = static_cast<std::byte*>(
        queue().enqueueMapBuffer(buffer, CL_TRUE, direction == Direction::Up ? CL_MAP_WRITE : CL_MAP_READ,
                                 static_cast<std::size_t>(first), static_cast<std::size_t>(bytes), nullptr, track()));
    try {
        drain();
        std::vector<HostCopy> copies;
        copies.reserve(pieces.size());
        for (const Piece& piece : pieces)
            copies.push_back({piece.array, piece.range, mapped + piece.deviceOffset - first});
        copyHostArrays(*host_, copies, direction);
    } catch (...) {
        queue().enqueueUnmapMemObject(buffer, mapped);
        throw;
    }
    queue().enqueueUnmapMemObject(buffer, mapped, nullptr, track());
}

void Mover::moveThroughRing(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces) {
    const auto loads = loadsOf(pieces, BounceRing::kSlotBytes);
    const auto ring = device_->borrowRing();
    const DrainOnError drainOnError(*this);
    std::array<Queue::Mark, BounceRing::kSlots> done{};
    const auto slotOf = [&](std::size_t load) {
        return ring->memory.bytes().data() + load % BounceRing::kSlots * BounceRing::kSlotBytes;
    };
    // Each step first retires the load that last used its slot.
    for (std::size_t load = 0; load < loads.size() + BounceRing::kSlots; ++load) {
        Queue::Mark& copies = done.at(load % BounceRing::kSlots);
        if (load >= BounceRing::kSlots) {
            stream_->queue.await(copies);
            if (direction == Direction::Down) {
                copyHostArrays(*host_, layOut(loads[load - BounceRing::kSlots], slotOf(load)), direction);
            }
        }
        if (load >= loads.size()) continue;
        if (direction == Direction::Up) copyHostArrays(*host_, layOut(loads[load], slotOf(load)), direction);
        enqueueRuns(direction, buffer, loads[load], slotOf(load));
        copies = stream_->queue.mark();
        queue().flush();
    }
}

/// Returns whether the piece went straight over the bus.
bool Mover::moveLocked(Direction direction, const cl::Buffer& buffer, const Piece& piece) {
    std::byte* const address = host_->arrays[piece.array].address;
    if (address == nullptr)
        return piece.range.size() >= kSmallestLockedBytes && moveUnderHeapLock(direction, buffer, piece);
    const std::span memory(address + piece.range.begin, static_cast<std::size_t>(piece.range.size()));
    if (!device_->isPageLocked(memory)) return false;
    enqueue(direction, buffer, piece.deviceOffset, memory);
    device_->countPageLocked(piece.range.size());
    return true;
}

/// The partial pages at both ends pass through the bounce buffer, within the same wait.
bool Mover::moveUnderHeapLock(Direction direction, const cl::Buffer& buffer, const Piece& piece) {
    if (!usesHeapLocks_ || !device_->info().pageLocksPay) return false;
    if (isInRows(host_->arrays[piece.array]) || !host_->pinner->collections()) return false;
    const std::span<std::byte> spare = bounceMemory(2 * pageSize());
    drain();
    std::unique_lock quiet = device_->tryExcludeActivity();
    // A GPU copies while it computes, but a CPU device would make the copy wait.
    if (!quiet && device_->isCpu()) return false;
    const PageLockedArrays array(*device_, *host_, std::array{ArrayPart{piece.array, piece.range}}, operation(),
                                 quiet.owns_lock());
    const ByteRange inner = array.locked(0);
    if (inner.empty()) return false;
    if (quiet && !device_->isCpu()) quiet.unlock();

    const DrainOnError drainOnError(*this);
    enqueue(direction, buffer, partOf(piece, inner).deviceOffset, array.bytes(0, inner));
    const std::array edges{ByteRange{piece.range.begin, inner.begin}, ByteRange{inner.end, piece.range.end}};
    const auto copyOf = [&](std::size_t edge) { return spare.subspan(edge * pageSize(), edges.at(edge).size()); };
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (edges.at(edge).empty()) continue;
        if (direction == Direction::Up) std::ranges::copy(array.bytes(0, edges.at(edge)), copyOf(edge).begin());
        enqueue(direction, buffer, partOf(piece, edges.at(edge)).deviceOffset, copyOf(edge));
    }
    drain();
    for (std::size_t edge = 0; edge < edges.size() && direction == Direction::Down; ++edge) {
        std::ranges::copy(copyOf(edge), array.bytes(0, edges.at(edge)).begin());
    }
    device_->countPageLocked(inner.size());
    return true;
}

std::uint64_t Mover::operation() {
    if (operation_ == 0) operation_ = newOperation();
    return operation_;
}

void Mover::enqueue(Direction direction, const cl::Buffer& buffer, std::int64_t offset, std::span<std::byte> memory) {
    const auto at = static_cast<std::size_t>(offset);
    if (direction == Direction::Up) {
        queue().enqueueWriteBuffer(buffer, CL_FALSE, at, memory.size(), memory.data(), nullptr, track());
    } else {
        queue().enqueueReadBuffer(buffer, CL_FALSE, at, memory.size(), memory.data(), nullptr, track());
    }
}

/// One command for each run of pieces that are neighbours on the device.
void Mover::enqueueRuns(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces,
                        std::byte* memory) {
    for (std::size_t next = 0; next < pieces.size();) {
        const std::int64_t offset = pieces[next].deviceOffset;
        std::int64_t bytes = 0;
        while (next < pieces.size() && pieces[next].deviceOffset == offset + bytes)
            bytes += pieces[next++].range.size();
        enqueue(direction, buffer, offset, {memory, static_cast<std::size_t>(bytes)});
        memory += bytes;
    }
}

void Mover::write(const cl::Buffer& buffer, std::int64_t offset, std::span<const std::byte> bytes) {
    queue().enqueueWriteBuffer(buffer, CL_TRUE, static_cast<std::size_t>(offset), bytes.size(), bytes.data(), nullptr,
                               track());
    drain();
    count(Direction::Up, static_cast<std::int64_t>(bytes.size()));
}

void Mover::read(const cl::Buffer& buffer, std::int64_t offset, std::span<std::byte> bytes) {
    queue().enqueueReadBuffer(buffer, CL_TRUE, static_cast<std::size_t>(offset), bytes.size(), bytes.data(), nullptr,
                              track());
    drain();
    count(Direction::Down, static_cast<std::int64_t>(bytes.size()));
}

void Mover::count(Direction direction, std::span<const Piece> pieces) {
    count(direction, totalBytes(pieces));
    if (direction == Direction::Down || counts_->uploadedByArray.empty()) return;
    for (const Piece& piece : pieces) counts_->uploadedByArray[piece.array] += piece.range.size();
}

void Mover::count(Direction direction, std::int64_t bytes) {
    if (direction == Direction::Up) {
        counts_->uploadedBytes += bytes;
        device_->countUpload(bytes);
    } else {
        counts_->downloadedBytes += bytes;
        device_->countDownload(bytes);
    }
}

std::span<std::byte> Mover::bounceMemory(std::size_t bytes) {
    if (stream_->bounceUsed + bytes > Stream::kBounceBytes) finish();
    const std::span<std::byte> memory = stream_->bounce.bytes().subspan(stream_->bounceUsed, bytes);
    stream_->bounceUsed += (bytes + kBounceAlignment - 1) / kBounceAlignment * kBounceAlignment;
    return memory;
}

void Mover::drain() {
    if (!busy_) return;
    stream_->queue.finish(polls_);
    busy_ = false;
}

void Mover::finish() {
    drain();
    stream_->bounceUsed = 0;
    if (!pendingDownloads_.empty()) copyHostArrays(*host_, std::exchange(pendingDownloads_, {}), Direction::Down);
}

void Mover::abandon() noexcept {
    if (busy_) stream_->queue.abandon();
    busy_ = false;
    pendingDownloads_.clear();
}

}  // namespace bytelift
