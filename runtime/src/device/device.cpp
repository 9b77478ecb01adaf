#include "device/device.hpp"

#include <new>

#include "device/signal_guard.hpp"

namespace bytelift {

Device::Device(int index, cl::Device handle, DeviceInfo info)
    : index_(index), handle_(std::move(handle)), info_(std::move(info)) {}

const cl::Context& Device::context() {
    if (!hasContext_) {
        const std::lock_guard lock(mutex_);
        if (!hasContext_) {
            const SavedSignalHandlers handlers;
            context_ = cl::Context(handle_);
            hasContext_ = true;
        }
    }
    return context_;
}

Backlog& Device::backlogOfThread() {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t index = threads++ % kMostBacklogs;
    std::atomic<Backlog*>& backlog = backlogs_.at(index);
    if (backlog == nullptr) {
        const cl::Context& shared = context();
        const std::lock_guard lock(mutex_);
        if (backlog == nullptr) backlog = new Backlog(shared, handle_, info_);
    }
    return *backlog;
}

bool Device::drainBacklogs() {
    bool hasReleased = false;
    for (Backlog* backlog : backlogs_) hasReleased |= backlog != nullptr && backlog->tryDrain();
    return hasReleased;
}

std::unique_lock<std::shared_mutex> Device::tryExcludeActivity() {
    std::unique_lock alone(activity_, std::try_to_lock);
    for (Backlog* backlog : backlogs_) {
        if (alone && backlog != nullptr && !backlog->isIdle()) alone.unlock();
    }
    return alone;
}

void Device::addPageLocked(std::span<const std::byte> memory) {
    const std::lock_guard lock(mutex_);
    pageLockedBlocks_[memory.data()] = memory.size();
}

void Device::removePageLocked(std::span<const std::byte> memory) {
    const std::lock_guard lock(mutex_);
    pageLockedBlocks_.erase(memory.data());
}

bool Device::isPageLocked(std::span<const std::byte> memory) {
    const std::lock_guard lock(mutex_);
    auto region = pageLockedBlocks_.upper_bound(memory.data());
    if (region == pageLockedBlocks_.begin()) return false;
    --region;
    return std::less_equal<>()(memory.data() + memory.size(), region->first + region->second);
}

const DeviceInfo& deviceInfo(int device) {
    return deviceAt(device).info();
}

DeviceCounters deviceCounters(int device) {
    return deviceAt(device).counters();
}

PageLockedMemory::PageLockedMemory(int device, std::size_t bytes) : device_(device) {
    try {
        memory_ = std::make_unique<PageLockedBlock>(deviceAt(device).context(), deviceInfo(device), bytes);
    } catch (const cl::Error&) {
        throw std::bad_alloc();
    }
    deviceAt(device).addPageLocked(memory_->bytes());
}

PageLockedMemory::~PageLockedMemory() {
    deviceAt(device_).removePageLocked(memory_->bytes());
}

std::span<std::byte> PageLockedMemory::bytes() const {
    return memory_->bytes();
}

}  // namespace bytelift
