// Finds the fastest way to run one kind of launch, from the times of the launches that the program makes anyway.
//
// A champion runs until the time that it has taken pays for a trial. Then a challenger, which differs from it in its
// schedule or in its group, alternates with it for a few launches, so that both meet the same load on the
// machine. One that is clearly faster takes its place. Each challenger is tried once, so a contest ends.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

namespace bytelift {

using Seconds = std::chrono::duration<double>;

/// Positions in a launch's lists of schedules and of group rules. The cost model's choice is the first of each.
struct Choice {
    int schedule = 0;
    int group = 0;

    bool operator==(const Choice&) const = default;
};

struct ContestRules {
    int schedules = 1;
    int groups = 1;
    /// A CPU device shares its cores with the compiler, and compiles again at the first launch of each group shape.
    bool isCpu = false;
};

/// The state of a contest that is kept on disk.
struct ContestState {
    Choice champion;
    int trials = 0;  ///< The challengers that have had their turn.
};

struct Timing {
    Seconds time;
    double items = 1;     ///< Of all passes.
    bool isCold = false;  ///< The driver may have compiled or loaded code during the launch.
    int launches = 1;     ///< This one, and those before it that were not timed.
    Seconds estimate{};   ///< The cost model's for its first choice, if it has one.
};

/// Not thread-safe.
class Contest {
public:
    struct Verdict {
        Choice challenger;
        double ratio;  ///< Its time over the champion's.
        bool won;
    };

    /// A state that does not fit the rules is ignored.
    Contest(ContestRules rules, ContestState state);

    [[nodiscard]] const ContestState& state() const { return state_; }
    [[nodiscard]] bool isSettled() const { return state_.trials >= trialCount(); }

    /// Whether it is unsettled, and the launches are long enough to tell one way from another.
    [[nodiscard]] bool isActive() const;

    /// What a launch of the champion takes. Zero before the first is timed.
    [[nodiscard]] Seconds championTime() const { return championTime_; }

    /// Whether the current trial needs the time of a launch with this choice.
    [[nodiscard]] bool awaits(Choice choice) const { return trial_.isChampionsTurn || choice != state_.champion; }

    /// The choice that the next launch should try, if not the champion's.
    [[nodiscard]] std::optional<Choice> challenger() const;

    /// Passes over a challenger that cannot run, or that is no different from the champion.
    void skip();

    /// Charges a challenger's build to the budget.
    void chargeBuild(Seconds time);

    std::optional<Verdict> record(Choice choice, const Timing& timing);

private:
    /// Paces are seconds per item.
    struct Trial {
        std::vector<double> challenger;
        std::vector<double> champion;  ///< Of its launches before and after each of the challenger's.
        Seconds loss{};
        bool isChampionsTurn = false;
    };

    [[nodiscard]] int trialCount() const { return rules_.schedules + rules_.groups - 2; }
    [[nodiscard]] Choice nextChallenger() const;
    [[nodiscard]] bool mayBeginTrial() const;
    [[nodiscard]] bool challengerLeads();
    std::optional<Verdict> recordChampion(const Timing& timing);
    std::optional<Verdict> recordChallenger(const Timing& timing);
    Verdict decide(bool won, double ratio);

    ContestRules rules_;
    ContestState state_;
    int launches_ = 0;
    Seconds total_{};
    Seconds spent_{};  ///< On builds, and on challengers beyond what the champion would have taken.
    Seconds championTime_{};
    Seconds estimate_{};
    bool isOnTrial_ = false;
    Trial trial_;
    std::vector<double> championPaces_;  ///< The latest last.
};

}  // namespace bytelift
