#include "launch/execution.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "launch/passes.hpp"

namespace bytelift {
namespace {

using Clock = std::chrono::steady_clock;

/// Below this, a copy costs no more than wrapping the host's memory does.
constexpr std::int64_t kSmallestInPlaceBytes = std::int64_t{64} << 10;
constexpr std::chrono::duration<double> kLongestPin{0.05};
/// A pin stalls the collector, so it is only worth it when copying would add a tenth or more to the launch.
constexpr double kPinSecondsPerByte = 10 / 8e9;
/// A program's own literal tables share constant memory with the arguments.
constexpr std::int64_t kConstantReserveBytes = 4096;

bool mayBeAboutGroupSize(cl_int status, const Plan& plan) {
    return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
           (status == CL_OUT_OF_RESOURCES && plan.chosen);
}

ArgumentValue argumentFor(const Lease& lease) {
    const Allocation* allocation = lease.get();
    if (allocation == nullptr) return {ArgumentValue::Kind::Buffer};
    return {ArgumentValue::Kind::Buffer, static_cast<std::int64_t>(allocation->id), allocation->buffer()};
}

}  // namespace

Execution::Execution(Kernel& kernel, const LaunchRequest& request, const HostMemory& host)
    : code_(&kernel.code()),
      kernel_(kernel.code().interface.get()),
      request_(&request),
      host_(&host),
      device_(&deviceAt(request.device)),
      program_(&kernel.on(request.device)),
      slots_(kernel_->buffers.size()) {
    if (request.arrayCounts.size() != slots_.size() || request.inputs.size() != kernel_->inputs.size()) {
        throw std::invalid_argument("the launch's values do not match the kernel's interface");
    }
    if (request.countsByArray) report_.transfers.uploadedByArray.resize(host.arrays.size());
    std::size_t first = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const auto count = static_cast<std::size_t>(request.arrayCounts[i]);
        slots_[i].bundle = {static_cast<int>(first), host.arrays.subspan(first, count)};
        slots_[i].bytes = slots_[i].bundle.bytes();
        if (slots_[i].bytes == 0) slots_[i].bundle.arrays = {};
        hasResidents_ = hasResidents_ || slots_[i].bundle.isResident();
        first += count;
    }
}

bool Execution::fitsConstantMemory() const {
    std::int64_t bytes = kConstantReserveBytes;
    int count = 1;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (kernel_->buffers[i].space != Buffer::Space::Constant) continue;
        bytes += device_->store().roundedSize(slots_[i].bytes);
        ++count;
    }
    // Without such buffers the answer changes no source text, and "no" is what a build without a launch says.
    return count > 1 && bytes <= device_->info().constantBytes && count <= device_->info().maxConstantArguments;
}

void Execution::makePlan() {
    plan_ = program_->plan(*request_, fitsConstantMemory(), report_);
    report_.localSize = plan_->localSize;
    report_.variant = plan_->variantIndex;
}

void Execution::capture(bool isNext) {
    try {
        makePlan();
        const auto start = Clock::now();
        Mover mover(*device_, *host_, report_.transfers);
        if (isNext) {
            stageResidents(mover);
        } else {
            Residency residency;
            for (std::size_t i = 0; i < slots_.size(); ++i) {
                if (!slots_[i].bundle.isResident()) continue;
                slots_[i].snapshot = residency.capture(mover, slots_[i].bundle, plan_->buffers[i].needed);
            }
        }
        report_.uploadTime += Clock::now() - start;
    } catch (const cl::Error& error) {
        throw Refusal(device_->info().name + ": " + describe(error));
    }
    captured_ = true;
    capturedPlan_ = plan_;
}

