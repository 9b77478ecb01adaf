#include "program/variants.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <utility>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/log.hpp"
#include "program/background.hpp"

namespace bytelift {

/// The background thread owns the rest until it sets `isDone`.
struct Variants::Pending {
    VariantSpec wanted;
    bool isOnTrial = false;
    std::shared_ptr<BuiltVariant> built;
    std::chrono::nanoseconds time{};
    std::atomic<bool> isDone{false};
};

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kFreeBuilds = 3;
constexpr int kMostExactBuilds = 8;
constexpr int kMostBuildsForTrials = 32;

bool serves(const VariantSpec& built, const VariantSpec& wanted) {
    if (built.constantMemory && !wanted.constantMemory) return false;
    if (built.groupSize[0] > 0 && built.groupSize != wanted.groupSize) return false;

    if (built.schedule != wanted.schedule || built.windowed != wanted.windowed) return false;
    if (built.isUnpadded && !wanted.isUnpadded) return false;
    if (built.schedule.restsOnProofs()) return built.proved == wanted.proved;
    return std::ranges::equal(built.proved, wanted.proved,
                              [](bool assumed, bool proved) { return proved || !assumed; });
}

VariantSpec withSchedule(VariantSpec variant, const Schedule& schedule) {
    variant.schedule = schedule;
    variant.isUnpadded = variant.isUnpadded && schedule.isAsWritten;
    return variant;
}

/// PoCL aborts if it is asked for the binary of a kernel with a fixed group while that kernel runs.
bool mayBeSavedLater(const VariantSpec& variant) {
    return !variant.schedule.requiredGroup();
}

/// PoCL compiles a kernel once more to give its binary. For a schedule's long code, that would double the first launch.
bool mayPutOffSaving(const Device& device, const VariantSpec& variant) {
    return device.isCpu() && !variant.schedule.isAsWritten && mayBeSavedLater(variant);
}

}  // namespace

int Variants::select(const VariantSpec& wanted, LaunchReport& report) {
    if (wanted.schedule.isAsWritten) return selectAsWritten(wanted, report);
    if (const int built = selectScheduled(wanted, report); built >= 0) return built;
    return selectAsWritten(withSchedule(wanted, {}), report);
}

int Variants::findSubstitute(const VariantSpec& wanted, std::span<const Schedule> schedules) const {
    int found = bestBuilt(wanted);
    for (auto schedule = schedules.begin(); found < 0 && schedule != schedules.end(); ++schedule) {
        found = bestBuilt(withSchedule(wanted, *schedule));
    }
    return found;
}

/// The built variant that serves with the fewest checks, or -1.
int Variants::bestBuilt(const VariantSpec& wanted) const {
    int best = -1;
    if (!canUse(wanted.schedule)) return best;
    const auto strength = [&](int index) { return std::ranges::count(at(index).variant().proved, true); };
    for (int index = 0; index < size(); ++index) {
        if (at(index).variant() == wanted) return index;
        if (serves(at(index).variant(), wanted) && (best < 0 || strength(index) > strength(best))) best = index;
    }
    return best;
}

bool Variants::canUse(const Schedule& schedule) const {
    return schedule.isAsWritten || std::ranges::count(failedSchedules_, schedule) == 0;
}

bool Variants::hasFailed(const VariantSpec& wanted) const {
    return !rejection_.empty() || std::ranges::count(failedSchedules_, wanted.schedule) != 0;
}

/// There are few schedules and each gains much, so the first variant of each is always built.
bool Variants::isWorthBuilding(const VariantSpec& wanted) const {
    const auto hasSchedule = [&](const Built& built) { return built.variant->variant().schedule == wanted.schedule; };
    return !hasFailed(wanted) && (mayBuildExact() || std::ranges::none_of(built_, hasSchedule));
}

bool Variants::mayBuildExact() const {
    return exactBuilds_ < kFreeBuilds || (exactBuilds_ < kMostExactBuilds && inexactTime_ > 4 * slowestBuild_);
}

int Variants::selectScheduled(const VariantSpec& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if ((best >= 0 && at(best).variant() == wanted) || !isWorthBuilding(wanted)) return best;
    try {
        return build(wanted, report);
    } catch (const std::exception& error) {
        scheduleError_ = code_->name + " gives up the schedule " + keyOf(wanted.schedule) + ": " + error.what();
        logInfo(scheduleError_);
        giveUp(wanted.schedule);
        return best;
    }
}

