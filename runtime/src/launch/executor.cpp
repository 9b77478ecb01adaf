#include "launch/executor.hpp"

#include <algorithm>
#include <array>

#include "bytelift/runtime/errors.hpp"
#include "launch/in_place.hpp"
#include "launch/slice_pipeline.hpp"
#include "memory/eviction.hpp"

namespace bytelift {
namespace {

using End = Outcome::End;

/// Counts the pipeline's time beyond its kernels as copies, split by the bytes that went each way.
void shareOutCopyTime(LaunchReport& report, std::chrono::nanoseconds whole) {
    report.kernelTime = std::min(report.kernelTime, whole);
    const std::chrono::nanoseconds copying = whole - report.kernelTime;
    const auto up = static_cast<double>(report.transfers.uploadedBytes);
    const auto down = static_cast<double>(report.transfers.downloadedBytes);
    const auto uploading =
        std::chrono::duration_cast<std::chrono::nanoseconds>(copying * (up / std::max(up + down, 1.0)));
    report.uploadTime += uploading;
    report.downloadTime += copying - uploading;
}

/// Fetches the results of the bundle's implicit arrays, or of all.
void fetch(Residency& locked, const Bundle& bundle, Mover& mover, bool takesAll) {
    std::vector<ByteRange> ranges;
    for (const HostArray& array : bundle.arrays)
        ranges.push_back({0, takesAll || array.sync == Sync::Implicit ? array.bytes : 0});
    locked.fetch(mover.host(), ranges, mover.counts());
    if (takesAll) locked.discard(ranges);
}

}  // namespace

Executor::Executor(const KernelCode& code, const Operands& operands, const Configuration& config,
                   const LaunchPlan& plan, Mover& mover, Backlog::Access* backlog, KernelTimer* timer,
                   LaunchReport& report)
    : code_(&code),
      operands_(&operands),
      config_(&config),
      plan_(&plan),
      mover_(&mover),
      backlog_(backlog),
      timer_(timer),
      report_(&report),
      memory_(plan.placements.size()) {}

Outcome Executor::run(const Observer& observer, Capture* capture) {
    const auto start = Clock::now();
    Device& device = mover_->device();
    placeResidents(capture);
    std::unique_lock alone = plan_->pins ? device.tryExcludeActivity() : std::unique_lock<std::shared_mutex>();
    if (plan_->pins && !alone) return {End::Busy};
    placeTemporaries();
    std::shared_lock shared = alone ? std::shared_lock<std::shared_mutex>() : device.shareActivity();

    const auto kernelStart = Clock::now();
    std::vector<ByteRanges> partial;
    const Outcome outcome = guarded([&] {
        const Outcome ran = plan_->isPipelined ? runPipeline(observer)
                            : plan_->pacing    ? runPaced(observer)
                                               : runWhole(observer);
        if (ran.end == End::Rejected) return ran;
        partial = partialResults(ran);
        queueSmallDownloads(partial);
        mover_->drain();
        return ran;
    });
    if (outcome.end == End::Rejected) return outcome;
    const auto kernelEnd = Clock::now();
    alone = {};
    shared = {};
    recordWrites(partial);
    const FailureRecord& failure = failureCopy(mover_->stream(), 0);
    if (config_->footprint.mayFail && failure.sitePlusOne != 0) {
        report_->failure = failure;
        report_->completedPasses = std::max(failure.passPlusOne - 1, 0);
    } else {
        mover_->stream().failureIsZero = true;
    }
    report_->uploadTime += kernelStart - start;
    if (!plan_->isPipelined) report_->kernelTime += kernelEnd - kernelStart;
    finishDownloads(partial);
    if (report_->transfers.downloadedBytes != 0) report_->downloadTime += Clock::now() - kernelEnd;
    if (plan_->isPipelined) shareOutCopyTime(*report_, kernelEnd - kernelStart);
    return outcome;
}

Outcome Executor::enqueue() {
    const bool isTimed = operands_->request->timeWanted != TimeWanted::No;
    const auto start = isTimed ? Clock::now() : Clock::time_point();
    placeResidents(nullptr);
    placeTemporaries();
    if (isTimed && report_->transfers.uploadedBytes != 0) report_->uploadTime += Clock::now() - start;
    const Outcome outcome = guarded([&]() -> Outcome {
        const std::shared_lock shared = mover_->device().shareActivity();
        Arguments values = arguments();
        PassQueue queue(*mover_, *config_, values, timer_, hasStarted_);
        for (int pass = 0; pass < operands_->request->shape.passes; ++pass) {
            for (const Step& step : plan_->steps) {
                if (const cl_int status = queue.enqueue(pass, step.ndRange); status != CL_SUCCESS)
                    return {End::Rejected, status};
            }
        }
        mover_->stream().queue.submit();
        return {};
    });
    if (outcome.end == End::Rejected) return outcome;
    mover_->detach();
    const Fence fence = backlog_->queued();
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const bool isResident = plan_->placements[i].place == Place::Resident;
        if (isResident) {
            Residency locked(operands_->bundles[i]);
            locked.recordWrite(mover_->device(), config_->buffers[i].written);
            locked.recordFence(fence, config_->buffers[i].written);
        }
        if (memory_[i].buffer.get() != nullptr) backlog_->hold(std::move(memory_[i].buffer), !isResident);
    }
    if (packedInputs_.get() != nullptr) backlog_->hold(std::move(packedInputs_), true);
    report_->completedPasses = operands_->request->shape.passes;
    report_->isQueued = true;
    return {.fence = fence};
}

