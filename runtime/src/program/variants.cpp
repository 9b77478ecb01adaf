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
    Variant wanted;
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

bool serves(const Variant& built, const Variant& wanted) {
    if (built.constantMemory && !wanted.constantMemory) return false;
    if (built.groupSize[0] > 0 && built.groupSize != wanted.groupSize) return false;

    if (built.tiling != wanted.tiling || built.windowed != wanted.windowed) return false;
    return std::ranges::equal(built.proved, wanted.proved,
                              [](bool assumed, bool proved) { return proved || !assumed; });
}

Variant withTiling(Variant variant, const Tiling& tiling) {
    variant.tiling = tiling;
    return variant;
}

}  // namespace

int Variants::select(const Variant& wanted, LaunchReport& report) {
    if (wanted.tiling == Tiling{}) return selectUntiled(wanted, report);
    if (const int tiled = selectTiled(wanted, report); tiled >= 0) return tiled;
    return selectUntiled(withTiling(wanted, {}), report);
}

int Variants::findStandIn(const Variant& wanted, std::span<const Tiling> tilings) const {
    int found = bestBuilt(wanted);
    for (auto tiling = tilings.begin(); found < 0 && tiling != tilings.end(); ++tiling) {
        found = bestBuilt(withTiling(wanted, *tiling));
    }
    return found;
}

/// The built variant that serves with the fewest checks, or -1.
int Variants::bestBuilt(const Variant& wanted) const {
    int best = -1;
    if (!canUse(wanted.tiling)) return best;
    const auto strength = [&](int index) { return std::ranges::count(at(index).variant().proved, true); };
    for (int index = 0; index < size(); ++index) {
        if (at(index).variant() == wanted) return index;
        if (serves(at(index).variant(), wanted) && (best < 0 || strength(index) > strength(best))) best = index;
    }
    return best;
}

bool Variants::canUse(const Tiling& tiling) const {
    return tiling == Tiling{} || std::ranges::count(failedTilings_, tiling) == 0;
}

bool Variants::hasFailed(const Variant& wanted) const {
    return !rejection_.empty() || std::ranges::count(failedTilings_, wanted.tiling) != 0;
}

/// There are few tilings and each gains much, so the first variant of each is always built.
bool Variants::isWorthBuilding(const Variant& wanted) const {
    const auto hasTiling = [&](const Built& built) { return built.variant->variant().tiling == wanted.tiling; };
    return !hasFailed(wanted) && (mayBuildExact() || std::ranges::none_of(built_, hasTiling));
}

bool Variants::mayBuildExact() const {
    return exactBuilds_ < kFreeBuilds || (exactBuilds_ < kMostExactBuilds && inexactTime_ > 4 * slowestBuild_);
}

int Variants::selectTiled(const Variant& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if ((best >= 0 && at(best).variant() == wanted) || !isWorthBuilding(wanted)) return best;
    try {
        return build(wanted, report);
    } catch (const std::exception& error) {
        logInfo(code_->name + " stays untiled: " + error.what());
        giveUp(wanted.tiling);
        return best;
    }
}

int Variants::selectUntiled(const Variant& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if (best >= 0 && (at(best).variant() == wanted || !isWorthBuilding(wanted))) return best;
    if (mayBuildExact()) return build(wanted, report);

    // Each such build proves strictly less than all before it, so their number is bounded.
    Variant common = wanted;
    common.groupSize = {};
    for (const Built& built : built_) {
        for (std::size_t proof = 0; proof < common.proved.size(); ++proof) {
            common.proved[proof] = common.proved[proof] && built.variant->variant().proved[proof];
        }
    }
    return build(common, report);
}

bool Variants::chargeInexact(const Variant& wanted, std::chrono::nanoseconds kernelTime) {
    inexactTime_ += kernelTime;
    return isWorthBuilding(wanted);
}

int Variants::build(const Variant& variant, LaunchReport& report) {
    if (!rejection_.empty()) throw Refusal(rejection_);
    const auto start = Clock::now();
    std::shared_ptr<BuiltVariant> built;
    try {
        runOnLargeStack([&] {
            const BuildPermit permit;
            built = std::make_shared<BuiltVariant>(*device_, *code_, variant);
            built->save();
        });
    } catch (const Refusal& refusal) {
        if (variant.tiling == Tiling{} && !variant.windowed) rejection_ = refusal.what();
        throw;
    }
    const std::chrono::nanoseconds time = Clock::now() - start;
    add(std::move(built), time, false);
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

Variants::State Variants::prepare(const Variant& wanted, bool isOnTrial) {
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
                if (!job->isOnTrial) job->built->save();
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
    } else {
        giveUp(ended->wanted.tiling);
    }
    return ended->time;
}

void Variants::save(int index) {
    runInBackground([variant = built_.at(static_cast<std::size_t>(index)).variant] { variant->save(); });
}

bool Variants::claimFirstUse(int index) {
    return !std::exchange(built_.at(static_cast<std::size_t>(index)).isUsed, true);
}

}  // namespace bytelift