int Variants::selectAsWritten(const VariantSpec& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if (best >= 0 && (at(best).variant() == wanted || !isWorthBuilding(wanted))) return best;
    if (mayBuildExact()) return build(wanted, report);

    // Each such build assumes strictly less than all before it, so their number is bounded.
    VariantSpec common = wanted;
    common.groupSize = {};
    common.isUnpadded = false;
    for (const Built& built : built_) {
        for (std::size_t proof = 0; proof < common.proved.size(); ++proof) {
            common.proved[proof] = common.proved[proof] && built.variant->variant().proved[proof];
        }
    }
    return build(common, report);
}

bool Variants::chargeInexact(const VariantSpec& wanted, std::chrono::nanoseconds kernelTime) {
    inexactTime_ += kernelTime;
    return isWorthBuilding(wanted);
}

int Variants::build(const VariantSpec& variant, LaunchReport& report) {
    if (!rejection_.empty()) throw Refusal(rejection_);
    const auto start = Clock::now();
    std::shared_ptr<BuiltVariant> built;
    try {
        runOnLargeStack([&] {
            const BuildPermit permit;
            built = std::make_shared<BuiltVariant>(*device_, *code_, variant);
            if (!mayPutOffSaving(*device_, variant)) built->save();
        });
    } catch (const Refusal& refusal) {
        if (variant.schedule.isAsWritten && !variant.windowed) rejection_ = refusal.what();
        throw;
    }
    const std::chrono::nanoseconds time = Clock::now() - start;
    add(std::move(built), time, false);
    if (mayPutOffSaving(*device_, variant)) save(size() - 1);
    report.buildTime += time;
    return size() - 1;
}

void Variants::add(std::shared_ptr<BuiltVariant> variant, std::chrono::nanoseconds buildTime, bool isOnTrial) {
    built_.push_back({std::move(variant)});
    slowestBuild_ = std::max(slowestBuild_, buildTime);
    if (isOnTrial) return;
    ++exactBuilds_;
    inexactTime_ = {};
}

Variants::State Variants::prepare(const VariantSpec& wanted, bool isOnTrial) {
    if (const int best = bestBuilt(wanted); best >= 0 && at(best).variant() == wanted) return State::Ready;
    if (hasFailed(wanted) || (isOnTrial && size() >= kMostBuildsForTrials)) return State::Unavailable;
    if (pending_) return State::Building;
    auto pending = std::make_shared<Pending>();
    pending->wanted = wanted;
    pending->isOnTrial = isOnTrial;
    try {
        runInBackground([device = device_, code = *code_, awaited = std::weak_ptr(pending)] {
            const std::shared_ptr<Pending> job = awaited.lock();
            if (!job) return;
            const auto start = Clock::now();
            try {
                job->built = std::make_shared<BuiltVariant>(*device, code, job->wanted);
                const bool cannotWait = device->isCpu() && !mayBeSavedLater(job->wanted);
                if (cannotWait || (!job->isOnTrial && !mayPutOffSaving(*device, job->wanted))) job->built->save();
            } catch (const std::exception& error) {
                logInfo("a variant of " + code.name + " was not built: " + error.what());
            }
            job->time = std::max<std::chrono::nanoseconds>(Clock::now() - start, std::chrono::nanoseconds(1));
            job->isDone = true;
        });
    } catch (const std::system_error&) {
        return State::Unavailable;
    }
    pending_ = std::move(pending);
    return State::Building;
}

std::chrono::nanoseconds Variants::collect() {
    if (!pending_ || !pending_->isDone) return {};
    const std::shared_ptr<Pending> ended = std::exchange(pending_, nullptr);
    if (ended->built) {
        add(ended->built, ended->time, ended->isOnTrial);
        if (!ended->isOnTrial && mayPutOffSaving(*device_, ended->wanted)) save(size() - 1);
    } else {
        giveUp(ended->wanted.schedule);
    }
    return ended->time;
}

void Variants::save(int index) {
    const std::shared_ptr<BuiltVariant>& built = built_.at(static_cast<std::size_t>(index)).variant;
    if (!built->isUnsaved()) return;
    const auto job = [kept = std::weak_ptr(built)] {
        if (const std::shared_ptr<BuiltVariant> variant = kept.lock()) variant->save();
    };
    try {
        mayPutOffSaving(*device_, built->variant()) ? runWhenIdle(job) : runInBackground(job);
    } catch (const std::system_error& error) {
        logInfo(code_->name + " is not cached: " + error.what());
    }
}

bool Variants::claimFirstUse(int index) {
    return !std::exchange(built_.at(static_cast<std::size_t>(index)).isUsed, true);
}

}  // namespace bytelift
