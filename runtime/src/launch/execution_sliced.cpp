// Launches that run in slices: to overlap their copies with the kernel, or because their arrays do not fit.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "launch/execution.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kSmallestStreamBytes = std::int64_t{1} << 20;
/// The least traffic of a slice. The staging ring fills and drains for each, so it needs more.
constexpr std::int64_t kLockedSliceBytes = std::int64_t{4} << 20;
constexpr std::int64_t kStagedSliceBytes = std::int64_t{64} << 20;
constexpr std::int64_t kMostSlices = 32;
/// A compute unit idles at the end of each slice. That matters unless the copies take much longer than the kernel.
constexpr std::int64_t kThreadsPerUnit = 4096;
constexpr std::int64_t kThreadsPerUnitWhenCopyBound = 256;
constexpr double kBusBytesPerSecond = 50e9;
/// A GPU needs a large slice to be full. On a CPU, windows only double what the host holds already.
constexpr std::int64_t kGpuWindowBytes = std::int64_t{256} << 20;
constexpr std::int64_t kCpuWindowBytes = std::int64_t{32} << 20;
constexpr int kGroupShrinkage = 16;
constexpr std::int64_t kSmallestWindowBudget = std::int64_t{64} << 10;

}  // namespace

void Execution::chooseOverlap(Mover& mover) {
    if (totalBytes_ < kLockedSliceBytes || request_->shape.passes != 1 || !device_->info().queuesShareBuffers ||
        ((device_->isCpu() || device_->info().sharesHostMemory) && host_->zeroCopy) ||
        !Slicer::canSlice(*kernel_, false)) {
        return;
    }
    std::int64_t traffic = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        const ByteRanges all(ByteRange{0, slot.isResident || slot.bundle.isScratch() ? 0 : slot.bytes});
        ByteRanges touched = neededOf(i).within(all);
        const ByteRanges written = ByteRanges(plan_->buffers[i].written).within(all);
        const std::int64_t bytes = touched.size() + written.size();
        touched.add(written);
        slot.streamed = touched.size() < kSmallestStreamBytes ? ByteRange{} : touched.hull();
        if (!slot.streamed.empty()) traffic += bytes;
    }
    slicePlan_.reset();
    if (std::int64_t most = mostSlicesFor(traffic); most > 1) {
        if (!lockStreams(mover)) most = std::min(most, traffic / kStagedSliceBytes);
        std::vector<ByteRange> streamed;
        for (const Slot& slot : slots_) streamed.push_back(slot.streamed);
        if (most > 1) slicePlan_ = Slicer(*kernel_, *request_, *plan_, {}).overlap(streamed, static_cast<int>(most));
    }
    if (slicePlan_) return;
    for (Slot& slot : slots_) slot.streamed = {};
}

int Execution::mostSlicesFor(std::int64_t traffic) {
    if (traffic < 2 * kLockedSliceBytes) return 1;
    workload_ = workloadOf(*kernel_, *request_, *host_);
    const std::optional<Seconds> expected = program_->expectedTime(workload_);
    const bool isCopyBound = expected && 2 * expected->count() < static_cast<double>(traffic) / kBusBytesPerSecond;
    const std::int64_t threads = itemCount(plan_->threads[0].threads);
    const std::int64_t fewestThreads =
        device_->info().computeUnits * (isCopyBound ? kThreadsPerUnitWhenCopyBound : kThreadsPerUnit);
    return static_cast<int>(std::min({traffic / kLockedSliceBytes, threads / fewestThreads, kMostSlices}));
}

/// If every stream has a page lock, narrows each to its locked part and returns true.
bool Execution::lockStreams(Mover& mover) {
    std::vector<ArrayPart> parts;
    for (Slot& slot : slots_) {
        slot.isLocked = false;
        if (slot.streamed.empty()) continue;
        if (slot.bundle.arrays.size() != 1) return false;
        parts.push_back({slot.bundle.first, slot.streamed});
    }
    // A CPU device would make a copy wait for a kernel, with the arrays pinned.
    if (device_->isCpu() || !host_->pinner->collections()) return false;
    const std::unique_lock quiet(device_->activity(), std::try_to_lock);
    const LockedArrays arrays(*device_, *host_, parts, mover.operation(), quiet.owns_lock());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (arrays.locked(i).empty()) return false;
    }
    std::size_t position = 0;
    for (Slot& slot : slots_) {
        slot.isLocked = !slot.streamed.empty();
        if (slot.isLocked) slot.streamed = arrays.locked(position++);
    }
    return true;
}

/// Asks for less memory than the last attempt did. Returns false if that cannot help.
bool Execution::shrinkWindows() {
    if (captured_ || !Slicer::canSlice(*kernel_, true)) return false;
    if (kernel_->arguments.size() >= KernelInterface::kMostArguments) return false;  // The windows need one more.
    if (windowBudget_ == 0) plan_ = nullptr;
    // Buffers are rounded up, and the driver needs memory too.
    windowBudget_ =
        windowBudget_ == 0 ? std::min(totalBytes_, device_->info().globalBytes / 5 * 4) : windowBudget_ / 4 * 3;
    probe_.reset();
    for (Slot& slot : slots_) {
        slot.inPlace = false;
        slot.isLocked = false;
    }
    return windowBudget_ >= kSmallestWindowBudget;
}