void Execution::announceWrites(int change) {
    const Residency residency;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (!slots_[i].bundle.isResident()) continue;
        slots_[i].bundle.forEachPiece(std::array{capturedPlan_->buffers[i].written},
                                      [&](const HostArray& array, const Piece& piece) {
                                          std::map<ByteRange, int>& queued = array.resident->queuedWrites;
                                          if ((queued[piece.range] += change) == 0) queued.erase(piece.range);
                                          // Later launches counted on this range being brought up to date.
                                          if (change < 0 && !started_ && array.sync == Sync::Implicit)
                                              array.resident->discardClean(piece.range);
                                      });
    }
}

LaunchReport Execution::run(const PassObserver& observer) {
    try {
        while (true) {
            if (!plan_) makePlan();
            const cl_int status = attempt(observer);
            if (status == CL_SUCCESS) return report_;
            if (!mayBeAboutGroupSize(status, *plan_) || !program_->recordRefusal(*plan_)) {
                throw cl::Error(status, "clEnqueueNDRangeKernel");
            }
            logInfo(device_->info().name + " refused a group of " + sizeText(plan_->localSize, request_->dimensions));
            plan_ = nullptr;
        }
    } catch (const cl::Error& error) {
        const std::string message = device_->info().name + ": " + describe(error);
        if (started_) throw DeviceError(message);
        throw Refusal(message);
    }
}

/// Returns the status of the first pass. After any other than CL_SUCCESS, nothing has run.
cl_int Execution::attempt(const PassObserver& observer) {
    const auto start = Clock::now();
    Mover mover(*device_, *host_, report_.transfers);
    stageResidents(mover);
    std::unique_lock alone = chooseInPlace();
    stageOthers(mover);
    std::shared_lock running(device_->activity(), std::defer_lock);
    if (!alone) running.lock();

    kernelStart_ = Clock::now();
    report_.uploadTime += kernelStart_ - start;
    const bool anyInPlace = std::ranges::any_of(slots_, &Slot::inPlace);
    // The observer is the host's code, which cannot run while the host's arrays are pinned.
    cl_int status = CL_SUCCESS;
    try {
        status = anyInPlace ? runInPlace(mover, alone ? PassObserver() : observer) : runPasses(mover, observer);
    } catch (...) {
        if (started_) recordWrites();
        throw;
    }
    if (status != CL_SUCCESS) return status;
    if (alone) alone.unlock();
    recordWrites();
    collectResults(mover, running);
    return CL_SUCCESS;
}

void Execution::stageResidents(Mover& mover) {
    if (!hasResidents_) return;
    Residency residency;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        if (!slot.bundle.isResident()) continue;
        const ByteRanges& needed = plan_->buffers[i].needed;
        slot.lease = residency.findReady(*device_, slot.bundle, needed);
        if (slot.lease.get() != nullptr) continue;
        if (!expired_) residency.expireFirstUses(slot.bundle);
        if (!captured_) residency.expireImplicit(slot.bundle, needed);
        slot.lease = residency.place(mover, slot.bundle);
        residency.apply(mover, slot.snapshot);
        slot.snapshot = {};
        residency.supply(mover, slot.bundle, needed);
    }
    expired_ = true;
}

/// Decides which arrays a CPU device uses where they lie. Returns a lock that is held if any of them must be pinned.
std::unique_lock<std::shared_mutex> Execution::chooseInPlace() {
    if (!device_->isCpu() || !host_->zeroCopy) return {};
    std::int64_t pinnedBytes = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        slot.inPlace = false;
        if (slot.bundle.arrays.size() != 1 || slot.bundle.isResident() || slot.bundle.isScratch() ||
            slot.bytes < kSmallestInPlaceBytes || slot.bytes > device_->info().maxAllocationBytes) {
            continue;
        }
        const std::byte* address = slot.bundle.arrays.front().address;
        slot.inPlace = reinterpret_cast<std::uintptr_t>(address) % byteSize(kernel_->buffers[i].element) == 0;
        if (address == nullptr) pinnedBytes += slot.bytes;
    }
    if (pinnedBytes == 0) return {};
    const std::chrono::duration<double> worthwhile(static_cast<double>(pinnedBytes) * kPinSecondsPerByte);
    workload_ = workloadOf(*kernel_, *request_, *host_);
    const auto expected = program_->expectedTime(workload_);
    if (expected && *expected <= std::min(kLongestPin, worthwhile)) {
        if (std::unique_lock alone(device_->activity(), std::try_to_lock); alone) return alone;
    }
    for (Slot& slot : slots_) slot.inPlace = slot.inPlace && slot.bundle.arrays.front().address != nullptr;
    return {};
}