/// If the work fails, waits for what still runs, and marks what the kernels may have written as lost.
template <typename Work>
Outcome Executor::guarded(const Work& work) {
    try {
        const Outcome outcome = work();
        if (outcome.end == End::Rejected) mover_->abandon();
        return outcome;
    } catch (...) {
        mover_->abandon();
        const cl::Error* failure = mover_->stream().queue.failure();
        for (std::size_t i = 0; i < memory_.size() && hasStarted_; ++i) {
            if (plan_->placements[i].place != Place::Resident) continue;
            Residency(operands_->bundles[i])
                .recordLoss(config_->buffers[i].written, failure == nullptr ? "in " + code_->name : describe(*failure));
        }
        throw;
    }
}

void Executor::placeResidents(Capture* capture) {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const Bundle& bundle = operands_->bundles[i];
        if (plan_->placements[i].place != Place::Windows || !bundle.isResident()) continue;
        // From here on the host's array is the only place that holds all of it.
        Residency locked(bundle);
        fetch(locked, bundle, *mover_, true);
    }
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const Placement& placement = plan_->placements[i];
        if (placement.place != Place::Resident) continue;
        Residency locked(operands_->bundles[i]);
        memory_[i].buffer = locked.findReady(mover_->device(), placement.upload);
        if (memory_[i].buffer.get() != nullptr) continue;
        if (capture == nullptr || capture->leases[i].get() == nullptr) locked.expireFirstUses();
        if (capture == nullptr) locked.expireImplicit(placement.upload);
        memory_[i].buffer = locked.place(*mover_);
        if (capture != nullptr) locked.apply(*mover_, std::exchange(capture->inputs[i], {}));
        locked.supply(*mover_, placement.upload);
    }
}

Lease Executor::allocate(std::int64_t bytes) {
    Lease spare = backlog_ == nullptr ? Lease() : backlog_->reuse(mover_->device().store().roundedSize(bytes));
    return spare.get() != nullptr ? std::move(spare) : Lease(allocateEvicting(*mover_, bytes));
}

