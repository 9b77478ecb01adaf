// Copies between the host's arrays and a device's buffers, each by the fastest way that is safe for it.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "bytelift/runtime/arrays.hpp"
#include "device/device.hpp"
#include "memory/pins.hpp"

namespace bytelift {

/// Part of a host array, and where in a device buffer its first byte belongs.
struct Piece {
    int array;
    ByteRange range;
    std::int64_t deviceOffset;
};

/// One operation's use of a stream. Transfers are complete only after finish().
class Mover {
public:
    Mover(Device& device, const HostMemory& host, TransferCounts& counts);

    /// Borrows no stream, but uses `stream`, which must belong to `device`. Waiting covers its earlier commands too.
    Mover(Device& device, Stream& stream, const HostMemory& host, TransferCounts& counts);

    ~Mover() { abandon(); }
    Mover(const Mover&) = delete;
    Mover& operator=(const Mover&) = delete;

    [[nodiscard]] Device& device() const { return *device_; }
    [[nodiscard]] const HostMemory& host() const { return *host_; }
    [[nodiscard]] TransferCounts& counts() const { return *counts_; }
    [[nodiscard]] Stream& stream() const { return *stream_; }

    /// For commands of the caller's own, which finish() then waits for. Each must be given track() for its event.
    const cl::CommandQueue& queue();
    cl::Event* track() { return stream_->queue.track(); }

    /// Makes waits poll, which pays for brief work on a CPU device.
    void pollInsteadOfSleeping();

    /// Turned off by a caller that holds Device::shareActivity(), or whose arrays are too large to lock.
    void setUsesHeapLocks(bool uses) { usesHeapLocks_ = uses; }

    /// This mover's HeapLockRequest::operation.
    std::uint64_t operation();
    void continueOperation(std::uint64_t operation) { operation_ = operation; }

    /// Queues a copy of page-locked memory. It is not counted.
    void enqueue(Direction direction, const cl::Buffer& buffer, std::int64_t offset, std::span<std::byte> memory);
    void count(Direction direction, std::span<const Piece> pieces);

    /// `pieces` are in the order of their device offsets. The host's values are captured before this returns, except
    /// those of page-locked memory.
    void move(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces);

    /// Whether move() would queue these pieces without waiting for the device.
    [[nodiscard]] static bool isSmall(std::span<const Piece> pieces);

    /// Blocking copies of native memory that is not on the host's heap.
    void write(const cl::Buffer& buffer, std::int64_t offset, std::span<const std::byte> bytes);
    void read(const cl::Buffer& buffer, std::int64_t offset, std::span<std::byte> bytes);

    /// Page-locked memory that is the caller's until finish().
    std::span<std::byte> bounceMemory(std::size_t bytes);

    /// Waits for the device, with nothing pinned, and then completes small downloads.
    void finish();

    /// Only waits. Small downloads stay pending.
    void drain();

    /// Leaves the commands running, for a backlog to account for. No download may be pending.
    void detach() { busy_ = false; }

    /// Waits, ignoring errors, and forgets pending downloads.
    void abandon() noexcept;

private:
    void renewStream();
    void moveThroughBounce(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces);
    void moveThroughMap(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces);
    void moveThroughRing(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces);
    bool moveLocked(Direction direction, const cl::Buffer& buffer, const Piece& piece);
    bool moveUnderHeapLock(Direction direction, const cl::Buffer& buffer, const Piece& piece);
    void enqueueRuns(Direction direction, const cl::Buffer& buffer, std::span<const Piece> pieces, std::byte* memory);
    void count(Direction direction, std::int64_t bytes);

    Device* device_;
    Pool<Stream>::Loan loan_;
    Stream* stream_;
    const HostMemory* host_;
    TransferCounts* counts_;
    std::uint64_t operation_ = 0;
    bool busy_ = false;
    bool polls_ = false;
    bool usesHeapLocks_ = true;
    std::vector<HostCopy> pendingDownloads_;
};

/// Waits for the stream if an exception passes, before the memory that its commands use goes away.
class DrainOnError {
public:
    explicit DrainOnError(Mover& mover) : mover_(&mover) {}
    ~DrainOnError() {
        if (std::uncaught_exceptions() > exceptions_) mover_->abandon();
    }
    DrainOnError(const DrainOnError&) = delete;
    DrainOnError& operator=(const DrainOnError&) = delete;

private:
    Mover* mover_;
    int exceptions_ = std::uncaught_exceptions();
};

}  // namespace bytelift