Lease Execution::allocate(Mover& mover, std::int64_t bytes) {
    std::shared_ptr<Allocation> allocation;
    if (bytes <= device_->info().maxAllocationBytes) {
        allocation = device_->store().tryAllocate(device_->context(), mover.queue(), bytes);
    }
    return Lease(allocation ? std::move(allocation) : Residency().allocate(mover, bytes));
}

void Execution::stageOthers(Mover& mover) {
    bool anyLarge = false;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        if (slot.bytes == 0 || slot.inPlace || slot.bundle.isResident()) continue;
        if (slot.lease.get() == nullptr) slot.lease = allocate(mover, slot.bytes);
        const std::vector<Piece> pieces = slot.bundle.pieces(plan_->buffers[i].needed);
        mover.move(Direction::Up, slot.lease.get()->buffer, pieces);
        anyLarge = anyLarge || !Mover::isSmall(pieces);
    }
    if (packedInputs_.get() == nullptr && !request_->inputs.empty() &&
        std::ranges::count(kernel_->arguments, Argument::Kind::PackedInputs, &Argument::kind) != 0) {
        const std::span<const std::byte> bytes = std::as_bytes(request_->inputs);
        packedInputs_ = allocate(mover, static_cast<std::int64_t>(bytes.size()));
        mover.queue().enqueueWriteBuffer(packedInputs_.get()->buffer, CL_FALSE, 0, bytes.size(), bytes.data());
    }
    Lane& lane = mover.lane();
    if (!lane.failureIsZero) {
        static constexpr FailureRecord kZero{};
        mover.queue().enqueueWriteBuffer(lane.failure, CL_TRUE, 0, sizeof kZero, &kZero);
    }
    lane.failureIsZero = !plan_->mayFail;
    if (anyLarge) mover.drain();
}

std::vector<ArgumentValue> Execution::arguments(const Mover& mover) const {
    using Kind = ArgumentValue::Kind;
    const auto valueOf = [&](const Argument& argument) -> ArgumentValue {
        const auto index = static_cast<std::size_t>(argument.index);
        switch (argument.kind) {
        case Argument::Kind::Input:
            return scalar(request_->inputs[index],
                          std::max(byteSize(kernel_->inputs[index].type), code_->narrowScalars ? 1 : 4));
        case Argument::Kind::PackedInputs: return argumentFor(packedInputs_);
        case Argument::Kind::GlobalSize: return scalar(request_->shape.globalSize.at(index));
        case Argument::Kind::Pass: return scalar(0);
        case Argument::Kind::Failure:
            // Each buffer adds to a GPU's launch time, and a first pass that cannot fail never touches this one.
            if (!plan_->mayFail && request_->shape.passes == 1 && !device_->isCpu()) return {Kind::Buffer};
            return {Kind::Buffer, -1, mover.lane().failure()};  // Lanes are never freed.
        default: break;
        }
        if (kernel_->buffers[index].space == Buffer::Space::Local)
            return {Kind::Local, plan_->buffers[index].localBytes};
        const Slot& slot = slots_[index];
        return slot.inPlace ? ArgumentValue{Kind::Buffer, 0, slot.wrapper()} : argumentFor(slot.lease);
    };
    std::vector<ArgumentValue> values(kernel_->arguments.size());
    std::ranges::transform(kernel_->arguments, values.begin(), valueOf);
    return values;
}

