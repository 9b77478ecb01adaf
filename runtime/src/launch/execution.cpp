#include "launch/execution.hpp"

#include <algorithm>
#include <array>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "launch/passes.hpp"

namespace bytelift {
namespace {

constexpr Seconds kBriefLaunch{200e-6};
/// A program's own literal tables share constant memory with the arguments.
constexpr std::int64_t kConstantReserveBytes = 4096;

bool mayBeAboutGroupSize(cl_int status, const Plan& plan) {
    return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
           (status == CL_OUT_OF_RESOURCES && plan.chosen);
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
        slots_[i].isResident = slots_[i].bundle.isResident();
        hasResidents_ = hasResidents_ || slots_[i].isResident;
        totalBytes_ += slots_[i].bytes;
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

bool Execution::exceedsDevice() const {
    const DeviceInfo& device = device_->info();
    return totalBytes_ > device.globalBytes ||
           std::ranges::any_of(slots_, [&](const Slot& slot) { return slot.bytes > device.maxAllocationBytes; });
}

std::vector<std::int64_t> Execution::bufferBytes() const {
    std::vector<std::int64_t> bytes;
    for (const Slot& slot : slots_) bytes.push_back(slot.bytes);
    return bytes;
}

void Execution::makePlan() {
    LaunchRequest request = *request_;
    if (mustBeUntiled_) request.tiling = TilingMode::Off;
    plan_ = program_->plan(request, fitsConstantMemory(), windowBudget_ > 0 ? windowGroup_ : 0, report_);
    // A tiling may have its own group of threads, which is not the user's group of work items.
    report_.localSize = request_->groupSize == GroupSize::Given ? request_->shape.localSize : plan_->localSize;
    report_.variant = plan_->variantIndex;
}

void Execution::capture(bool isNext) {
    if (exceedsDevice()) throw NoRoom("its arrays do not fit " + device_->info().name);
    try {
        makePlan();
        const auto start = Clock::now();
        Mover mover(*device_, *host_, report_.transfers);
        if (isNext) {
            stageResidents(mover);
        } else {
            Residency residency;
            for (std::size_t i = 0; i < slots_.size(); ++i) {
                if (!slots_[i].isResident) continue;
                slots_[i].snapshot = residency.capture(mover, slots_[i].bundle, neededOf(i));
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
        if (!slots_[i].isResident) continue;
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
        runUntilAccepted(observer);
        return std::move(report_);
    } catch (const cl::Error& error) {
        const std::string message = device_->info().name + ": " + describe(error);
        if (started_) throw DeviceError(message);
        throw Refusal(message);
    } catch (const Refusal& refusal) {
        if (started_) throw DeviceError(refusal.what());
        throw;
    }
}

void Execution::runUntilAccepted(const PassObserver& observer) {
    // Tuning has moved on since the launch was queued. The same bytes serve every way to run it.
    if (plan_ && !plan_->isFinal && !kernel_->usesGroup && request_->tuning == TuningMode::On) plan_ = nullptr;
    if (exceedsDevice() && !shrinkWindows()) refuseAsTooLarge();
    while (true) {
        if (!plan_) makePlan();
        cl_int status = CL_SUCCESS;
        try {
            status = attempt(observer);
        } catch (const NoRoom&) {
            if (started_ || !shrinkWindows()) throw;
            continue;
        }
        if (status == CL_SUCCESS) return;
        if (!mayBeAboutGroupSize(status, *plan_) || !program_->recordRefusal(*plan_)) {
            throw cl::Error(status, "clEnqueueNDRangeKernel");
        }
        logInfo(device_->info().name + " refused a group of " + sizeText(plan_->localSize, request_->dimensions));
        plan_ = nullptr;
    }
}

/// Returns the status of the first kernel. After any other than CL_SUCCESS, nothing has run.
cl_int Execution::attempt(const PassObserver& observer) {
    const auto start = Clock::now();
    Mover mover(*device_, *host_, report_.transfers);
    if (device_->isCpu() && program_->lastTime() < kBriefLaunch) mover.pollInsteadOfSleeping();
    Activity activity{{}, std::shared_lock(device_->activity(), std::defer_lock)};
    if (windowBudget_ > 0) chooseWindows(mover);
    stageResidents(mover);
    if (windowBudget_ == 0) {
        activity.alone = chooseInPlace();
        chooseOverlap(mover);
    }
    stageOthers(mover);
    if (!activity.alone) activity.shared.lock();

    const auto kernelStart = Clock::now();
    try {
        cl_int status = CL_SUCCESS;
        if (slicePlan_) {
            status = runPipeline(mover, observer);
        } else if (probe_) {
            status = runWithProbe(mover, activity);
        } else {
            // The observer is the host's code, which cannot run while the host's arrays are pinned.
            status = activity.alone ? runGrid(mover, plan_->grid, {}) : runGrid(mover, plan_->grid, observer);
        }
        if (status != CL_SUCCESS) return status;
        queueSmallResults(mover);
        mover.drain();
    } catch (...) {
        mover.abandon();
        if (started_) recordWrites(false);
        throw;
    }
    const auto kernelEnd = Clock::now();
    activity = {};
    recordWrites(true);
    report_.uploadTime += kernelStart - start;
    if (!slicePlan_) report_.kernelTime = kernelEnd - kernelStart;
    recordOutcome(mover);
    collectResults(mover);
    if (report_.transfers.downloadedBytes != 0) report_.downloadTime = Clock::now() - kernelEnd;
    if (slicePlan_) shareOutCopyTime(kernelEnd - kernelStart);
    return CL_SUCCESS;
}

void Execution::stageResidents(Mover& mover) {
    if (!hasResidents_) return;
    Residency residency;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& slot = slots_[i];
        if (!slot.isResident) continue;
        const ByteRanges& needed = neededOf(i);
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
        if (slot.bytes == 0 || slot.inPlace || slot.isResident) continue;
        const std::int64_t window = slicePlan_ ? slicePlan_->windowBytes[i] : 0;
        if (slot.lease.get() == nullptr) slot.lease = allocate(mover, window == 0 ? slot.bytes : window);
        if (window != 0 && slicePlan_->overlaps) slot.secondWindow = allocate(mover, window);
        ByteRanges needed = neededOf(i);
        needed.remove(slot.streamed);
        const std::vector<Piece> pieces = slot.bundle.pieces(needed);
        mover.move(Direction::Up, slot.lease.get()->buffer, pieces);
        anyLarge = anyLarge || !Mover::isSmall(pieces);
    }
    if (packedInputs_.get() == nullptr && !request_->inputs.empty() &&
        std::ranges::count(kernel_->arguments, Argument::Kind::PackedInputs, &Argument::kind) != 0) {
        const std::span<const std::byte> bytes = std::as_bytes(request_->inputs);
        packedInputs_ = allocate(mover, static_cast<std::int64_t>(bytes.size()));
        mover.queue().enqueueWriteBuffer(packedInputs_.get()->buffer, CL_FALSE, 0, bytes.size(), bytes.data(), nullptr,
                                         mover.track());
    }
    Lane& lane = mover.lane();
    if (!lane.failureIsZero) {
        static constexpr FailureRecord kZero{};
        mover.queue().enqueueWriteBuffer(lane.failure, CL_FALSE, 0, sizeof kZero, &kZero, nullptr, mover.track());
    }
    lane.failureIsZero = !plan_->footprint.mayFail;
    if (anyLarge) mover.drain();
}

Arguments Execution::arguments(const Mover& mover) const {
    Arguments values(*code_, *request_, *plan_);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (slots_[i].inPlace) {
            values.setBuffer(i, slots_[i].wrapper);
        } else if (slots_[i].lease.get() != nullptr) {
            values.setBuffer(i, slots_[i].lease.get());
        }
    }
    if (packedInputs_.get() != nullptr) values.setPackedInputs(packedInputs_.get());
    // Each buffer adds to a GPU's launch time, and a first pass that cannot fail never touches this one.
    if (plan_->footprint.mayFail || request_->shape.passes > 1 || device_->isCpu())
        values.setFailureRecord(mover.lane());
    return values;
}

/// `grid` is the plan's, unless there is only one pass.
cl_int Execution::runPasses(Mover& mover, const Grid& grid, const PassObserver& observer) {
    Arguments values = arguments(mover);
    PassQueue queue(mover, *plan_, values);
    if (const cl_int status = queue.start(grid); status != CL_SUCCESS) return status;
    started_ = true;
    const int passes = request_->shape.passes;
    report_.completedPasses = passes <= 2 ? queue.enqueueAll(passes) : queue.proceed(passes, observer);
    return CL_SUCCESS;
}

const ByteRanges& Execution::neededOf(std::size_t buffer) const {
    static const auto* const kNothing = new ByteRanges();  // Never destroyed: launches may outlast the exit.
    const std::span<const HostArray> arrays = slots_[buffer].bundle.arrays;
    return arrays.size() == 1 && arrays.front().isOverwritten ? *kNothing : plan_->buffers[buffer].needed;
}

std::vector<Piece> Execution::resultsOf(std::size_t buffer) const {
    const Slot& slot = slots_[buffer];
    if (slot.inPlace || slot.isResident || plan_->buffers[buffer].written.empty()) return {};
    ByteRanges written(plan_->buffers[buffer].written);
    written.remove(slot.streamed);
    return slot.bundle.pieces(written);
}

/// These and the failure record are queued behind the kernel, so that one wait covers them all.
void Execution::queueSmallResults(Mover& mover) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        const std::vector<Piece> pieces = resultsOf(i);
        if (pieces.empty()) continue;
        slots_[i].hasLargeResults = !Mover::isSmall(pieces);
        if (!slots_[i].hasLargeResults) mover.move(Direction::Down, slots_[i].lease.get()->buffer, pieces);
    }
    if (!plan_->footprint.mayFail) return;
    FailureRecord& failure = failureCopy(mover.lane(), 0);
    const cl::CommandQueue& queue = mover.queue();
    queue.enqueueReadBuffer(mover.lane().failure, CL_FALSE, 0, sizeof failure, &failure, nullptr, mover.track());
}

void Execution::recordWrites(bool areSound) {
    if (!hasResidents_) return;
    Residency residency;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (!slots_[i].isResident || plan_->buffers[i].written.empty()) continue;
        if (areSound) {
            residency.recordWrite(*device_, slots_[i].bundle, plan_->buffers[i].written);
        } else {
            residency.recordLoss(slots_[i].bundle, plan_->buffers[i].written);
        }
    }
}

std::atomic<bool>& Execution::warmth() const {
    return slicePlan_ || probe_ ? plan_->warmth->sliced : plan_->warmth->whole;
}

void Execution::recordOutcome(Mover& mover) {
    const bool isCold = !warmth();
    if (isCold) warmth() = true;
    const FailureRecord& failure = failureCopy(mover.lane(), 0);
    if (plan_->footprint.mayFail && failure.sitePlusOne != 0) {
        report_.failure = failure;
        report_.completedPasses = std::max(failure.passPlusOne - 1, 0);
        return;
    }
    mover.lane().failureIsZero = true;
    const LaunchShape& shape = request_->shape;
    if (report_.completedPasses != shape.passes) return;
    const Timing timing{report_.kernelTime, static_cast<double>(itemCount(shape.globalSize)) * shape.passes, isCold};
    report_.isTuning = program_->recordTime(*plan_, timing, std::move(workload_));
}

void Execution::collectResults(Mover& mover) {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        if (slots_[i].hasLargeResults) mover.move(Direction::Down, slots_[i].lease.get()->buffer, resultsOf(i));
    }
    mover.finish();
    if (hasResidents_) fetchImplicitResidents();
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
