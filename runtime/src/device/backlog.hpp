// Launches that have been queued on one stream, and that nobody has waited for.
//
// They are numbered from 1, and end in order. An array remembers the number of the last launch that uses it. Whoever
// needs the array next either queues behind that launch, or waits for it.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "device/buffer_store.hpp"
#include "device/stream.hpp"

namespace bytelift {

class Backlog;

/// The end of one queued launch.
struct Fence {
    Backlog* backlog = nullptr;
    std::uint64_t launch = 0;
};

/// Any thread may use it. It is never destroyed.
class Backlog {
public:
    /// Holds the backlog's lock, and its stream, for one operation. It may leave commands running only after queued().
    class Access {
    public:
        /// Call with the backlog's lock held.
        explicit Access(Backlog& backlog) : backlog_(&backlog), lock_(backlog.mutex_, std::adopt_lock) {}
        ~Access() { backlog_->retireEnded(); }
        Access(const Access&) = delete;
        Access& operator=(const Access&) = delete;

        [[nodiscard]] Stream& stream() const { return backlog_->stream_; }

        /// Waits until there is room for one more launch.
        void makeRoom();

        /// Says whether the next launch will be timed. Throws cl::Error.
        void prepareTiming(bool isTimed);

        /// A temporary of this size from an earlier launch, or none. The stream's order keeps their uses apart.
        Lease reuse(std::int64_t bytes);

        /// Keeps a buffer until the next launch has ended.
        void hold(Lease lease, bool isTemporary);

        /// Counts the commands since the last call as one launch.
        Fence queued() { return {backlog_, ++backlog_->queued_}; }

    private:
        Backlog* backlog_;
        std::unique_lock<std::recursive_mutex> lock_;
    };

    Backlog(const cl::Context& context, const cl::Device& device, const DeviceInfo& info);

    [[nodiscard]] bool isOn(const DeviceInfo& device) const { return &device == device_; }

    /// Leaves `access` empty if another thread has it.
    void tryAccess(std::optional<Access>& access);

    [[nodiscard]] bool hasEnded(std::uint64_t launch) const { return ended_.load(std::memory_order_acquire) >= launch; }
    /// The caller must hold no other backlog, and no array's lock. A failure is only recorded.
    void await(std::uint64_t launch);
    /// What the driver said, if a launch that has ended may not have run.
    [[nodiscard]] std::optional<std::string> failureOf(std::uint64_t launch) const;

    /// Whether nothing is known to be running. It does not wait.
    bool isIdle();
    /// Waits for all launches unless another thread has the stream. Returns whether that freed any buffer.
    bool tryDrain();

private:
    struct Failure {
        std::uint64_t first;
        std::uint64_t last;
        std::string message;
    };

    void retireEnded() noexcept;

    const DeviceInfo* device_;
    std::recursive_mutex mutex_;
    Stream stream_;
    std::uint64_t queued_ = 0;
    std::atomic<std::uint64_t> ended_{0};
    // The host runs at most two batches ahead of the device.
    std::uint64_t earlierBatchEnd_ = 0;
    Queue::Mark earlierBatchMark_ = 0;
    int untimedLaunches_ = 0;
    std::vector<Lease> earlierLeases_;
    std::vector<Lease> leases_;
    std::vector<Lease> temporaries_;

    mutable std::mutex failuresMutex_;
    std::atomic<bool> hasFailures_{false};
    std::vector<Failure> failures_;
};

}  // namespace bytelift