void Executor::placeTemporaries() {
    // Buffers that are being written must outlast an exception.
    const DrainOnError drainOnError(*mover_);
    bool anyLarge = false;
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const Placement& placement = plan_->placements[i];
        if (placement.place != Place::Temporary && placement.place != Place::Windows) continue;
        memory_[i].buffer = allocate(placement.bytes);
        if (placement.place == Place::Windows && plan_->overlaps) memory_[i].secondWindow = allocate(placement.bytes);
        const std::vector<Piece> pieces = operands_->bundles[i].pieces(placement.upload);
        mover_->move(Direction::Up, memory_[i].buffer.get()->buffer, pieces);
        anyLarge = anyLarge || !Mover::isSmall(pieces);
    }
    const std::span<const std::byte> inputs = std::as_bytes(operands_->request->inputs);
    if (!inputs.empty() &&
        std::ranges::count(operands_->kernel->arguments, Argument::Kind::PackedInputs, &Argument::kind) != 0) {
        packedInputs_ = allocate(std::ssize(inputs));
        const std::span<std::byte> copy = mover_->bounceMemory(inputs.size());
        std::ranges::copy(inputs, copy.begin());
        mover_->enqueue(Direction::Up, packedInputs_.get()->buffer, 0, copy);
    }
    Stream& stream = mover_->stream();
    if (!stream.failureIsZero) {
        static constexpr FailureRecord kZero{};
        mover_->queue().enqueueWriteBuffer(stream.failure, CL_FALSE, 0, sizeof kZero, &kZero, nullptr, mover_->track());
    }
    stream.failureIsZero = !config_->footprint.mayFail;
    if (anyLarge) mover_->drain();
}

Arguments Executor::arguments() const {
    Arguments values(*code_, *operands_->request, *config_);
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        if (memory_[i].buffer.get() != nullptr) values.setBuffer(i, memory_[i].buffer.get());
    }
    if (packedInputs_.get() != nullptr) values.setPackedInputs(packedInputs_.get());
    // Each buffer adds to a GPU's launch time, and a first pass that cannot fail never touches this one.
    if (config_->footprint.mayFail || operands_->request->shape.passes > 1 || mover_->device().isCpu())
        values.setFailureRecord(mover_->stream());
    return values;
}

Outcome Executor::runWhole(const Observer& observer) {
    Arguments values = arguments();
    InPlaceArrays inPlace(*mover_, *operands_, *plan_, values);
    PassQueue queue(*mover_, *config_, values, timer_, hasStarted_);
    if (const cl_int status = queue.enqueue(0, config_->ndRange); status != CL_SUCCESS) return {End::Rejected, status};
    const int passes = operands_->request->shape.passes;
    if (passes == 2) queue.enqueue(1, config_->ndRange);
    // The observer is the host's code, which cannot run while the host's arrays are pinned.
    report_->completedPasses = passes <= 2 ? passes : queue.proceed(passes, plan_->pins ? Observer{} : observer);
    inPlace.finish(*config_);
    return {};
}

Outcome Executor::runPaced(const Observer& observer) {
    const std::span steps(plan_->steps);
    Arguments values = arguments();
    PassQueue queue(*mover_, *config_, values, nullptr, hasStarted_);
    FailureRecord& failure = failureCopy(mover_->stream(), 1);
    std::size_t size = plan_->pacing->firstSteps;
    for (int pass = 0; pass < operands_->request->shape.passes; ++pass) {
        if (pass > 0 && observer.onPasses && !observer.onPasses(pass)) break;
        for (std::size_t done = 0; done < steps.size();) {
            if (done > 0 && observer.mustStop && observer.mustStop()) return {End::Stopped, CL_SUCCESS, done};
            const std::span cut = steps.subspan(done, std::min(size, steps.size() - done));
            const auto began = Clock::now();
            {
                InPlaceArrays inPlace(*mover_, *operands_, *plan_, values);
                if (const cl_int status = queue.enqueue(pass, joinRanges(cut)); status != CL_SUCCESS)
                    return {End::Rejected, status};
                queue.readFailure(failure);
                inPlace.finish(*config_);
            }
            mover_->drain();
            if (failure.sitePlusOne != 0) return {};
            const std::chrono::duration<double> time = Clock::now() - began;
            done += cut.size();
            if (plan_->pacing->yieldsIfSlow && time * (steps.size() - done) / cut.size() > 2 * kLongestPin)
                return {End::TooSlow, CL_SUCCESS, done};
            if (cut.size() == size) size = nextCut(*plan_->pacing, size, time);
        }
        report_->completedPasses = pass + 1;
    }
    return {};
}

