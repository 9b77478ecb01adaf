#include "tuning/contest.hpp"

#include <algorithm>

namespace bytelift {
namespace {

constexpr int kLaunchesBeforeTrials = 4;
constexpr std::size_t kChampionSamples = 12;
/// Where the champion's times differ by more than this ratio, a trial takes more launches.
constexpr double kSteadyRatio = 1.15;
constexpr std::size_t kSteadySamples = 2;
constexpr std::size_t kNoisySamples = 6;
/// A challenger wins below this share of the champion's time, and gets no second launch above the other.
constexpr double kWinningRatio = 0.97;
constexpr double kHopelessRatio = 1.15;
/// The share of the kernel's time that trials may cost.
constexpr double kBudgetShare = 0.25;

struct TrialCosts {
    Seconds shortestLaunch;  ///< Below this, the time is mostly the driver's.
    Seconds trial;           ///< What one is expected to cost, beyond one launch.
    Seconds longestColdStart;
    double buildShare;  ///< How much of a background build's time is taken from the program.
};
// NVIDIA's driver holds up all launches during part of each build.
constexpr TrialCosts kGpuCosts{Seconds(25e-6), Seconds(0.05), Seconds(0.5), 0.2};
constexpr TrialCosts kCpuCosts{Seconds(100e-6), Seconds(0.1), Seconds(2), 0.5};

const TrialCosts& trialCostsOf(const ContestRules& rules) {
    return rules.isCpu ? kCpuCosts : kGpuCosts;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

Contest::Contest(ContestRules rules, Standing standing) : rules_(rules) {
    const auto isBelow = [](int value, int end) { return value >= 0 && value < end; };
    if (isBelow(standing.champion.schedule, rules.schedules) && isBelow(standing.champion.group, rules.groups) &&
        isBelow(standing.trials, trialCount() + 1)) {
        standing_ = standing;
    }
}

bool Contest::isActive() const {
    return !isSettled() && (championPaces_.empty() || championTime_ >= trialCostsOf(rules_).shortestLaunch);
}

/// Groups need no build, and on a CPU they matter more, so there they come first.
Choice Contest::nextChallenger() const {
    const int trial = standing_.trials;
    const Choice champion = standing_.champion;
    if (rules_.isCpu) {
        return trial + 1 < rules_.groups ? Choice{champion.schedule, trial + 1}
                                         : Choice{trial + 2 - rules_.groups, champion.group};
    }
    return trial + 1 < rules_.schedules ? Choice{trial + 1, champion.group}
                                        : Choice{champion.schedule, trial + 2 - rules_.schedules};
}

bool Contest::mayBeginTrial() const {
    return isActive() && launches_ >= kLaunchesBeforeTrials && championPaces_.size() >= kSteadySamples &&
           spent_ + trialCostsOf(rules_).trial + championTime_ <= kBudgetShare * total_;
}

std::optional<Choice> Contest::challenger() const {
    if (!isOnTrial_ || awaitsConfirmation_) return std::nullopt;
    return nextChallenger();
}

void Contest::skip() {
    ++standing_.trials;
    challengerPaces_.clear();
    awaitsConfirmation_ = false;
    isOnTrial_ = mayBeginTrial();
}

void Contest::chargeBuild(Seconds time) {
    if (isOnTrial_) spent_ += trialCostsOf(rules_).buildShare * time;
}

std::optional<Contest::Verdict> Contest::record(Choice choice, const Timing& timing) {
    if (isSettled()) return std::nullopt;
    if (choice == standing_.champion) return recordChampion(timing);
    return challenger() == choice ? recordChallenger(timing) : std::nullopt;
}

std::optional<Contest::Verdict> Contest::recordChampion(const Timing& timing) {
    ++launches_;
    if (timing.isCold && timing.time < trialCostsOf(rules_).longestColdStart) return std::nullopt;
    total_ += timing.time * timing.launches;
    if (championPaces_.size() == kChampionSamples) championPaces_.erase(championPaces_.begin());
    const double pace = timing.time.count() / timing.items;
    championPaces_.push_back(pace);
    championTime_ = Seconds(median(championPaces_) * timing.items);
    if (awaitsConfirmation_) {
        // The work itself may have become lighter meanwhile.
        return decide(challengerLeads(), median(challengerPaces_));
    }
    isOnTrial_ = isOnTrial_ || mayBeginTrial();
    return std::nullopt;
}

std::optional<Contest::Verdict> Contest::recordChallenger(const Timing& timing) {
    const Seconds usual(median(championPaces_) * timing.items);
    total_ += usual;
    spent_ += std::max(timing.time - usual, Seconds{});
    const double pace = timing.time.count() / timing.items;
    const Seconds allowance = timing.isCold ? trialCostsOf(rules_).longestColdStart : Seconds{};
    const bool isSteady = std::ranges::max(championPaces_) <= kSteadyRatio * std::ranges::min(championPaces_);
    const Seconds slowest(std::ranges::max(championPaces_) * timing.items);
    if (timing.time - allowance > kHopelessRatio * slowest && challengerPaces_.empty()) return decide(false, pace);
    if (timing.isCold && timing.time >= kWinningRatio * usual) return std::nullopt;
    challengerPaces_.push_back(pace);
    const std::size_t samples = challengerPaces_.size();
    if (samples < kSteadySamples) return std::nullopt;
    if (!isSteady && samples < kNoisySamples && std::ranges::min(challengerPaces_) < median(championPaces_))
        return std::nullopt;
    awaitsConfirmation_ = challengerLeads();
    return awaitsConfirmation_ ? std::nullopt : std::optional(decide(false, median(challengerPaces_)));
}

/// Other work only ever adds to a time, so the best times say most.
bool Contest::challengerLeads() const {
    return median(challengerPaces_) < kWinningRatio * median(championPaces_) &&
           std::ranges::min(challengerPaces_) < kWinningRatio * std::ranges::min(championPaces_);
}

Contest::Verdict Contest::decide(bool won, double pace) {
    const Verdict verdict{nextChallenger(), pace / median(championPaces_), won};
    if (won) {
        standing_.champion = verdict.challenger;
        championPaces_ = challengerPaces_;
        championTime_ *= verdict.ratio;
    }
    skip();
    return verdict;
}

}  // namespace bytelift
