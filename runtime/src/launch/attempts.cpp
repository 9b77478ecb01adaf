#include "launch/attempts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "program/background.hpp"

namespace bytelift {
namespace {

constexpr Seconds kBriefLaunch{200e-6};
/// A program's own literal tables share constant memory with the arguments.
constexpr std::int64_t kConstantReserveBytes = 4096;
constexpr int kGroupShrinkage = 16;
constexpr std::int64_t kSmallestWindowBudget = std::int64_t{64} << 10;

bool mayBeAboutGroupSize(cl_int status, const Configuration& config) {
    return status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
           (status == CL_OUT_OF_RESOURCES && config.chosen);
}

bool fitsConstantMemory(const Operands& operands, Device& device) {
    std::int64_t bytes = kConstantReserveBytes;
    int count = 1;
    for (std::size_t i = 0; i < operands.bundles.size(); ++i) {
        if (operands.kernel->buffers[i].space != Buffer::Space::Constant) continue;
        bytes += device.store().roundedSize(operands.bundles[i].bytes);
        ++count;
    }
    // Without such buffers the answer changes no source text, and "no" is what a build without a launch says.
    return count > 1 && bytes <= device.info().constantBytes && count <= device.info().maxConstantArguments;
}

}  // namespace

Attempts::Attempts(Kernel& kernel, const Operands& operands, LaunchReport& report)
    : code_(&kernel.code()),
      operands_(&operands),
      device_(&deviceAt(operands.request->device)),
      program_(&kernel.on(operands.request->device)),
      report_(&report) {
    program_->requireWorthwhile(operands.request->hostThreads);
    if (operands.request->countsByArray) report.transfers.uploadedByArray.resize(operands.host->arrays.size());
}

const TunedConfiguration& Attempts::configure() {
    if (!decision_.config)
        decision_ = program_->configure(*operands_->request, fitsConstantMemory(*operands_, *device_), 0, *report_);
    return *decision_.config;
}

void Attempts::run(const Observer& observer, Capture* capture) {
    const LaunchRequest& request = *operands_->request;
    // Tuning may have found a better configuration since the capture. All of them need the same inputs.
    if (decision_.config && !decision_.config->isFinal && !operands_->kernel->usesGroup &&
        request.tuning == TuningMode::On)
        decision_ = {};
    try {
        runUntilDone(observer, capture);
    } catch (const cl::Error& error) {
        const std::string message = device_->info().name + ": " + describe(error);
        if (hasStarted_) throw DeviceError(message);
        throw Refusal(message);
    } catch (const Refusal& refusal) {
        if (hasStarted_) throw DeviceError(refusal.what());
        throw;
    }
    // A tiling may have its own group of threads, which is not the user's group of work items.
    report_->localSize = insistsOnGroup(request) ? request.shape.localSize : decision_.config->localSize;
    report_->variant = decision_.config->variantIndex;
}

void Attempts::runUntilDone(const Observer& observer, Capture* capture) {
    if (operands_->exceed(device_->info()) && !shrinkWindows()) refuseAsTooLarge();
    while (true) {
        Outcome outcome;
        try {
            outcome = attempt(observer, capture);
        } catch (const NoRoom&) {
            if (retry_.stepsDone > 0 && !std::exchange(retry_.mustPin, true)) continue;
            if (hasStarted_ || capture != nullptr || !shrinkWindows()) throw;
            continue;
        }
        switch (outcome.end) {
        case Outcome::End::Done:
        case Outcome::End::Stopped: return;
        case Outcome::End::Busy:
            if (!std::exchange(retry_.mayPin, false)) std::this_thread::sleep_for(kBriefLaunch);
            break;
        case Outcome::End::TooSlow: retry_ = {.mayPin = false, .stepsDone = outcome.stepsDone}; break;
        case Outcome::End::Rejected:
            const TunedConfiguration& config = *decision_.config;
            if (hasStarted_ || !mayBeAboutGroupSize(outcome.status, config) || !program_->recordRejectedGroup(config))
                throw cl::Error(outcome.status, "clEnqueueNDRangeKernel");
            logInfo(device_->info().name + " refused a group of " +
                    sizeText(config.localSize, operands_->request->dimensions));
            decision_ = {};
        }
    }
}

Outcome Attempts::attempt(const Observer& observer, Capture* capture) {
    const RunningLaunch running;
    Strategy strategy = windowBudget_ > 0 ? Strategy{findWindows()}
                                          : chooseStrategy(*device_, *program_, *operands_, configure(), retry_);
    std::optional<Backlog::Access> backlog;
    findStream(strategy, backlog);
    strategy.isQueued = strategy.isQueued && backlog;

    const HostMemory& host = *operands_->host;
    Mover mover = backlog ? Mover(*device_, backlog->stream(), host, report_->transfers)
                          : Mover(*device_, host, report_->transfers);
    mover.continueOperation(strategy.operation);
    if (device_->isCpu() && !backlog && program_->lastTime() < kBriefLaunch) mover.pollInsteadOfSleeping();
    // On a backlog's stream the host's clock would count the launches ahead too.
    const auto timer = backlog && needsTimer(strategy) ? std::make_shared<KernelTimer>() : nullptr;
    if (backlog) backlog->prepareTiming(timer != nullptr);

    Executor executor(*code_, *operands_, *decision_.config, strategy.plan, mover, backlog ? &*backlog : nullptr,
                      timer.get(), *report_);
    Outcome outcome;
    try {
        outcome = strategy.isQueued ? executor.enqueue() : executor.run(observer, capture);
    } catch (...) {
        hasStarted_ = hasStarted_ || executor.hasStarted();
        mover.abandon();
        throw;
    }
    hasStarted_ = hasStarted_ || executor.hasStarted();
    if (outcome.end == Outcome::End::Done) recordTime(strategy, timer, !backlog);
    if (report_->isQueued && operands_->request->timeWanted != TimeWanted::No)
        report_->timer =
            timer ? timer : std::make_shared<KernelTimer>(outcome.fence, decision_.config->briefTime->load());
    return outcome;
}

bool Attempts::needsTimer(const Strategy& strategy) const {
    const TimeWanted wanted = operands_->request->timeWanted;
    const bool isKnown = strategy.isQueued && decision_.config->isBrief();
    return decision_.wantsTime || !strategy.workload.empty() || wanted == TimeWanted::Exactly ||
           (wanted == TimeWanted::Roughly && !isKnown);
}

/// Joins the backlog of a queued launch that this one depends on, if it can, and waits for the other backlogs.
void Attempts::findStream(const Strategy& strategy, std::optional<Backlog::Access>& backlog) {
    std::vector<Fence> fences;
    for (std::size_t i = 0; i < operands_->bundles.size(); ++i) {
        const Bundle& bundle = operands_->bundles[i];
        if (!bundle.isResident()) continue;
        const bool mayChange =
            !decision_.config->buffers[i].written.empty() || strategy.plan.placements[i].place != Place::Resident;
        if (bundle.isKept()) {
            Residency(bundle).addFences(mayChange, fences);
        } else {
            awaitQueued(bundle);
        }
    }
    Backlog* chosen = nullptr;
    if (strategy.isQueued || (strategy.plan.isPlain() && operands_->request->shape.passes <= 2)) {
        const auto own = std::ranges::find_if(fences, [&](Fence each) { return each.backlog->isOn(device_->info()); });
        chosen = own != fences.end() ? own->backlog : strategy.isQueued ? &device_->backlogOfThread() : nullptr;
    }
    const auto awaitAllBut = [&](const Backlog* joined) {
        for (const Fence fence : fences) {
            if (fence.backlog != joined) fence.backlog->await(fence.launch);
        }
    };
    awaitAllBut(chosen);
    if (chosen != nullptr) chosen->tryAccess(backlog);
    if (!backlog) {
        awaitAllBut(nullptr);
    } else if (strategy.isQueued) {
        backlog->makeRoom();
    }
}

void Attempts::recordTime(Strategy& strategy, const std::shared_ptr<KernelTimer>& timer, bool isAlone) {
    WarmUp& warmUp = *decision_.config->warmUp;
    std::atomic<bool>& isWarm = strategy.plan.steps.size() > 1 || retry_.stepsDone > 0 ? warmUp.sliced : warmUp.whole;
    const bool isCold = !isWarm;
    if (isCold) isWarm = true;
    const LaunchShape& shape = operands_->request->shape;
    if (timer && !strategy.isQueued) report_->kernelTime = timer->await();
    if (report_->failure || report_->completedPasses != shape.passes) return;
    const Timing timing{report_->kernelTime, static_cast<double>(itemCount(shape.globalSize)) * shape.passes, isCold,
                        isAlone ? 1 : decision_.launches, decision_.config->estimate * shape.passes};
    if (isAlone) {
        report_->isTuning = program_->recordTime(decision_, timing, shape.passes, std::move(strategy.workload));
        return;
    }
    if (timer)
        report_->isTuning =
            program_->expectTime({decision_.config, timer, timing, shape.passes, std::move(strategy.workload)});
}

/// Asks for less memory than the last attempt did. Returns false if that cannot help.
bool Attempts::shrinkWindows() {
    const KernelInterface& kernel = *operands_->kernel;
    // The windows need one more argument.
    if (!Slicer::canSlice(kernel, true) || kernel.arguments.size() >= KernelInterface::kMostArguments) return false;
    // Buffers are rounded up, and the driver needs memory too.
    windowBudget_ = windowBudget_ == 0 ? std::min(operands_->totalBytes, device_->info().globalBytes / 5 * 4)
                                       : windowBudget_ / 4 * 3;
    return windowBudget_ >= kSmallestWindowBudget;
}

/// Slices consist of whole groups. Single items in small groups can be cut finer, and along any dimension.
LaunchPlan Attempts::findWindows() {
    LaunchRequest request = *operands_->request;
    for (int group = kUsualGroupSize; group >= 1;) {
        decision_ = program_->configure(request, fitsConstantMemory(*operands_, *device_), group, *report_);
        if (auto plan = planWindows(*operands_, *decision_.config, windowLimits(*device_, windowBudget_))) {
            logDebug(fmt::format("{} runs in {} slices, since its arrays do not fit {}", code_->name,
                                 plan->steps.size(), device_->info().name));
            return std::move(*plan);
        }
        if (operands_->kernel->usesGroup) break;
        if (std::exchange(request.tiling, TilingMode::Off) == TilingMode::Off) group /= kGroupShrinkage;
    }
    refuseAsTooLarge();
}

void Attempts::refuseAsTooLarge() const {
    const auto largest = std::ranges::max_element(operands_->bundles, {}, &Bundle::bytes);
    const DeviceInfo& device = device_->info();
    throw Refusal(fmt::format(
        "its arrays take {} bytes, {} of them in {}, and do not fit {}, which has {} bytes and allows {} in one "
        "buffer. It could run in slices if neighbouring work items used only nearby elements, at indices that do not "
        "come from data",
        operands_->totalBytes, largest->bytes, operands_->kernel->buffers[largest - operands_->bundles.begin()].name,
        device.name, device.globalBytes, device.maxAllocationBytes));
}

}  // namespace bytelift
