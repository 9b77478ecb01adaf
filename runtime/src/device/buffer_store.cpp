#include "device/buffer_store.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "platform/pages.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kFinestStep = 256;
constexpr std::int64_t kCoarsestStep = std::int64_t{2} << 20;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kMostIdleBuffers = 64;
constexpr std::int64_t kMostIdleHostBytes = std::int64_t{512} << 20;

bool isShortage(const cl::Error& error) {
    return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_RESOURCES ||
           error.err() == CL_OUT_OF_HOST_MEMORY;
}

/// A CPU device's buffer is ordinary memory, and faulting it in by small pages takes longer than filling it does.
void askForHugePages(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t bytes) {
    if constexpr (!platform::kHasHugePages) return;
    void* const mapped = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes);
    void* first = mapped;
    if (std::align(kHugePageBytes, kHugePageBytes, first, bytes) != nullptr)
        platform::adviseHugePages({static_cast<std::byte*>(first), bytes / kHugePageBytes * kHugePageBytes});
    queue.enqueueUnmapMemObject(buffer, mapped);
}

}  // namespace

Allocation::~Allocation() {
    store->release(*this);
}

std::int64_t BufferStore::roundedSize(std::int64_t bytes) const {
    const auto magnitude = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
    const std::int64_t step = std::clamp(magnitude / 8, kFinestStep, kCoarsestStep);
    return std::max(bytes, std::min((bytes + step - 1) / step * step, info_->maxAllocationBytes));
}

std::shared_ptr<Allocation> BufferStore::tryAllocate(const cl::Context& context, const cl::CommandQueue& queue,
                                                     std::int64_t bytes) {
    const std::int64_t size = roundedSize(bytes);
    const std::lock_guard lock(mutex_);
    for (auto idle = idle_.end(); idle != idle_.begin();) {
        if ((--idle)->bytes != size) continue;
        auto allocation = std::make_shared<Allocation>(*this, std::move(idle->buffer), size, idle->id);
        idleBytes_ -= size;
        idle_.erase(idle);
        return allocation;
    }
    while (true) {
        if (allocated_ + size <= info_->globalBytes) {
            if (auto allocation = create(context, queue, size)) return allocation;
        }
        if (idle_.empty()) return nullptr;
        dropOldest();
    }
}

std::shared_ptr<Allocation> BufferStore::create(const cl::Context& context, const cl::CommandQueue& queue,
                                                std::int64_t bytes) {
    try {
        cl::Buffer buffer(context, CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes));
        // Drivers allocate on first use. This brings a shortage to light while something can still be evicted.
        if (!info_->sharesHostMemory) queue.enqueueMigrateMemObjects({buffer}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
        if (const auto size = static_cast<std::size_t>(bytes);
            info_->type == DeviceType::Cpu && size >= 2 * kHugePageBytes)
            askForHugePages(queue, buffer, size);
        auto allocation = std::make_shared<Allocation>(*this, std::move(buffer), bytes, ++lastId_);
        allocated_ += bytes;
        return allocation;
    } catch (const cl::Error& error) {
        if (!isShortage(error)) throw;
        return nullptr;
    }
}

void BufferStore::release(Allocation& allocation) {
    const std::int64_t mostIdle =
        info_->sharesHostMemory ? std::min(kMostIdleHostBytes, info_->globalBytes / 4) : info_->globalBytes / 4;
    if (!allocation.reusable || allocation.bytes > mostIdle) {
        allocated_ -= allocation.bytes;
        return;
    }
    const std::lock_guard lock(mutex_);
    idle_.push_back({std::move(allocation.buffer), allocation.bytes, allocation.id, std::chrono::steady_clock::now()});
    idleBytes_ += allocation.bytes;
    while (idleBytes_ > mostIdle || idle_.size() > kMostIdleBuffers) dropOldest();
}

void BufferStore::dropIdle(std::chrono::steady_clock::duration idleFor) {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    while (!idle_.empty() && now - idle_.front().since >= idleFor) dropOldest();
}

void BufferStore::dropOldest() {
    idleBytes_ -= idle_.front().bytes;
    allocated_ -= idle_.front().bytes;
    idle_.erase(idle_.begin());
}

}  // namespace bytelift
