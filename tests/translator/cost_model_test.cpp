// These assert the kind of a choice and never its tile, which may change with the model's figures.
#include <doctest/doctest.h>

#include <algorithm>

#include "launch.hpp"

namespace bytelift::test {
namespace {

bool runsAsWritten(const Schedule& schedule) {
    return schedule.isAsWritten;
}
bool isFed(const Schedule& schedule) {
    return schedule.shared != 0;
}
bool isStaged(const Schedule& schedule) {
    return schedule.staged != 0;
}
bool isVectorized(const Schedule& schedule) {
    return schedule.lanes > 1;
}
/// As an axis of its own, or as one of the tile.
bool isSpread(const Schedule& schedule) {
    return schedule.form.spreads > 0 || schedule.shared != 0;
}
bool isPrivatized(const Schedule& schedule) {
    return schedule.bins > 0;
}
bool isTransposed(const Schedule& schedule) {
    return schedule.transposes;
}
/// A CPU transposes a square in its registers.
bool isTransposedInRegisters(const Schedule& schedule) {
    return schedule.lanes > 1 && schedule.copies[1] > 1;
}

struct Choice {
    std::string method;
    LaunchValues launch;
    bool (*onGpu)(const Schedule&);
    bool (*onCpu)(const Schedule&);
};

std::vector<Choice> expectedChoices() {
    return {{"matrixTimesVector", {{4096, 1, 1}, 4096}, isFed, isVectorized},
            {"product", {{2048 * 2048, 1, 1}, 2048}, isStaged, isVectorized},
            // A CPU's driver vectorises these two loops itself.
            {"rowPerItem", {{2048, 1, 1}, 8192}, isSpread, runsAsWritten},
            {"rowTotal", {{1024, 1, 1}, 16384}, isSpread, runsAsWritten},
            {"rowPerItem", {{1, 1, 1}, 1 << 20}, isSpread, isSpread},
            {"histogram", {{1 << 24, 1, 1}}, isPrivatized, isPrivatized},
            {"transpose", {{4096, 4096, 1}, 4096}, isTransposed, isTransposedInRegisters},
            {"run", {{64, 1, 1}}, runsAsWritten, runsAsWritten},
            {"product", {{16, 1, 1}, 4}, runsAsWritten, runsAsWritten}};
}

TEST_CASE("the first choice is of the kind that the loop calls for") {
    for (const Choice& each : expectedChoices()) {
        const MeasuredLaunch launch("Shapes." + each.method, each.launch);
        const Schedule onGpu = launch.ranked(kTypicalGpu).at(0).schedule;
        const Schedule onCpu = launch.ranked(kTypicalCpu).at(0).schedule;
        CHECK_MESSAGE(each.onGpu(onGpu), each.method, " on a GPU: ", keyOf(onGpu));
        CHECK_MESSAGE(each.onCpu(onCpu), each.method, " on a CPU: ", keyOf(onCpu));
    }
}

TEST_CASE("a ranking is in order, holds the kernel as written, and fits the device") {
    constexpr DeviceCosts kSmallGpu{.computeUnits = 4, .localBytes = 16 << 10, .maxGroupSize = 128};
    for (const Choice& each : expectedChoices()) {
        INFO(each.method);
        const MeasuredLaunch launch("Shapes." + each.method, each.launch);
        for (const DeviceCosts& device : {kTypicalGpu, kSmallGpu, kTypicalCpu}) {
            const std::vector<Estimate> ranked = launch.ranked(device);
            CHECK(std::ranges::is_sorted(ranked, {}, &Estimate::seconds));
            CHECK(std::ranges::count_if(ranked, runsAsWritten, &Estimate::schedule) == 1);
            CHECK(std::ranges::all_of(ranked, [&](const Estimate& estimate) {
                return estimate.seconds > 0 && estimate.schedule.threadCount() <= device.maxGroupSize;
            }));
            CHECK(shortlist(ranked, device, false).at(0) == ranked[0].schedule);
            CHECK(std::ranges::count_if(shortlist(ranked, device, false), runsAsWritten) == 1);
        }
    }
}

TEST_CASE("a loop whose iterations meet is never shared out") {
    const auto isEverSpread = [](int shift) {
        const MeasuredLaunch launch("Shapes.shiftedRow", {{64, 1, 1}, 512, shift});
        return std::ranges::any_of(launch.ranked(kTypicalGpu), isSpread, &Estimate::schedule);
    };
    CHECK(isEverSpread(0));
    CHECK_FALSE(isEverSpread(1));
}

TEST_CASE("nor is one whose indices meet by wrapping round") {
    const auto isEverSpread = [](int stride) {
        const MeasuredLaunch launch("Shapes.stridedRow", {{64, 1, 1}, 512, stride});
        return std::ranges::any_of(launch.ranked(kTypicalGpu), isSpread, &Estimate::schedule);
    };
    CHECK(isEverSpread(1 << 20));
    CHECK_FALSE(isEverSpread(1 << 24));
}

}  // namespace
}  // namespace bytelift::test
