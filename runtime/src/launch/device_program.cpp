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
constexpr std::size_t kMostQuestions = 4096;
/// Trials wait for the times of the launches ahead, so the host must not run far ahead while it tunes.
constexpr std::size_t kMostPendingTimes = 32;
/// Timing slows a queued launch down, so of brief ones only one in this many is timed, except during a trial.
constexpr int kBriefSampling = 64;
constexpr Seconds kBriefKernel{100e-6};
/// A build holds up other launches for about this long, so a variant that may gain little must first have been missed
/// for as long.
constexpr Seconds kBuildStall{0.1};
/// What the host's clock adds to the device's, so that one contest can compare both.
constexpr Seconds kWaitLatency{10e-6};
/// A shorter time says little about the cost model, and a longer one is not a compiler's.
constexpr Seconds kShortestTellingTime{1e-3};
constexpr Seconds kLongestCompile{2};
/// Beyond this, a launch was held up by other work.
constexpr double kMostSlowdown = 200;

int dimensionsOf(Size3 size) {
    if (size[2] != 1) return 3;
    return size[1] == 1 ? 1 : 2;
}

std::string groupOf(const Configuration& config) {
    return fmt::format("Groups of {} threads.", sizeText(config.localSize, dimensionsOf(config.localSize)));
}

std::string wayOf(const Configuration& config) {
    return fmt::format("{} {}", groupOf(config), describe(config.variant->variant().schedule));
}

}  // namespace

bool Assignment::isClearlyWorse() const {
    constexpr Seconds kClearLoss{2e-6};
    return variant->variant().proved != wanted.proved || loss > kClearLoss;
}

DeviceProgram::DeviceProgram(Device& device, const KernelCode& code)
    : device_(&device),
      code_(&code),
      kernel_(code.interface.get()),
      variants_(device, code),
      chooser_(device.info(), *code.interface),
      configurator_(device.info(), *code.interface, variants_),
      tuner_(device, code) {}

std::size_t DeviceProgram::KeyHash::operator()(const Key& key) const {
    std::size_t hash = 0;
    for (const std::int64_t value : key) hash = hash * 31 + static_cast<std::size_t>(value);
    return hash;
}

void DeviceProgram::makeKey(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    const auto& [global, local, passes, slice] = request.shape;
    key_ = {global[0],
            global[1],
            global[2],
            local[0],
            local[1],
            local[2],
            passes,
            request.dimensions,
            windowGroup,
            constantMemory ? 1 : 0,
            static_cast<int>(request.groupSize),
            static_cast<int>(request.tiling),
            static_cast<int>(request.tuning)};
    for (const int input : chooser_.inputs()) key_.push_back(request.inputs[input]);
}

DeviceProgram::Question& DeviceProgram::find(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    makeKey(request, constantMemory, windowGroup);
    if (const auto known = questions_.find(key_); known != questions_.end()) return known->second;
    if (questions_.size() == kMostQuestions) questions_.clear();
    Question question = ask(request, constantMemory, windowGroup);
    // Asking may have shown that more inputs matter. Earlier keys are then too short ever to match again.
    makeKey(request, constantMemory, windowGroup);
    return questions_[key_] = std::move(question);
}

