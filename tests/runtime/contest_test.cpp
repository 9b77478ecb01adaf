#include "tuning/contest.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <random>
#include <set>
#include <utility>

#include "tuning/schedule_chooser.hpp"

namespace bytelift::testing {
namespace {

struct Outcome {
    Choice champion;
    int launches = 0;
    int trialLaunches = 0;
    double seconds = 0;
};

/// Launches until the contest is settled. `secondsOf(choice, launch)` plays the device.
Outcome play(ContestRules rules, const std::function<double(Choice, int)>& secondsOf, int mostLaunches = 100'000) {
    Contest contest(rules, {});
    Outcome outcome;
    std::set<std::pair<int, int>> warm;
    for (; !contest.isSettled() && outcome.launches < mostLaunches; ++outcome.launches) {
        outcome.trialLaunches += contest.challenger() ? 1 : 0;
        const Choice choice = contest.challenger().value_or(contest.state().champion);
        const bool isCold = warm.emplace(choice.schedule, choice.group).second;
        const double seconds = secondsOf(choice, outcome.launches) + (isCold && rules.isCpu ? 0.13 : 0);
        outcome.seconds += seconds;
        contest.record(choice, {Seconds(seconds), 1000, isCold});
    }
    outcome.champion = contest.state().champion;
    return outcome;
}

TEST_CASE("a contest finds the best schedule and group within few launches") {
    for (const bool isCpu : {false, true}) {
        const Outcome outcome = play({4, 4, isCpu}, [](Choice choice, int /*launch*/) {
            return 0.1 * (choice.schedule == 2 ? 0.7 : 1 + 0.1 * choice.schedule) * (choice.group == 1 ? 0.9 : 1);
        });
        CHECK(outcome.champion == Choice{2, 1});
        CHECK(outcome.launches <= (isCpu ? 60 : 35));
    }
}

TEST_CASE("schedules are tried before groups") {
    for (const bool isCpu : {false, true}) {
        Choice latest;
        play({3, 3, isCpu}, [&](Choice choice, int /*launch*/) {
            if (choice.group > 0 && latest.group == 0) CHECK(latest == Choice{2, 0});
            if (choice != Choice{}) latest = choice;
            return choice == Choice{} ? 0.1 : 0.2;
        });
        CHECK(latest == Choice{0, 2});
    }
}

TEST_CASE("the kernel as written is tried if its estimate is near the schedule's estimate or its time") {
    CHECK(Ranking{.secondsAsWritten = 4, .speedUp = 4, .seconds = 1}.asWrittenMayBeat(0.1));
    const Ranking farBehind{.secondsAsWritten = 20, .speedUp = 20, .seconds = 1};
    CHECK_FALSE(farBehind.asWrittenMayBeat(1));
    CHECK(farBehind.asWrittenMayBeat(5));
    // With loops of unknown length, only the ratio of the estimates means anything.
    CHECK_FALSE(Ranking{.secondsAsWritten = 20, .speedUp = 20}.asWrittenMayBeat(5));
}

TEST_CASE("a program with few or brief launches tries nothing") {
    const auto takes = [](double seconds) { return [=](Choice /*choice*/, int /*launch*/) { return seconds; }; };
    CHECK(play({4, 4}, takes(10), 4).trialLaunches == 0);
    CHECK(play({4, 4}, takes(10e-6)).trialLaunches == 0);
    CHECK(play({4, 4, true}, takes(0.001), 300).trialLaunches == 0);
}

TEST_CASE("a CPU is slower to try other ways when the first is as fast as its estimate") {
    const auto launchesBeforeTrial = [](bool isCpu, double estimate) {
        Contest contest({3, 1, isCpu}, {});
        int launches = 0;
        for (; !contest.challenger(); ++launches)
            contest.record({}, {.time = Seconds(0.01), .estimate = Seconds(estimate)});
        return launches;
    };
    CHECK(launchesBeforeTrial(true, 0.009) > 3 * launchesBeforeTrial(true, 0.004));
    CHECK(launchesBeforeTrial(true, 0.004) == launchesBeforeTrial(true, 0));
    CHECK(launchesBeforeTrial(false, 0.009) == launchesBeforeTrial(false, 0.004));
}

TEST_CASE("slow challengers cost a long kernel little") {
    const Outcome outcome = play({6, 4}, [](Choice choice, int /*launch*/) {
        return 10.0 * (choice.schedule == 0 ? 1 : 3 * choice.schedule) * (choice.group == 0 ? 1 : 1.5);
    });
    CHECK(outcome.champion == Choice{});
    CHECK(outcome.trialLaunches == 5 + 3);
    CHECK(outcome.seconds <= 1.25 * 10 * outcome.launches);
}

TEST_CASE("work that becomes lighter does not make a slower challenger win") {
    for (int change = 2; change < 12; ++change) {
        const Outcome outcome = play({2, 1}, [&](Choice choice, int launch) {
            return (launch < change ? 0.1 : 0.01) * (choice.schedule == 0 ? 1 : 1.1);
        });
        CHECK(outcome.champion == Choice{});
    }
}

TEST_CASE("other work on the machine seldom decides a trial") {
    std::minstd_rand random(1);  // NOLINT(cert-msc*): the test must repeat.
    const auto winsOf = [&](double challengerTime) {
        int wins = 0;
        for (int round = 0; round < 200; ++round) {
            wins += play({2, 1, true}, [&](Choice choice, int /*launch*/) {
                        const double slowdown = random() % 2 == 0 ? 1 : 1 + static_cast<double>(random() % 300) / 100;
                        return 0.002 * (choice.schedule == 0 ? 1 : challengerTime) * slowdown;
                    }).champion.schedule;
        }
        return wins;
    };
    CHECK(winsOf(1.2) <= 4);
    CHECK(winsOf(0.5) >= 194);
}

TEST_CASE("a busy spell does not cost a faster challenger its win") {
    for (int start = 150; start < 260; start += 3) {
        const Outcome outcome = play({2, 1, true}, [&](Choice choice, int launch) {
            return (launch >= start && launch < start + 12 ? 0.008 : 0.002) * (choice.schedule == 0 ? 1 : 0.5);
        });
        CHECK_MESSAGE(outcome.champion.schedule == 1, "from launch ", start);
    }
}

TEST_CASE("a remembered state is taken up, unless it does not fit") {
    CHECK(Contest({3, 2}, {{2, 1}, 3}).isSettled());
    CHECK(Contest({3, 2}, {{1, 0}, 1}).state().champion == Choice{1, 0});
    CHECK(Contest({3, 2}, {{3, 0}, 1}).state().champion == Choice{});
    CHECK(Contest({3, 2}, {{1, 0}, 4}).state().trials == 0);
}

}  // namespace
}  // namespace bytelift::testing
