#include "launch/device_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/log.hpp"

namespace bytelift {
namespace {

bool takesTurns(TuningMode mode) {
    return mode == TuningMode::Each || mode == TuningMode::Sample;
}

/// After one launch this long, a better variant is built. Shorter launches must recur.
constexpr Seconds kLongLaunch{0.02};
/// PoCL compiles once for grids that are narrower than this, and once for the others.
constexpr std::size_t kWideGrid = 65535;

int dimensionsOf(Size3 size) {
    if (size[2] != 1) return 3;
    return size[1] == 1 ? 1 : 2;
}

std::string groupOf(const Plan& plan) {
    return fmt::format("Groups of {} threads.", sizeText(plan.localSize, dimensionsOf(plan.localSize)));
}

std::string wayOf(const Plan& plan) {
    return fmt::format("{} {}", groupOf(plan), describe(plan.variant->variant().schedule));
}

}  // namespace

DeviceProgram::DeviceProgram(Device& device, const KernelCode& code)
    : device_(&device),
      code_(&code),
      kernel_(code.interface.get()),
      variants_(device, code),
      chooser_(device.info(), *code.interface),
      planner_(device.info(), *code.interface, variants_),
      tuner_(device, code) {}

bool DeviceProgram::isLastQuestion(const LaunchRequest& request, bool constantMemory, int windowGroup) const {
    if (!question_) return false;
    const Question& last = *question_;
    return last.shape == request.shape && last.groupSize == request.groupSize && last.tiling == request.tiling &&
           last.mode == request.tuning && last.constantMemory == constantMemory && last.windowGroup == windowGroup &&
           std::ranges::all_of(chooser_.inputs(),
                               [&](int input) { return last.inputs[input] == request.inputs[input]; });
}

void DeviceProgram::ask(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    question_.reset();
    lastPlan_ = nullptr;
    const Size3 global = request.shape.globalSize;
    const Footprint footprint = kernel_->usesGroup ? Footprint{} : planner_.footprintOf(request);
    Question question{request.shape,
                      request.groupSize,
                      request.tiling,
                      request.tuning,
                      constantMemory,
                      windowGroup,
                      {request.inputs.begin(), request.inputs.end()},
                      footprint,
                      chooser_.choose(request, footprint),
                      groupRules(device_->info(), global)};
    // The results of a kernel that sees its group may depend on the group's size.
    if (kernel_->usesGroup || request.groupSize != GroupSize::Open) question.groups = question.groups.first(1);

    const std::vector<Schedule>& contenders = question.choices.ranking->contenders;
    if (request.tuning == TuningMode::On && windowGroup == 0 && (contenders.size() > 1 || question.groups.size() > 1)) {
        LaunchKind kind{
            .proved = footprint.proved, .schedules = contenders, .groups = static_cast<int>(question.groups.size())};
        std::ranges::transform(global, kind.magnitudes.begin(),
                               [](int size) { return static_cast<int>(std::lround(std::log2(size))); });
        if (request.groupSize != GroupSize::Open) kind.givenGroup = request.shape.localSize;
        question.tuning = tuner_.find(kind);
    }
    question_ = std::move(question);
}

std::shared_ptr<const Assignment> DeviceProgram::plan(const LaunchRequest& request, bool constantMemory,
                                                      int windowGroup, LaunchReport& report) {
    const std::lock_guard lock(mutex_);
    if (!isLastQuestion(request, constantMemory, windowGroup)) ask(request, constantMemory, windowGroup);
    if (lastPlan_ && lastPlan_->isFinal) return lastPlan_;

    Tuning* const tuning = question_->tuning.get();
    if (const std::chrono::nanoseconds buildTime = variants_.collect(); buildTime.count() != 0) {
        if (tuning != nullptr) tuning->contest.chargeBuild(buildTime);
        lastPlan_ = nullptr;
    }
    Choice choice = tuning == nullptr ? Choice{} : tuning->contest.standing().champion;
    if (takesTurns(request.tuning)) {
        const std::size_t schedules = question_->choices.ranking->contenders.size();
        choice = {static_cast<int>(turns_ % schedules),
                  static_cast<int>(turns_ / schedules % question_->groups.size())};
        ++turns_;
    }
    if (!lastPlan_ || lastPlan_->choice != choice) {
        lastPlan_ = nullptr;
        lastPlan_ = assign(request, choice, report);
    }
    std::shared_ptr<const Assignment> plan = lastPlan_;
    if (tuning != nullptr && plan->isFinal && std::exchange(tuning->isUnreported, false))
        logChoice(*plan, "the fastest of the ways that were timed");
    if (plan->tuning && plan->isExact()) {
        if (auto challenger = findChallenger(request, report)) plan = std::move(challenger);
    }
    if (variants_.claimFirstUse(plan->variantIndex)) {
        report.built = true;
        if (plan->choice == choice) {
            logChoice(*plan, tuning != nullptr && tuning->isRemembered ? "the way that an earlier process found fastest"
                                                                       : "the cost model's way");
        }
    }
    return plan;
}

std::shared_ptr<const Assignment> DeviceProgram::assign(const LaunchRequest& request, Choice choice,
                                                        LaunchReport& report) {
    const Question& question = *question_;
    const Wish wish{
        .constantMemory = question.constantMemory,
        .windowed = question.windowGroup > 0,
        .footprint = &question.footprint,
        .schedule = question.choices.ranking->contenders.at(choice.schedule),
        .group = question.windowGroup > 0 ? GroupBounds{question.windowGroup} : question.groups[choice.group],
        .choices = &question.choices,
        .waitsForBuild = question.mode != TuningMode::On};
    Assignment plan{planner_.plan(request, wish, report), choice};
    if (question.mode == TuningMode::Sample && !variants_.scheduleError().empty())
        throw Refusal(variants_.scheduleError());
    if (question.tuning && !question.tuning->contest.isSettled()) plan.tuning = question.tuning;
    plan.warmth = &warmth_[{plan.variantIndex, plan.localSize, std::ranges::max(plan.grid.global) >= kWideGrid}];
    plan.isFinal = plan.isExact() && !plan.tuning && !takesTurns(question.mode);
    return std::make_shared<const Assignment>(std::move(plan));
}

/// Null if the champion should run: no trial is due, or the challenger's variant is still being built.
std::shared_ptr<const Assignment> DeviceProgram::findChallenger(const LaunchRequest& request, LaunchReport& report) {
    const std::shared_ptr<const Assignment> champion = lastPlan_;
    Contest& contest = champion->tuning->contest;
    while (const std::optional<Choice> choice = contest.challenger()) {
        VariantSpec wanted = champion->wanted;
        wanted.schedule = question_->choices.ranking->contenders.at(choice->schedule);
        wanted.isUnpadded = wanted.schedule.isAsWritten && planner_.staysUnpadded(request);
        const Variants::State state = variants_.prepare(wanted, true);
        if (state == Variants::State::Building) return nullptr;
        if (state == Variants::State::Ready && planner_.allowsGivenGroup(request, wanted)) {
            std::shared_ptr<const Assignment> plan = assign(request, *choice, report);
            const bool differs = plan->variant != champion->variant || plan->grid != champion->grid;
            if (differs && plan->variant->variant() == wanted) return plan;
        }
        contest.skip();
        if (contest.isSettled()) keepStanding(*champion->tuning);
    }
    return nullptr;
}

bool DeviceProgram::recordRefusal(const Plan& plan) {
    const std::lock_guard lock(mutex_);
    lastPlan_ = nullptr;
    if (planner_.recordRefusal(plan.localSize)) return true;
    planner_.forgetRefusals();
    return false;
}

bool DeviceProgram::recordTime(const Assignment& plan, const Timing& timing, Workload workload) {
    if (!timing.isCold) lastSeconds_.store(timing.time.count(), std::memory_order_relaxed);
    if (plan.isFinal && workload.empty()) return false;
    const std::lock_guard lock(mutex_);
    // What a cold launch took beyond the last one was probably the compiler's.
    if (!workload.empty() && (!timing.isCold || lastWorkload_.empty())) {
        lastWorkload_ = std::move(workload);
        lastWorkloadTime_ = timing.time;
    }
    if (!plan.isExact()) {
        const auto time = std::chrono::duration_cast<std::chrono::nanoseconds>(timing.time);
        if (!variants_.chargeInexact(plan.wanted, time)) return false;
        if (!question_ || question_->mode != TuningMode::On) {
            lastPlan_ = nullptr;
            return false;
        }
        if (std::exchange(hasRunInexact_, true) || (timing.time >= kLongLaunch && !timing.isCold)) {
            variants_.prepare(plan.wanted, false);
        }
        return true;
    }
    if (!plan.tuning) return false;
    recordTrial(plan, timing);
    return plan.tuning->contest.isActive();
}

void DeviceProgram::recordTrial(const Assignment& plan, const Timing& timing) {
    Tuning& tuning = *plan.tuning;
    if (plan.choice != tuning.contest.standing().champion) {
        tuning.challengerVariant = plan.variantIndex;
        if (logsInfo()) tuning.challengerText = wayOf(plan);
    }
    const std::optional<Contest::Verdict> verdict = tuning.contest.record(plan.choice, timing);
    if (!verdict) return;
    logInfo(fmt::format("{} on {}: a trial took {:.2f} times as long as the best way so far, and {}. {}", code_->name,
                        device_->info().name, verdict->ratio, verdict->won ? "wins" : "loses", tuning.challengerText));
    if (verdict->won) variants_.save(tuning.challengerVariant);
    keepStanding(tuning);
}

void DeviceProgram::keepStanding(Tuning& tuning) {
    tuning.isUnreported = true;
    tuner_.remember(tuning);
    if (tuning.contest.isSettled()) lastPlan_ = nullptr;
}

void DeviceProgram::logChoice(const Assignment& plan, std::string_view reason) const {
    if (!logsInfo()) return;
    const Size3 global = question_->shape.globalSize;
    std::string text = fmt::format("{} on {}: {} items run in {}. {}", code_->name, device_->info().name,
                                   sizeText(global, dimensionsOf(global)), reason, groupOf(plan));
    const VariantSpec& variant = plan.variant->variant();
    if (const std::string& why = question_->choices.ranking->whyAsWritten; variant.schedule.isAsWritten && !why.empty())
        text.append("\n").append(why);
    runOnLargeStack([&] { text.append("\n").append(kernel_->compiler->explain(variant)); });
    while (text.ends_with('\n')) text.pop_back();
    logInfo(text);
}

std::optional<Seconds> DeviceProgram::expectedTime(const Workload& workload) {
    const std::lock_guard lock(mutex_);
    if (lastWorkload_.empty()) return std::nullopt;
    return lastWorkloadTime_ * growth(lastWorkload_, workload);
}

KernelLimits DeviceProgram::limits(std::span<const std::int64_t> inputs) {
    const std::lock_guard lock(mutex_);
    checkNeeds(*kernel_, device_->info());
    if (variants_.size() == 0) {
        LaunchReport unused;
        variants_.select({std::vector<bool>(kernel_->proofs.size()), false}, unused);
    }
    KernelLimits limits = variants_.at(0).limits();
    limits.maxGroupSize = planner_.mostItems();
    for (int index = 0; index < variants_.size(); ++index) {
        limits.maxGroupSize = std::min(limits.maxGroupSize, variants_.at(index).limits().maxGroupSize);
    }
    limits.privateBytes = std::max(limits.privateBytes, kernel_->privateBytes);
    const Footprint footprint = evaluateFootprint(*kernel_, {}, inputs);
    for (std::size_t i = 0; i < footprint.buffers.size(); ++i) {
        limits.localBytes += footprint.buffers[i].localLength * byteSize(kernel_->buffers[i].element);
    }
    return limits;
}

std::string DeviceProgram::source(int index) {
    std::unique_lock lock(mutex_);
    const VariantSpec variant = variants_.at(index).variant();
    lock.unlock();
    return kernel_->compiler->openCl(variant, device_->target());
}

Kernel::Kernel(KernelCode code) : code_(std::move(code)) {
    for (int device = 0; device < deviceCount(); ++device) {
        programs_.push_back(std::make_unique<DeviceProgram>(deviceAt(device), code_));
    }
}

Kernel::~Kernel() = default;

DeviceProgram& Kernel::on(int device) const {
    return *programs_.at(static_cast<std::size_t>(device));
}

std::string Kernel::source(int device, int variant) const {
    // Code that is only read, on no device, is written as for an unknown driver.
    return variant < 0 ? code_.interface->compiler->openCl({}, Target(Driver{})) : on(device).source(variant);
}

KernelLimits Kernel::limits(int device, std::span<const std::int64_t> inputs) const {
    try {
        return on(device).limits(inputs);
    } catch (const cl::Error& error) {
        throw Refusal(deviceInfo(device).name + ": " + describe(error));
    }
}

}  // namespace bytelift
