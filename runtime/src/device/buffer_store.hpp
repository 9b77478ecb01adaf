// A device's memory: counts what is in use and keeps some released buffers for the next launch.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "bytelift/runtime/devices.hpp"
#include "device/opencl.hpp"

namespace bytelift {

class BufferStore;

struct Allocation {
    Allocation(BufferStore& owner, cl::Buffer memory, std::int64_t size, std::uint64_t serial)
        : store(&owner), buffer(std::move(memory)), bytes(size), id(serial) {}
    ~Allocation();
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;

    BufferStore* store;
    cl::Buffer buffer;
    std::int64_t bytes;
    std::uint64_t id;      ///< Unlike the buffer's handle, never given to another buffer.
    bool reusable = true;  ///< Whether the store keeps the buffer afterwards.

    // For the buffers of residents.
    std::vector<std::uint64_t> layout;  ///< The residents that it was made for, in order.
    std::atomic<std::uint64_t> lastUse{0};
    std::atomic<int> leases{0};  ///< Operations that need it to stay on the device.
};

/// Keeps a buffer from being evicted.
class Lease {
public:
    Lease() = default;
    explicit Lease(std::shared_ptr<Allocation> allocation) : allocation_(std::move(allocation)) {
        ++allocation_->leases;
    }
    ~Lease() {
        if (allocation_) --allocation_->leases;
    }
    Lease(Lease&&) noexcept = default;
    Lease& operator=(Lease&& other) noexcept {
        std::swap(allocation_, other.allocation_);
        return *this;
    }

    [[nodiscard]] Allocation* get() const { return allocation_.get(); }
    [[nodiscard]] Lease again() const { return Lease(allocation_); }

private:
    std::shared_ptr<Allocation> allocation_;
};

class BufferStore {
public:
    explicit BufferStore(const DeviceInfo& info) : info_(&info) {}

    /// The size of the buffer that serves a request for `bytes`.
    [[nodiscard]] std::int64_t roundedSize(std::int64_t bytes) const;

    /// Null when the device has no room, even without the idle buffers.
    std::shared_ptr<Allocation> tryAllocate(const cl::Context& context, const cl::CommandQueue& queue,
                                            std::int64_t bytes);

    void dropIdle(std::chrono::steady_clock::duration idleFor);

    [[nodiscard]] std::int64_t allocatedBytes() const { return allocated_; }

private:
    friend struct Allocation;
    struct Idle {
        cl::Buffer buffer;
        std::int64_t bytes;
        std::uint64_t id;
        std::chrono::steady_clock::time_point since;
    };

    std::shared_ptr<Allocation> create(const cl::Context& context, const cl::CommandQueue& queue, std::int64_t bytes);
    void release(Allocation& allocation);
    void dropOldest();

    const DeviceInfo* info_;
    std::mutex mutex_;
    std::vector<Idle> idle_;  // Oldest first.
    std::int64_t idleBytes_ = 0;
    std::atomic<std::int64_t> allocated_{0};
    std::uint64_t lastId_ = 0;
};

}  // namespace bytelift