cl_int Execution::runPasses(Mover& mover, const PassObserver& observer) {
    PassQueue passes(mover, *kernel_, *plan_, arguments(mover));
    if (const cl_int status = passes.start(); status != CL_SUCCESS) return status;
    started_ = true;
    report_.completedPasses = request_->shape.passes == 1 ? 1 : passes.proceed(request_->shape.passes, observer);
    return CL_SUCCESS;
}

cl_int Execution::runInPlace(Mover& mover, const PassObserver& observer) {
    std::vector<int> arrays;
    for (const Slot& slot : slots_) {
        if (slot.inPlace) arrays.push_back(slot.bundle.first);
    }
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
        const cl_int status = runPasses(mover, observer);
        for (std::size_t i = 0; i < slots_.size() && status == CL_SUCCESS; ++i) {
            // A driver may have worked on a copy. Mapping is what obliges it to update the host's memory.
            const ByteRange written = overlap(plan_->buffers[i].written, {0, slots_[i].bytes});
            if (!slots_[i].inPlace || written.empty()) continue;
            void* mapped =
                mover.queue().enqueueMapBuffer(slots_[i].wrapper, CL_FALSE, CL_MAP_READ, written.begin, written.size());
            mover.queue().enqueueUnmapMemObject(slots_[i].wrapper, mapped);
        }
        mover.drain();
        unwrap();
        return status;
    } catch (...) {
        unwrap();
        throw;
    }
}

void Execution::recordWrites() {
    if (!hasResidents_) return;
    Residency residency;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (slots_[i].bundle.isResident()) residency.recordWrite(*device_, slots_[i].bundle, plan_->buffers[i].written);
    }
}

/// Small results and the failure record are queued behind the kernel, so that one wait covers them all.
void Execution::collectResults(Mover& mover, std::shared_lock<std::shared_mutex>& running) {
    std::vector<std::pair<const Slot*, std::vector<Piece>>> large;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const Slot& slot = slots_[i];
        if (slot.inPlace || slot.bundle.isResident() || plan_->buffers[i].written.empty()) continue;
        std::vector<Piece> pieces = slot.bundle.pieces(std::array{plan_->buffers[i].written});
        if (!Mover::isSmall(pieces)) {
            large.emplace_back(&slot, std::move(pieces));
        } else if (!pieces.empty()) {
            mover.move(Direction::Down, slot.lease.get()->buffer, pieces);
        }
    }
    FailureRecord& failure = failureCopy(mover.lane(), 0);
    if (plan_->mayFail) mover.queue().enqueueReadBuffer(mover.lane().failure, CL_FALSE, 0, sizeof failure, &failure);
    mover.drain();
    if (running) running.unlock();
    const auto kernelEnd = Clock::now();
    report_.kernelTime = kernelEnd - kernelStart_;

    if (plan_->mayFail && failure.sitePlusOne != 0) {
        report_.failure = failure;
        report_.completedPasses = std::max(failure.passPlusOne - 1, 0);
    } else {
        mover.lane().failureIsZero = true;
        if (report_.completedPasses == request_->shape.passes) {
            program_->recordTime(*plan_, std::move(workload_), report_.kernelTime);
        }
    }
    for (const auto& [slot, pieces] : large) mover.move(Direction::Down, slot->lease.get()->buffer, pieces);
    mover.finish();
    fetchImplicitResidents();
    if (report_.transfers.downloadedBytes != 0) report_.downloadTime = Clock::now() - kernelEnd;
}

void Execution::fetchImplicitResidents() {
    std::vector<ByteRange> ranges;
    for (std::size_t i = 0; i < host_->arrays.size(); ++i) {
        const HostArray& array = host_->arrays[i];
        if (array.resident == nullptr || array.sync != Sync::Implicit) continue;
        ranges.resize(host_->arrays.size());
        ranges[i] = {0, array.bytes};
    }
    if (!ranges.empty()) Residency().fetch(*host_, ranges, report_.transfers);
}

}  // namespace bytelift
