// One OpenCL device, with everything that the process shares on it. Devices are never destroyed, because launches may
// still be running when the process exits.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "bytelift/internal/target.hpp"
#include "bytelift/runtime/devices.hpp"
#include "device/backlog.hpp"
#include "device/buffer_store.hpp"
#include "device/opencl.hpp"
#include "device/page_locked_block.hpp"
#include "device/pool.hpp"
#include "device/stream.hpp"

namespace bytelift {

/// Large transfers pass through these slots, so that the host fills one while the bus empties another.
struct BounceRing {
    static constexpr std::size_t kSlots = 3;
    static constexpr std::size_t kSlotBytes = std::size_t{4} << 20;

    BounceRing(const cl::Context& context, const DeviceInfo& info) : memory(context, info, kSlots * kSlotBytes) {}

    PageLockedBlock memory;
};

/// What a sliced launch needs beside its stream, which uploads: a queue that computes, and a stream that downloads.
struct SliceStreams {
    SliceStreams(const cl::Context& context, const cl::Device& device, const DeviceInfo& info, QueueTraits traits)
        : compute(context, device, {.isTimed = true}), down(context, device, info, traits) {}

    Queue compute;
    Stream down;
};

Target targetOf(const DeviceInfo& device);

class Device {
public:
    Device(int index, cl::Device handle, DeviceInfo info);

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] const cl::Device& handle() const { return handle_; }
    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const Target& target() const { return target_; }
    [[nodiscard]] bool isCpu() const { return info_.type == DeviceType::Cpu; }
    const cl::Context& context();
    BufferStore& store() { return store_; }

    /// The borrower must leave it with no command running.
    Pool<Stream>::Loan borrowStream() { return streams_.borrow(context(), handle_, info_, queueTraits()); }
    /// For the holder of an array's lock, who must not wait for the other streams: their holders may be waiting for it.
    Pool<Stream>::Loan borrowCopyStream() { return copyStreams_.borrow(context(), handle_, info_, queueTraits()); }
    /// The caller holds a stream, and there are as many of these, so it never waits.
    Pool<SliceStreams>::Loan borrowSliceStreams() {
        return sliceStreams_.borrow(context(), handle_, info_, queueTraits());
    }
    Pool<BounceRing>::Loan borrowRing() { return rings_.borrow(context(), info_); }

    /// Where this thread queues launches that follow no others.
    Backlog& backlogOfThread();
    /// Waits for the queued launches. Returns whether that freed any buffer.
    bool drainBacklogs();

    /// Held while a kernel is queued, or awaited.
    std::shared_lock<std::shared_mutex> shareActivity() { return std::shared_lock(activity_); }
    /// Succeeds if no kernel is running, and keeps any from starting. Whoever waits for the device with an array pinned
    /// holds it, so that the wait cannot end up behind a long kernel.
    std::unique_lock<std::shared_mutex> tryExcludeActivity();

    void addPageLocked(std::span<const std::byte> memory);
    void removePageLocked(std::span<const std::byte> memory);
    bool isPageLocked(std::span<const std::byte> memory);

    void countUpload(std::int64_t bytes) { uploaded_ += bytes; }
    void countDownload(std::int64_t bytes) { downloaded_ += bytes; }
    void countPageLocked(std::int64_t bytes) { pageLocked_ += bytes; }
    [[nodiscard]] DeviceCounters counters() const {
        return {uploaded_, downloaded_, store_.allocatedBytes(), pageLocked_};
    }

private:
    static constexpr std::size_t kMostStreams = 64;
    static constexpr std::size_t kMostRings = 4;
    static constexpr std::size_t kMostBacklogs = 32;

    [[nodiscard]] QueueTraits queueTraits() const { return {.failsAsAWhole = info_.queuesFailAsAWhole}; }

    int index_;
    cl::Device handle_;
    DeviceInfo info_;
    Target target_ = targetOf(info_);
    std::mutex mutex_;
    std::atomic<bool> hasContext_{false};
    cl::Context context_;
    BufferStore store_{info_};
    Pool<Stream> streams_{kMostStreams};
    Pool<SliceStreams> sliceStreams_{kMostStreams};
    Pool<Stream> copyStreams_{kMostStreams};
    std::array<std::atomic<Backlog*>, kMostBacklogs> backlogs_{};
    Pool<BounceRing> rings_{kMostRings};
    std::shared_mutex activity_;
    std::map<const std::byte*, std::size_t> pageLockedBlocks_;
    std::atomic<std::int64_t> uploaded_{0};
    std::atomic<std::int64_t> downloaded_{0};
    std::atomic<std::int64_t> pageLocked_{0};
};

/// Throws std::out_of_range.
Device& deviceAt(int index);

}  // namespace bytelift
