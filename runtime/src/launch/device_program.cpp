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

bool cyclesThroughChoices(TuningMode mode) {
    return mode == TuningMode::Each || mode == TuningMode::Sample;
}

/// After one launch this long, a better variant is built. Shorter launches must recur.
constexpr Seconds kLongLaunch{0.02};
/// PoCL compiles once for ranges that are narrower than this, and once for the others.
constexpr std::size_t kWideRange = 65535;
constexpr std::size_t kMostCacheEntries = 4096;
/// Trials wait for the times of the launches ahead, so the host must not run far ahead while it tunes.
constexpr std::size_t kMostPendingTimes = 32;
/// Timing slows a queued launch down, so of brief ones only one in this many is timed, except during a trial.
constexpr int kBriefSampling = 64;
constexpr Seconds kBriefKernel{100e-6};
/// A build holds up other launches for about this long, so a variant that may gain little is built only once its
/// stand-ins have run for as long.
constexpr Seconds kBuildStall{0.1};
/// What the host's clock adds to the device's, so that one contest can compare both.
constexpr Seconds kWaitLatency{10e-6};
/// A shorter time says little about the cost model's accuracy.
constexpr Seconds kShortestUsefulTime{1e-3};
/// A first launch that takes longer than this was not just compiling. PoCL's may also take several times its build.
constexpr Seconds kLongestCompile{2};
constexpr double kBuildsPerCompileOnCpu = 6;
/// Beyond this, a launch was held up by other work.
constexpr double kMostSlowdown = 200;

int dimensionsOf(Size3 size) {
    if (size[2] != 1) return 3;
    return size[1] == 1 ? 1 : 2;
}

std::string describeGroup(const Configuration& config) {
    return fmt::format("Groups of {} {}.", sizeText(config.localSize, dimensionsOf(config.localSize)),
                       config.variant->variant().schedule.runsGroups ? "items" : "threads");
}

std::string describeChoice(const Configuration& config) {
    return fmt::format("{} {}", describeGroup(config), describe(config.variant->variant().schedule));
}

}  // namespace

