#include "tuning/contest.hpp"

#include <algorithm>
#include <utility>

namespace bytelift {
namespace {

constexpr int kLaunchesBeforeTrials = 4;
constexpr std::size_t kChampionSamples = 12;
/// Where either's times differ by more than this ratio, a trial takes more launches.
constexpr double kSteadyRatio = 1.15;
constexpr std::size_t kSteadySamples = 2;
constexpr std::size_t kNoisySamples = 8;
/// A challenger wins below this share of the champion's time, and may be dropped early above the other.
constexpr double kWinningRatio = 0.97;
constexpr double kHopelessRatio = 1.15;
/// The share of the kernel's time that trials may cost.
constexpr double kBudgetShare = 0.25;
/// A CPU's builds halve the program's speed while they last. That seldom pays if the champion is near its estimate.
constexpr double kBudgetShareAsExpected = 0.06;
constexpr double kNearEstimate = 1.5;

struct TrialCosts {
    Seconds shortestLaunch;  ///< Below this, the time is mostly the driver's.
    Seconds trial;           ///< What one is expected to cost, beyond one launch.
    Seconds longestColdStart;
    Seconds patience;   ///< What a hopeless challenger may lose, in case other work only held it up.
    double buildShare;  ///< How much of a background build's time is taken from the program.
};
// NVIDIA's driver holds up all launches during part of each build.
constexpr TrialCosts kGpuCosts{Seconds(25e-6), Seconds(0.05), Seconds(0.5), Seconds(0), 0.2};
constexpr TrialCosts kCpuCosts{Seconds(100e-6), Seconds(0.1), Seconds(2), Seconds(0.04), 0.5};

const TrialCosts& trialCostsOf(const ContestRules& rules) {
    return rules.isCpu ? kCpuCosts : kGpuCosts;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

bool isSteady(const std::vector<double>& paces) {
    return std::ranges::max(paces) <= kSteadyRatio * std::ranges::min(paces);
}

}  // namespace

Contest::Contest(ContestRules rules, ContestState state) : rules_(rules) {
    const auto isBelow = [](int value, int end) { return value >= 0 && value < end; };
    if (isBelow(state.champion.schedule, rules.schedules) && isBelow(state.champion.group, rules.groups) &&
        isBelow(state.trials, trialCount() + 1)) {
        state_ = state;
    }
}

bool Contest::isActive() const {
    return !isSettled() && (championPaces_.empty() || championTime_ >= trialCostsOf(rules_).shortestLaunch);
}

/// Schedules differ more than groups do, so they come first.
Choice Contest::nextChallenger() const {
    const int trial = state_.trials;
    const Choice champion = state_.champion;
    return trial + 1 < rules_.schedules ? Choice{trial + 1, champion.group}
                                        : Choice{champion.schedule, trial + 2 - rules_.schedules};
}

bool Contest::mayBeginTrial() const {
    const bool isAsExpected = rules_.isCpu && championTime_ <= kNearEstimate * estimate_;
    return isActive() && launches_ >= kLaunchesBeforeTrials && championPaces_.size() >= kSteadySamples &&
           spent_ + trialCostsOf(rules_).trial + championTime_ <=
               (isAsExpected ? kBudgetShareAsExpected : kBudgetShare) * total_;
}

std::optional<Choice> Contest::challenger() const {
    if (!isOnTrial_ || trial_.isChampionsTurn) return std::nullopt;
    return nextChallenger();
}

void Contest::skip() {
    ++state_.trials;
    trial_ = {};
    isOnTrial_ = mayBeginTrial();
}

void Contest::chargeBuild(Seconds time) {
    if (isOnTrial_) spent_ += trialCostsOf(rules_).buildShare * time;
}

std::optional<Contest::Verdict> Contest::record(Choice choice, const Timing& timing) {
    if (isSettled()) return std::nullopt;
    if (choice == state_.champion) return recordChampion(timing);
    return challenger() == choice ? recordChallenger(timing) : std::nullopt;
}

std::optional<Contest::Verdict> Contest::recordChampion(const Timing& timing) {
    ++launches_;
    if (timing.isCold && timing.time < trialCostsOf(rules_).longestColdStart) return std::nullopt;
    total_ += timing.time * timing.launches;
    estimate_ = timing.estimate;
    if (championPaces_.size() == kChampionSamples) championPaces_.erase(championPaces_.begin());
    const double pace = timing.time.count() / timing.items;
    championPaces_.push_back(pace);
    championTime_ = Seconds(median(championPaces_) * timing.items);
    if (std::exchange(trial_.isChampionsTurn, false)) {
        trial_.champion.push_back(pace);
        const bool isCalm = isSteady(championPaces_) && isSteady(trial_.challenger);
        if (trial_.challenger.size() < (isCalm ? kSteadySamples : kNoisySamples)) return std::nullopt;
        return decide(challengerLeads(), std::ranges::min(trial_.challenger) / std::ranges::min(trial_.champion));
    }
    isOnTrial_ = isOnTrial_ || mayBeginTrial();
    return std::nullopt;
}

std::optional<Contest::Verdict> Contest::recordChallenger(const Timing& timing) {
    const Seconds usual(median(championPaces_) * timing.items);
    total_ += usual;
    spent_ += std::max(timing.time - usual, Seconds{});
    const TrialCosts& costs = trialCostsOf(rules_);
    const Seconds time = timing.time - (timing.isCold ? costs.longestColdStart : Seconds{});
    trial_.loss += std::max(time - usual, Seconds{});
    const double pace = timing.time.count() / timing.items;
    const double hopeless = kHopelessRatio * std::ranges::max(championPaces_);
    if (time.count() / timing.items > hopeless && trial_.loss >= costs.patience &&
        std::ranges::all_of(trial_.challenger, [&](double earlier) { return earlier > hopeless; }))
        return decide(false, pace / median(championPaces_));
    if (timing.isCold && timing.time >= kWinningRatio * usual) return std::nullopt;
    if (trial_.champion.empty()) trial_.champion.push_back(championPaces_.back());
    trial_.challenger.push_back(pace);
    trial_.isChampionsTurn = true;
    return std::nullopt;
}

/// Noise only adds to a time, so the best times are compared. The best two must agree, as the work itself may vary.
bool Contest::challengerLeads() {
    std::ranges::sort(trial_.challenger);
    std::ranges::sort(trial_.champion);
    return trial_.challenger[0] < kWinningRatio * trial_.champion[0] &&
           trial_.challenger[1] < kWinningRatio * trial_.champion[1];
}

Contest::Verdict Contest::decide(bool won, double ratio) {
    const Verdict verdict{nextChallenger(), ratio, won};
    if (won) {
        state_.champion = verdict.challenger;
        championPaces_ = trial_.challenger;
        std::ranges::reverse(championPaces_);
        championTime_ *= verdict.ratio;
    }
    skip();
    return verdict;
}

}  // namespace bytelift