DeviceProgram::Question DeviceProgram::ask(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    const Size3 global = request.shape.globalSize;
    const Footprint footprint = kernel_->usesGroup ? Footprint{} : configurator_.footprintOf(request);
    Question question{global,
                      request.tuning,
                      constantMemory,
                      windowGroup,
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
    return question;
}

DeviceProgram::Answer DeviceProgram::configure(const LaunchRequest& request, bool constantMemory, int windowGroup,
                                               LaunchReport& report) {
    const std::lock_guard lock(mutex_);
    lastMode_ = request.tuning;
    collectTimes();
    Question& question = find(request, constantMemory, windowGroup);
    if (question.answeredAt == changes_ && question.answer->isFinal) return {question.answer};

    Tuning* const tuning = question.tuning.get();
    if (const std::chrono::nanoseconds buildTime = variants_.collect(); buildTime.count() != 0) {
        if (tuning != nullptr) tuning->contest.chargeBuild(buildTime);
        ++changes_;
    }
    Choice choice = tuning == nullptr ? Choice{} : tuning->contest.standing().champion;
    if (takesTurns(request.tuning)) {
        const std::size_t schedules = question.choices.ranking->contenders.size();
        choice = {static_cast<int>(turns_ % schedules), static_cast<int>(turns_ / schedules % question.groups.size())};
        ++turns_;
    }
    if (question.answeredAt != changes_ || question.answer->choice != choice) {
        question.answer = assign(question, request, choice, report);
        question.answeredAt = changes_;
    }
    std::shared_ptr<const Assignment> config = question.answer;
    if (tuning != nullptr && config->isFinal && std::exchange(tuning->isUnreported, false))
        logChoice(question, *config, "the fastest of the ways that were timed");
    if (config->tuning && config->isExact()) {
        if (auto challenger = findChallenger(question, request, report)) config = std::move(challenger);
    }
    if (variants_.claimFirstUse(config->variantIndex)) {
        report.built = true;
        if (config->choice == choice) {
            logChoice(question, *config,
                      tuning != nullptr && tuning->isRemembered ? "the way that an earlier process found fastest"
                                                                : "the cost model's way");
        }
    }
    Answer answer{config, wantsTime(*config, question.untimedLaunches + 1 >= kBriefSampling)};
    answer.learnsFromTime =
        answer.wantsTime || !config->isExact() || (config->tuning && config->tuning->contest.isActive());
    answer.launches = answer.wantsTime ? std::exchange(question.untimedLaunches, 0) + 1 : 1;
    if (!answer.wantsTime) question.untimedLaunches = std::min(question.untimedLaunches + 1, kBriefSampling);
    return answer;
}

bool DeviceProgram::wantsTime(const Assignment& config, bool isSampled) const {
    if (!config.isExact()) return isSampled || config.isClearlyWorse() || !config.isBrief();
    if (!config.tuning) return false;
    const Contest& contest = config.tuning->contest;
    if (!contest.isActive()) return isSampled && config.estimate == Seconds{};
    return isSampled || contest.awaits(config.choice) || !config.isBrief();
}

std::shared_ptr<const Assignment> DeviceProgram::assign(const Question& question, const LaunchRequest& request,
                                                        Choice choice, LaunchReport& report) {
    const Preference preference{
        .constantMemory = question.constantMemory,
        .windowed = question.windowGroup > 0,
        .footprint = &question.footprint,
        .schedule = question.choices.ranking->contenders.at(choice.schedule),
        .group = question.windowGroup > 0 ? GroupBounds{question.windowGroup} : question.groups[choice.group],
        .choices = &question.choices,
        .waitsForBuild = question.mode != TuningMode::On};
    Assignment config{configurator_.configure(request, preference, report), choice};
    if (question.mode == TuningMode::Sample && !variants_.scheduleError().empty())
        throw Refusal(variants_.scheduleError());
    if (question.tuning && !question.tuning->contest.isSettled()) config.tuning = question.tuning;
    config.warmth =
        &warmth_[{config.variantIndex, config.localSize, std::ranges::max(config.grid.global) >= kWideGrid}];
    const Ranking& ranking = *question.choices.ranking;
    if (!kernel_->hasOpenLoops) {
        config.estimate = Seconds(ranking.seconds);
        config.estimateOnHost = Seconds(ranking.secondsOnHost);
    }
    const auto used = std::ranges::find(ranking.substitutes, config.variant->variant().schedule);
    if (used != ranking.substitutes.end()) config.loss = Seconds(ranking.losses[used - ranking.substitutes.begin()]);
    config.isFinal = config.isExact() && !config.tuning && !takesTurns(question.mode);
    return std::make_shared<const Assignment>(std::move(config));
}

/// Null if the champion should run: no trial is due, or the challenger's variant is still being built.
std::shared_ptr<const Assignment> DeviceProgram::findChallenger(const Question& question, const LaunchRequest& request,
                                                                LaunchReport& report) {
    const std::shared_ptr<const Assignment> champion = question.answer;
    Contest& contest = champion->tuning->contest;
    // A challenger may be slow, so it gets no further launch until the time of its last is known.
    const auto isTrial = [&](const PendingTime& each) {
        return each.config->tuning == champion->tuning && each.config->choice != champion->choice;
    };
    if (std::ranges::any_of(pending_, isTrial)) return nullptr;
    while (const std::optional<Choice> choice = contest.challenger()) {
        VariantSpec wanted = champion->wanted;
        wanted.schedule = question.choices.ranking->contenders.at(choice->schedule);
        wanted.isUnpadded = wanted.schedule.isAsWritten && configurator_.staysUnpadded(request);
        const Variants::State state = variants_.prepare(wanted, true);
        if (state == Variants::State::Building) return nullptr;
        if (state == Variants::State::Ready && configurator_.allowsGivenGroup(request, wanted)) {
            std::shared_ptr<const Assignment> config = assign(question, request, *choice, report);
            const bool differs = config->variant != champion->variant || config->grid != champion->grid;
            if (differs && config->variant->variant() == wanted) return config;
        }
        contest.skip();
        if (contest.isSettled()) keepStanding(*champion->tuning);
    }
    return nullptr;
}

void DeviceProgram::requireWorthwhile(int hostThreads) const {
    if (!hostRace_.isLost(hostThreads)) return;
    throw Refusal(device_->info().name +
                  " has no double arithmetic, and the integer code in its place has been far slower than JVM threads; "
                  "use float, and write literals as 1.0f");
}

bool DeviceProgram::recordRefusal(const Configuration& config) {
    const std::lock_guard lock(mutex_);
    ++changes_;
    if (configurator_.recordRefusal(config.localSize)) return true;
    configurator_.forgetRefusals();
    return false;
}

bool DeviceProgram::recordTime(const Answer& answer, const Timing& timing, int passes, Workload workload) {
    noteTime(*answer.config, timing, passes);
    if (!answer.learnsFromTime && workload.empty()) return false;
    const std::lock_guard lock(mutex_);
    return learn(*answer.config, timing, std::move(workload));
}

bool DeviceProgram::expectTime(PendingTime pending) {
    std::unique_lock lock(mutex_);
    const Assignment& config = *pending_.emplace_back(std::move(pending)).config;
    const bool isTuning = !config.isExact() || (config.tuning && config.tuning->contest.isActive());
    if (pending_.size() <= kMostPendingTimes) return isTuning;
    const std::shared_ptr<const KernelTimer> oldest = pending_.front().timer;
    lock.unlock();
    try {
        static_cast<void>(oldest->await());
    } catch (const cl::Error&) {
        // Whoever uses its results hears of that.
    }
    return isTuning;
}

void DeviceProgram::collectTimes() {
    for (; !pending_.empty(); pending_.pop_front()) {
        PendingTime& oldest = pending_.front();
        try {
            if (!oldest.timer->hasEnded()) return;
            const std::chrono::nanoseconds time = oldest.timer->await();
            const bool isBrief = time < kBriefKernel && !kernel_->hasOpenLoops;
            *oldest.config->briefTime =
                isBrief ? std::max(time, std::chrono::nanoseconds(1)) : std::chrono::nanoseconds();
            oldest.timing.time = time + kWaitLatency;
        } catch (const cl::Error&) {
            continue;
        }
        noteTime(*oldest.config, oldest.timing, oldest.passes);
        learn(*oldest.config, oldest.timing, std::move(oldest.workload));
    }
}

/// The part that needs no lock.
void DeviceProgram::noteTime(const Assignment& config, const Timing& timing, int passes) {
    if (timing.isCold && timing.time < kLongestCompile) return;
    lastSeconds_.store(timing.time.count(), std::memory_order_relaxed);
    const Seconds pass = timing.time / passes;
    if (config.estimateOnHost > Seconds{}) hostRace_.record(timing.time, config.estimateOnHost * passes);
    if (config.estimate > Seconds{} && std::max(pass, config.estimate) > kShortestTellingTime)
        slowdown_.store(std::min(pass / config.estimate, kMostSlowdown), std::memory_order_relaxed);
}

bool DeviceProgram::learn(const Assignment& config, const Timing& timing, Workload workload) {
    // What a cold launch took beyond the last one was probably the compiler's.
    if (!workload.empty() && (!timing.isCold || lastWorkload_.empty())) {
        lastWorkload_ = std::move(workload);
        lastWorkloadTime_ = timing.time;
        isWorkloadTimeWarm_ = !timing.isCold || timing.time > kLongestCompile;
    }
    if (!config.isExact()) {
        const auto time = std::chrono::duration_cast<std::chrono::nanoseconds>(timing.time);
        if (!variants_.chargeInexact(config.wanted, time)) return false;
        if (lastMode_ != TuningMode::On) {
            ++changes_;
            return false;
        }
        if (paysForBuild(config, timing)) variants_.prepare(config.wanted, false);
        return true;
    }
    if (!config.tuning) return false;
    recordTrial(config, timing);
    return config.tuning->contest.isActive();
}

bool DeviceProgram::paysForBuild(const Assignment& config, const Timing& timing) {
    const bool recurs = std::exchange(hasRunInexact_, true);
    if (timing.time >= kLongLaunch && !timing.isCold) return true;
    if (config.isClearlyWorse()) return recurs;
    auto missed = std::ranges::find(timeWithout_, config.wanted.schedule, &std::pair<Schedule, Seconds>::first);
    if (missed == timeWithout_.end()) missed = timeWithout_.emplace(missed, config.wanted.schedule, Seconds{});
    if (!timing.isCold) missed->second += timing.time * timing.launches;
    return missed->second >= kBuildStall;
}

void DeviceProgram::recordTrial(const Assignment& config, const Timing& timing) {
    Tuning& tuning = *config.tuning;
    if (config.choice != tuning.contest.standing().champion) {
        tuning.challengerVariant = config.variantIndex;
        if (logsInfo()) tuning.challengerText = wayOf(config);
    }
    const std::optional<Contest::Verdict> verdict = tuning.contest.record(config.choice, timing);
    if (!verdict) return;
    logInfo(fmt::format("{} on {}: a trial took {:.2f} times as long as the best way so far, and {}. {}", code_->name,
                        device_->info().name, verdict->ratio, verdict->won ? "wins" : "loses", tuning.challengerText));
    if (verdict->won) variants_.save(tuning.challengerVariant);
    keepStanding(tuning);
}

void DeviceProgram::keepStanding(Tuning& tuning) {
    tuning.isUnreported = true;
    tuner_.remember(tuning);
    if (tuning.contest.isSettled()) ++changes_;
}

void DeviceProgram::logChoice(const Question& question, const Assignment& config, std::string_view reason) const {
    if (!logsInfo()) return;
    const Size3 global = question.globalSize;
    std::string text = fmt::format("{} on {}: {} items run in {}. {}", code_->name, device_->info().name,
                                   sizeText(global, dimensionsOf(global)), reason, groupOf(config));
    const VariantSpec& variant = config.variant->variant();
    if (const std::string& why = question.choices.ranking->whyAsWritten; variant.schedule.isAsWritten && !why.empty())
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

std::optional<Seconds> DeviceProgram::expectedWarmTime(const Workload& workload) {
    const std::lock_guard lock(mutex_);
    return isWorkloadTimeWarm_ ? std::optional(lastWorkloadTime_ * growth(lastWorkload_, workload)) : std::nullopt;
}

KernelLimits DeviceProgram::limits(std::span<const std::int64_t> inputs) {
    const std::lock_guard lock(mutex_);
    checkNeeds(*kernel_, device_->info());
    if (variants_.size() == 0) {
        LaunchReport unused;
        variants_.select({std::vector<bool>(kernel_->proofs.size()), false}, unused);
    }
    KernelLimits limits = variants_.at(0).limits();
    limits.maxGroupSize = configurator_.mostItems();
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
    return sourceOf(*code_, variant, *device_);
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
