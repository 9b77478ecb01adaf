// A CPU device works on the host's own memory, as long as that does not hold up the host's collector.
#include <algorithm>

#include "bytelift/runtime/errors.hpp"
#include "launch/execution.hpp"

namespace bytelift {
namespace {

/// Below this, a copy costs no more than wrapping the host's memory does.
constexpr std::int64_t kSmallestInPlaceBytes = std::int64_t{64} << 10;
constexpr Seconds kLongestPin{0.05};
/// A pin stalls the collector, so it is only worth it when copying would add a tenth or more to the launch.
constexpr double kPinSecondsPerByte = 10 / 8e9;

double threadsOf(const Grid& grid) {
    return static_cast<double>(grid.global[0]) * static_cast<double>(grid.global[1]) *
           static_cast<double>(grid.global[2]);
}

}  // namespace

/// Decides which arrays are used where they lie. Returns a lock that is held if any of them must be pinned.
std::unique_lock<std::shared_mutex> Execution::chooseInPlace() {
    if (!device_->isCpu() || !host_->zeroCopy || totalBytes_ < kSmallestInPlaceBytes) return {};
    probe_.reset();
    std::int64_t pinnedBytes = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        slot.inPlace = false;
        if (slot.bundle.arrays.size() != 1 || slot.isResident || slot.bundle.isScratch() ||
            slot.bytes < kSmallestInPlaceBytes)
            continue;
        if (slot.bundle.arrays.front().isMapped) continue;
        const std::byte* address = slot.bundle.arrays.front().address;
        slot.inPlace = reinterpret_cast<std::uintptr_t>(address) % byteSize(kernel_->buffers[i].element) == 0;
        if (address == nullptr) pinnedBytes += slot.bytes;
    }
    if (pinnedBytes == 0) return {};
    const Seconds worthwhile(static_cast<double>(pinnedBytes) * kPinSecondsPerByte);
    workload_ = workloadOf(*kernel_, *request_, *host_);
    const auto expected = program_->expectedTime(workload_);
    if (expected && *expected <= std::min(kLongestPin, worthwhile)) {
        // The data, or a float, can make such loops longer than any workload shows.
        if (kernel_->hasOpenLoops && request_->shape.passes == 1 && Slicer::canSlice(*kernel_, false)) {
            probe_ = Slicer(*kernel_, *request_, *plan_, {}).probeAndRest();
        }
        std::unique_lock alone(device_->activity(), std::defer_lock);
        if (warmth() && alone.try_lock()) return alone;
    }
    for (Slot& slot : slots_) slot.inPlace = slot.inPlace && slot.bundle.arrays.front().address != nullptr;
    return {};
}

cl_int Execution::runGrid(Mover& mover, const Grid& grid, const PassObserver& observer) {
    std::vector<int> arrays;
    for (const Slot& slot : slots_) {
        if (slot.inPlace) arrays.push_back(slot.bundle.first);
    }
    if (arrays.empty()) return runPasses(mover, grid, observer);
    const Pins pins(*host_, arrays, true);
    const auto unwrap = [&] {
        mover.abandon();
        for (Slot& slot : slots_) slot.wrapper = cl::Buffer();
    };
    try {
        std::size_t position = 0;
        for (Slot& slot : slots_) {
            if (!slot.inPlace) continue;
            slot.wrapper = cl::Buffer(device_->context(), CL_MEM_USE_HOST_PTR | CL_MEM_READ_WRITE,
                                      static_cast<std::size_t>(slot.bytes), pins[position++]);
        }
        const cl_int status = runPasses(mover, grid, observer);
        for (std::size_t i = 0; i < slots_.size() && status == CL_SUCCESS; ++i) {
            // A driver may have worked on a copy. Mapping is what obliges it to update the host's memory.
            const ByteRange written = overlap(plan_->buffers[i].written, {0, slots_[i].bytes});
            if (!slots_[i].inPlace || written.empty()) continue;
            void* mapped = mover.queue().enqueueMapBuffer(slots_[i].wrapper, CL_FALSE, CL_MAP_READ, written.begin,
                                                          written.size(), nullptr, mover.track());
            mover.queue().enqueueUnmapMemObject(slots_[i].wrapper, mapped, nullptr, mover.track());
        }
        mover.drain();
        unwrap();
        return status;
    } catch (...) {
        unwrap();
        throw;
    }
}

/// A small slice shows whether the launch is as short as expected. If not, the rest runs on copies.
cl_int Execution::runWithProbe(Mover& mover, Activity& activity) {
    const auto& [probe, rest] = *probe_;
    const auto start = Clock::now();
    if (const cl_int status = runGrid(mover, probe, {}); status != CL_SUCCESS) return status;
    const Seconds restTime = (Clock::now() - start) * (threadsOf(rest) / threadsOf(probe));
    if (activity.alone && restTime > 2 * kLongestPin) copyPinnedArrays(mover, activity);
    if (const cl_int status = runGrid(mover, rest, {}); status != CL_SUCCESS)
        throw cl::Error(status, "clEnqueueNDRangeKernel");
    return CL_SUCCESS;
}

void Execution::copyPinnedArrays(Mover& mover, Activity& activity) {
    const auto isPinned = [](const Slot& slot) {
        return slot.inPlace && slot.bundle.arrays.front().address == nullptr;
    };
    try {
        for (Slot& slot : slots_) {
            if (isPinned(slot)) slot.lease = allocate(mover, slot.bytes);
        }
    } catch (const NoRoom&) {
        return;  // A stalled collector is better than half a launch.
    }
    activity.alone.unlock();
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        if (!isPinned(slot)) continue;
        slot.inPlace = false;
        // The probe's results go up too, since they will come down with the others.
        ByteRanges needed = plan_->buffers[i].needed;
        needed.add(plan_->buffers[i].written);
        mover.move(Direction::Up, slot.lease.get()->buffer, slot.bundle.pieces(needed));
    }
    activity.shared.lock();
}

}  // namespace bytelift