bool TunedConfiguration::isClearlyWorse() const {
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

DeviceProgram::CacheEntry& DeviceProgram::find(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    makeKey(request, constantMemory, windowGroup);
    if (const auto known = cache_.find(key_); known != cache_.end()) return known->second;
    if (cache_.size() == kMostCacheEntries) cache_.clear();
    CacheEntry entry = makeEntry(request, constantMemory, windowGroup);
    // Choosing schedules may have shown that more inputs matter. Earlier keys are then too short ever to match again.
    makeKey(request, constantMemory, windowGroup);
    return cache_[key_] = std::move(entry);
}

DeviceProgram::CacheEntry DeviceProgram::makeEntry(const LaunchRequest& request, bool constantMemory, int windowGroup) {
    const Size3 global = request.shape.globalSize;
    CacheEntry entry{global, request.tuning, constantMemory, windowGroup, {}, {}, groupRules(device_->info(), global)};
    // Windows cut a launch by its work items, so their groups keep their threads.
    if (kernel_->usesGroup && device_->isCpu() && windowGroup == 0) {
        const Size3 group = configurator_.likelyGroup(request, entry.groups[0]);
        entry.footprint = evaluateFootprint(*kernel_, {global, group, request.shape.passes}, request.inputs);
        entry.choices = chooser_.chooseForGroups(request, entry.footprint, group);
    } else {
        if (!kernel_->usesGroup) entry.footprint = configurator_.footprintOf(request);
        entry.choices = chooser_.choose(request, entry.footprint);
    }
    // The results of a kernel that sees its group may depend on the group's size.
    if (kernel_->usesGroup || request.groupSize != GroupSize::Open) entry.groups = entry.groups.first(1);

    const std::vector<Schedule>& contenders = entry.choices.ranking->contenders;
    if (request.tuning == TuningMode::On && windowGroup == 0 && (contenders.size() > 1 || entry.groups.size() > 1)) {
        LaunchKind kind{
            .proved = entry.footprint.proved, .schedules = contenders, .groups = static_cast<int>(entry.groups.size())};
        std::ranges::transform(global, kind.magnitudes.begin(),
                               [](int size) { return static_cast<int>(std::lround(std::log2(size))); });
        if (request.groupSize != GroupSize::Open) kind.givenGroup = request.shape.localSize;
        entry.tuning = tuner_.find(kind);
    }
    return entry;
}

DeviceProgram::Decision DeviceProgram::configure(const LaunchRequest& request, bool constantMemory, int windowGroup,
                                                 LaunchReport& report) {
    const std::lock_guard lock(mutex_);
    lastMode_ = request.tuning;
    collectTimes();
    CacheEntry& entry = find(request, constantMemory, windowGroup);
    if (entry.configuredAt == changes_ && entry.config->isFinal) return {entry.config};

    Tuning* const tuning = entry.tuning.get();
    if (const std::chrono::nanoseconds buildTime = variants_.collect(); buildTime.count() != 0) {
        if (tuning != nullptr) tuning->contest.chargeBuild(buildTime);
        ++changes_;
    }
    Choice choice = tuning == nullptr ? Choice{} : tuning->contest.state().champion;
    if (cyclesThroughChoices(request.tuning)) {
        const std::size_t schedules = entry.choices.ranking->contenders.size();
        choice = {static_cast<int>(cycle_ % schedules), static_cast<int>(cycle_ / schedules % entry.groups.size())};
        ++cycle_;
    }
    if (entry.configuredAt != changes_ || entry.config->choice != choice) {
        entry.config = configureChoice(entry, request, choice, report);
        entry.configuredAt = changes_;
    }
    std::shared_ptr<const TunedConfiguration> config = entry.config;
    if (tuning != nullptr && config->isFinal && std::exchange(tuning->isUnreported, false))
        logChoice(entry, *config, "the fastest of the ways that were timed");
    if (config->tuning && config->isExact()) {
        if (auto challenger = findChallenger(entry, request, report)) config = std::move(challenger);
    }
    if (variants_.claimFirstUse(config->variantIndex)) {
        report.built = true;
        if (config->choice == choice) {
            logChoice(entry, *config,
                      tuning != nullptr && tuning->isRemembered ? "the way that an earlier process found fastest"
                                                                : "the cost model's way");
        }
    }
    Decision decision{config, wantsTime(*config, entry.untimedLaunches + 1 >= kBriefSampling)};
    decision.learnsFromTime =
        decision.wantsTime || !config->isExact() || (config->tuning && config->tuning->contest.isActive());
    decision.launches = decision.wantsTime ? std::exchange(entry.untimedLaunches, 0) + 1 : 1;
    if (!decision.wantsTime) entry.untimedLaunches = std::min(entry.untimedLaunches + 1, kBriefSampling);
    return decision;
}

bool DeviceProgram::wantsTime(const TunedConfiguration& config, bool isSampled) const {
    if (!config.isExact()) return isSampled || config.isClearlyWorse() || !config.isBrief();
    if (!config.tuning) return false;
    const Contest& contest = config.tuning->contest;
    if (!contest.isActive()) return isSampled && config.estimate == Seconds{};
    return isSampled || contest.awaits(config.choice) || !config.isBrief();
}

std::shared_ptr<const TunedConfiguration> DeviceProgram::configureChoice(const CacheEntry& entry,
                                                                         const LaunchRequest& request, Choice choice,
                                                                         LaunchReport& report) {
    const Preference preference{
        .constantMemory = entry.constantMemory,
        .windowed = entry.windowGroup > 0,
        .footprint = &entry.footprint,
        .schedule = entry.choices.ranking->contenders.at(choice.schedule),
        .group = entry.windowGroup > 0 ? GroupBounds{entry.windowGroup} : entry.groups[choice.group],
        .choices = &entry.choices,
        .waitsForBuild = entry.mode != TuningMode::On};
    TunedConfiguration config{configurator_.configure(request, preference, report), choice};
    if (entry.mode == TuningMode::Sample && !variants_.scheduleError().empty())
        throw Refusal(variants_.scheduleError());
    if (entry.tuning && !entry.tuning->contest.isSettled()) config.tuning = entry.tuning;
    config.warmUp =
        &warmUps_[{config.variantIndex, config.localSize, std::ranges::max(config.ndRange.global) >= kWideRange}];
    config.longestCompile =
        std::max<Seconds>(kLongestCompile, (device_->isCpu() ? kBuildsPerCompileOnCpu : 0) * variants_.slowestBuild());
    const Ranking& ranking = *entry.choices.ranking;
    if (!kernel_->hasOpenLoops) {
        config.estimate = Seconds(ranking.seconds);
        config.estimateOnHost = Seconds(ranking.secondsOnHost);
    }
    const auto used = std::ranges::find(ranking.substitutes, config.variant->variant().schedule);
    if (used != ranking.substitutes.end()) config.loss = Seconds(ranking.losses[used - ranking.substitutes.begin()]);
    config.isFinal = config.isExact() && !config.tuning && !cyclesThroughChoices(entry.mode);
    return std::make_shared<const TunedConfiguration>(std::move(config));
}

/// Null if the champion should run: no trial is due, or the challenger's variant is still being built.
std::shared_ptr<const TunedConfiguration> DeviceProgram::findChallenger(const CacheEntry& entry,
                                                                        const LaunchRequest& request,
                                                                        LaunchReport& report) {
    const std::shared_ptr<const TunedConfiguration> champion = entry.config;
    Contest& contest = champion->tuning->contest;
    // A challenger may be slow, so it gets no further launch until the time of its last is known.
    const auto isTrial = [&](const PendingTime& each) {
        return each.config->tuning == champion->tuning && each.config->choice != champion->choice;
    };
    if (std::ranges::any_of(pending_, isTrial)) return nullptr;
    while (const std::optional<Choice> choice = contest.challenger()) {
        VariantSpec wanted = champion->wanted;
        wanted.schedule = entry.choices.ranking->contenders.at(choice->schedule);
        wanted.isUnpadded = wanted.schedule.isAsWritten && configurator_.staysUnpadded(request);
        const bool isHopeless =
            wanted.schedule.isAsWritten && !champion->wanted.schedule.isAsWritten &&
            !entry.choices.ranking->asWrittenMayBeat(contest.championTime().count() / request.shape.passes);
        const Variants::State state = isHopeless ? Variants::State::Unavailable : variants_.prepare(wanted, true);
        if (state == Variants::State::Building) return nullptr;
        if (state == Variants::State::Ready && configurator_.allowsGivenGroup(request, wanted)) {
            std::shared_ptr<const TunedConfiguration> config = configureChoice(entry, request, *choice, report);
            const bool differs = config->variant != champion->variant || config->ndRange != champion->ndRange;
            if (differs && config->variant->variant() == wanted) return config;
        }
        contest.skip();
        if (contest.isSettled()) saveTuning(*champion->tuning);
    }
    return nullptr;
}

void DeviceProgram::requireWorthwhile(int hostThreads) const {
    if (!hostRace_.isLost(hostThreads)) return;
    throw Refusal(device_->info().name +
                  " has no double arithmetic, and the integer code in its place has been far slower than JVM threads; "
                  "use float, and write literals as 1.0f");
}

bool DeviceProgram::recordRejectedGroup(const Configuration& config) {
    const std::lock_guard lock(mutex_);
    ++changes_;
    if (configurator_.recordRejectedGroup(config.localSize)) return true;
    configurator_.forgetRejectedGroups();
    return false;
}

bool DeviceProgram::recordTime(const Decision& decision, const Timing& timing, int passes, Workload workload) {
    noteTime(*decision.config, timing, passes);
    if (!decision.learnsFromTime && workload.empty()) return false;
    const std::lock_guard lock(mutex_);
    return learn(*decision.config, timing, std::move(workload));
}

bool DeviceProgram::expectTime(PendingTime pending) {
    std::unique_lock lock(mutex_);
    const TunedConfiguration& config = *pending_.emplace_back(std::move(pending)).config;
    const bool isTuning = !config.isExact() || (config.tuning && config.tuning->contest.isActive());
    if (pending_.size() <= kMostPendingTimes) return isTuning;
    const std::shared_ptr<const KernelTimer> oldest = pending_.front().timer;
    lock.unlock();
    try {
        static_cast<void>(oldest->await());
    } catch (const cl::Error&) {
        // The next use of its results reports the failure.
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
void DeviceProgram::noteTime(const TunedConfiguration& config, const Timing& timing, int passes) {
    if (timing.isCold && timing.time < config.longestCompile) return;
    lastSeconds_.store(timing.time.count(), std::memory_order_relaxed);
    const Seconds pass = timing.time / passes;
    if (config.estimateOnHost > Seconds{}) hostRace_.record(timing.time, config.estimateOnHost * passes);
    if (config.estimate > Seconds{} && std::max(pass, config.estimate) > kShortestUsefulTime)
        slowdown_.store(std::min(pass / config.estimate, kMostSlowdown), std::memory_order_relaxed);
}

bool DeviceProgram::learn(const TunedConfiguration& config, const Timing& timing, Workload workload) {
    // A first launch may include the driver's compiling, so it never replaces an earlier time.
    if (!workload.empty() && (!timing.isCold || lastWorkload_.empty())) {
        lastWorkload_ = std::move(workload);
        lastWorkloadTime_ = timing.time;
        isWorkloadTimeWarm_ = !timing.isCold || timing.time > config.longestCompile;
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

bool DeviceProgram::paysForBuild(const TunedConfiguration& config, const Timing& timing) {
    const bool recurs = std::exchange(hasRunInexact_, true);
    if (timing.time >= kLongLaunch && !timing.isCold) return true;
    if (config.isClearlyWorse()) return recurs;
    auto missed = std::ranges::find(timeWithout_, config.wanted.schedule, &std::pair<Schedule, Seconds>::first);
    if (missed == timeWithout_.end()) missed = timeWithout_.emplace(missed, config.wanted.schedule, Seconds{});
    if (!timing.isCold) missed->second += timing.time * timing.launches;
    return missed->second >= kBuildStall;
}

void DeviceProgram::recordTrial(const TunedConfiguration& config, const Timing& timing) {
    Tuning& tuning = *config.tuning;
    if (config.choice != tuning.contest.state().champion) {
        tuning.challengerVariant = config.variantIndex;
        if (logsInfo()) tuning.challengerText = describeChoice(config);
    }
    const std::optional<Contest::Verdict> verdict = tuning.contest.record(config.choice, timing);
    if (!verdict) return;
    logInfo(fmt::format("{} on {}: a trial took {:.2f} times as long as the best way so far, and {}. {}", code_->name,
                        device_->info().name, verdict->ratio, verdict->won ? "wins" : "loses", tuning.challengerText));
    if (verdict->won) variants_.save(tuning.challengerVariant);
    saveTuning(tuning);
}

void DeviceProgram::saveTuning(Tuning& tuning) {
    tuning.isUnreported = true;
    tuner_.remember(tuning);
    if (tuning.contest.isSettled()) ++changes_;
}

void DeviceProgram::logChoice(const CacheEntry& entry, const TunedConfiguration& config,
                              std::string_view reason) const {
    if (!logsInfo()) return;
    const Size3 global = entry.globalSize;
    std::string text = fmt::format("{} on {}: {} items run in {}. {}", code_->name, device_->info().name,
                                   sizeText(global, dimensionsOf(global)), reason, describeGroup(config));
    const VariantSpec& variant = config.variant->variant();
    if (const std::string& why = entry.choices.ranking->whyAsWritten; variant.schedule.isAsWritten && !why.empty())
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