Outcome Executor::runPipeline(const Observer& observer) {
    std::vector<SlicedBuffer> sliced;
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const Placement& placement = plan_->placements[i];
        if (placement.slicedPart.empty()) continue;
        SlicedBuffer& part = sliced.emplace_back(SlicedBuffer{i,
                                                              operands_->bundles[i],
                                                              {memory_[i].buffer.get()},
                                                              placement.isLocked ? placement.slicedPart : ByteRange{}});
        if (memory_[i].secondWindow.get() != nullptr) part.memory.push_back(memory_[i].secondWindow.get());
    }
    mover_->drain();
    Arguments values = arguments();
    SlicePipeline pipeline(*mover_, *config_, *plan_, std::move(sliced), values);
    Outcome outcome;
    try {
        for (int pass = 0; pass < operands_->request->shape.passes && !pipeline.hasFailed(); ++pass) {
            if (pass > 0 && observer.onPasses && !observer.onPasses(pass)) break;
            if (!pipeline.run(pass, observer.mustStop)) return {End::Rejected, pipeline.rejection()};
            if (!pipeline.hasFailed() && pipeline.stepsDone() < plan_->steps.size()) {
                outcome = {End::Stopped, CL_SUCCESS, pipeline.stepsDone()};
                break;
            }
            report_->completedPasses = pass + 1;
        }
    } catch (...) {
        hasStarted_ = pipeline.hasStarted();
        throw;
    }
    hasStarted_ = true;
    report_->kernelTime = pipeline.kernelTime();
    return outcome;
}

/// By buffer, what part of a first pass has surely written. Empty if that pass is complete.
std::vector<ByteRanges> Executor::partialResults(const Outcome& outcome) const {
    if (outcome.end == End::Done || report_->completedPasses > 0) return {};
    return overwrittenBy(std::span(plan_->steps).first(outcome.stepsDone), *operands_, *config_);
}

/// If the first pass stopped early, only bytes that were uploaded or surely written may come down.
std::vector<Piece> Executor::downloadsOf(std::size_t buffer, const std::vector<ByteRanges>& partial) const {
    const Placement& placement = plan_->placements[buffer];
    if (placement.download.empty()) return {};
    if (partial.empty()) return operands_->bundles[buffer].pieces(placement.download);
    ByteRanges valid = placement.upload;
    valid.add(partial[buffer]);
    return operands_->bundles[buffer].pieces(placement.download.within(valid));
}

void Executor::recordWrites(const std::vector<ByteRanges>& partial) {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const ByteRange written = config_->buffers[i].written;
        if (plan_->placements[i].place != Place::Resident || written.empty()) continue;
        Residency locked(operands_->bundles[i]);
        if (partial.empty()) {
            locked.recordWrite(mover_->device(), written);
        } else {
            locked.recordPartialWrite(mover_->device(), written, partial[i]);
        }
    }
}

/// These and the failure record are queued behind the kernel, so that one wait covers them all.
void Executor::queueSmallDownloads(const std::vector<ByteRanges>& partial) {
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const std::vector<Piece> pieces = downloadsOf(i, partial);
        if (pieces.empty()) continue;
        memory_[i].hasLargeResults = !Mover::isSmall(pieces);
        if (!memory_[i].hasLargeResults) mover_->move(Direction::Down, memory_[i].buffer.get()->buffer, pieces);
    }
    if (!config_->footprint.mayFail) return;
    FailureRecord& failure = failureCopy(mover_->stream(), 0);
    const cl::CommandQueue& queue = mover_->queue();
    queue.enqueueReadBuffer(mover_->stream().failure, CL_FALSE, 0, sizeof failure, &failure, nullptr, mover_->track());
}

void Executor::finishDownloads(const std::vector<ByteRanges>& partial) {
    const DrainOnError drainOnError(*mover_);
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        if (!memory_[i].hasLargeResults) continue;
        mover_->move(Direction::Down, memory_[i].buffer.get()->buffer, downloadsOf(i, partial));
    }
    mover_->finish();
    for (std::size_t i = 0; i < memory_.size(); ++i) {
        const Bundle& bundle = operands_->bundles[i];
        if (plan_->placements[i].place != Place::Resident ||
            std::ranges::count(bundle.arrays, Sync::Implicit, &HostArray::sync) == 0)
            continue;
        Residency locked(bundle);
        fetch(locked, bundle, *mover_, false);
    }
}

}  // namespace bytelift