std::optional<SlicePlan> Execution::findWindows() const {
    const std::vector<std::int64_t> bytes = bufferBytes();
    const Slicer slicer(*kernel_, *request_, *plan_, bytes);
    const WindowLimits limits{windowBudget_, device_->info().maxAllocationBytes,
                              device_->isCpu() ? kCpuWindowBytes : kGpuWindowBytes, device_->info().queuesShareBuffers};
    // Small residents stay on the device if they can.
    for (const std::int64_t largestKept :
         {std::min(windowBudget_ / 8, device_->info().maxAllocationBytes), std::int64_t{0}}) {
        std::vector<bool> mustBeWhole;
        for (const Slot& slot : slots_)
            mustBeWhole.push_back(slot.bundle.isScratch() || (slot.isResident && slot.bytes <= largestKept));
        if (auto slices = slicer.window(mustBeWhole, limits)) return slices;
    }
    return std::nullopt;
}

void Execution::chooseWindows(Mover& mover) {
    slicePlan_ = findWindows();
    // Slices consist of whole groups. Single items in small groups can be cut finer, and along any dimension.
    while (!slicePlan_ && !kernel_->usesGroup && windowGroup_ > 1) {
        if (std::exchange(mustBeUntiled_, true)) windowGroup_ /= kGroupShrinkage;
        makePlan();
        slicePlan_ = findWindows();
    }
    if (!slicePlan_) refuseAsTooLarge();
    logDebug(fmt::format("{} runs in {} slices, since its arrays do not fit {}", code_->name, slicePlan_->stages.size(),
                         device_->info().name));

    std::vector<ByteRange> leaving(host_->arrays.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        slot.lease = {};
        slot.secondWindow = {};
        slot.streamed = {0, slicePlan_->windowBytes[i] == 0 ? 0 : slot.bytes};
        if (slot.streamed.empty() || !std::exchange(slot.isResident, false)) continue;
        slot.bundle.forEachPiece(std::array{slot.streamed}, [&](const HostArray& /*array*/, const Piece& piece) {
            leaving[piece.array] = piece.range;
        });
    }
    // From here on the host's array is the only place that holds all of such a resident.
    if (hasResidents_) Residency().moveToHost(*host_, leaving, mover.counts());
}

void Execution::refuseAsTooLarge() const {
    const auto largest = std::ranges::max_element(slots_, {}, &Slot::bytes);
    const DeviceInfo& device = device_->info();
    throw Refusal(
        fmt::format("its arrays take {} bytes, {} of them in {}, and do not fit {}, which has {} bytes and allows {} "
                    "in one buffer. "
                    "It could run in slices if neighbouring work items used only nearby elements, at indices that do "
                    "not come from data",
                    totalBytes_, largest->bytes, kernel_->buffers[largest - slots_.begin()].name, device.name,
                    device.globalBytes, device.maxAllocationBytes));
}

cl_int Execution::runPipeline(Mover& mover, const PassObserver& observer) {
    std::vector<Stream> streams;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Slot& slot = slots_[i];
        if (slot.streamed.empty()) continue;
        streams.push_back({i, slot.bundle, {slot.lease.get()}, slot.isLocked ? slot.streamed : ByteRange{}});
        if (slot.secondWindow.get() != nullptr) streams.back().memory.push_back(slot.secondWindow.get());
    }
    mover.drain();
    Arguments values = arguments(mover);
    Pipeline pipeline(mover, *plan_, *slicePlan_, std::move(streams), values, started_);
    for (int pass = 0; pass < request_->shape.passes && !pipeline.hasFailed(); ++pass) {
        if (pass > 0 && observer && !observer(pass)) break;
        if (!pipeline.run(pass)) return pipeline.refusal();
        report_.completedPasses = pass + 1;
    }
    report_.kernelTime = pipeline.kernelTime();
    return CL_SUCCESS;
}

/// What the pipeline took beyond its kernels is the copies' doing.
void Execution::shareOutCopyTime(Clock::duration whole) {
    report_.kernelTime = std::min<std::chrono::nanoseconds>(report_.kernelTime, whole);
    const std::chrono::nanoseconds copying = whole - report_.kernelTime;
    const auto up = static_cast<double>(report_.transfers.uploadedBytes);
    const auto down = static_cast<double>(report_.transfers.downloadedBytes);
    const auto uploading =
        std::chrono::duration_cast<std::chrono::nanoseconds>(copying * (up / std::max(up + down, 1.0)));
    report_.uploadTime += uploading;
    report_.downloadTime += copying - uploading;
}

}  // namespace bytelift
