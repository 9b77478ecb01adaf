#include <doctest/doctest.h>

#include <algorithm>
#include <thread>

#include "bytelift/runtime/devices.hpp"
#include "bytelift/runtime/errors.hpp"
#include "sample_kernel.hpp"

namespace bytelift::testing {
namespace {

TEST_CASE("only the bytes that a launch touches move") {
    TestArray in(1000, 5);
    TestArray out(1000, -1);
    const LaunchReport report = SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 601, .add = 2});
    CHECK(std::ranges::count(out.values, 7) == 601);
    CHECK(out.values[601] == -1);
    CHECK(report.transfers.uploadedBytes == 601 * 4);
    CHECK(report.transfers.downloadedBytes == 601 * 4);
}

TEST_CASE("a failure is reported, keeps the other elements, and leaves the next launch clean") {
    TestArray in(600, 5);
    TestArray out(600, -1);
    const LaunchReport failed = SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 600, .failAt = 17});
    REQUIRE(failed.failure);
    CHECK(failed.failure->globalId[0] == 17);
    CHECK(out.values[17] == -1);
    const LaunchReport again = SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 600, .failAt = 3});
    REQUIRE(again.failure);
    CHECK(again.failure->globalId[0] == 3);
    CHECK(!SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 600}).failure);
    CHECK(out.isAll(5));
}

TEST_CASE("passes are queued in batches, report progress and can be stopped") {
    TestArray in(600, 1);
    TestArray out(600);
    std::vector<int> progress;
    int stopAt = 1'000'000;
    Call call{.in = {&in}, .out = {&out}, .count = 600, .passes = 3000, .observer = {[&](int completed) {
                                                                            progress.push_back(completed);
                                                                            return completed < stopAt;
                                                                        }}};
    CHECK(SampleKernel::accumulating().run(call).completedPasses == 3000);
    CHECK(out.isAll(3000));
    CHECK(std::ranges::is_sorted(progress));
    CHECK(progress.back() > 0);
    CHECK(progress.size() < 1500);

    stopAt = 10;
    call.passes = 100'000'000;
    const int completed = SampleKernel::accumulating().run(call).completedPasses;
    CHECK(completed < 5000);
    CHECK(out.isAll(3000 + completed));
}

TEST_CASE("a failure stops the passes behind it") {
    TestArray in(600, 1);
    TestArray out(600);
    const LaunchReport report = SampleKernel::accumulating().run(
        {.in = {&in}, .out = {&out}, .count = 600, .failAt = 0, .passes = 2'000'000'000});
    CHECK(report.failure);
    CHECK(report.completedPasses == 0);
    CHECK(std::ranges::max(out.values) <= 1);
}

TEST_CASE("launches that prove ever different checks cause few builds") {
    constexpr int kBits = 6;
    // Proof n holds when bit n of `add` is clear.
    SampleKernel kernel(false, [](KernelInterface& interface) {
        const auto step = [&](RangeStep next) {
            interface.ranges.push_back(next);
            return static_cast<RangeId>(interface.ranges.size() - 1);
        };
        const RangeId add = step({.op = RangeStep::Op::Input, .index = 0});
        for (int bit = 0; bit < kBits; ++bit) {
            const RangeId low = step({RangeStep::Op::Remainder, add, step({.bounds = {2 << bit, 2 << bit}})});
            interface.proofs.push_back(step({RangeStep::Op::AtLeast, low, step({.bounds = {1 << bit, 1 << bit}})}));
        }
    });
    TestArray in(600);
    TestArray out(600);
    for (int add = 0; add < 1 << kBits; ++add) {
        kernel.run({.in = {&in}, .out = {&out}, .count = 600, .add = add});
        REQUIRE(out.isAll(add));
    }
    CHECK(kernel.builds() > 1);
    CHECK(kernel.builds() <= 3 + kBits);
    CHECK(kernel.run({.in = {&in}, .out = {&out}, .count = 600, .failAt = 1}).failure);
}

TEST_CASE("a tiled variant runs fewer threads, and one that does not build gives way") {
    REQUIRE_MESSAGE(deviceInfo(0).type == DeviceType::Cpu, "these tests need a CPU as the first device");
    constexpr int kCount = 100'003;
    for (const bool rejectsTiles : {false, true}) {
        SampleKernel kernel(true, [](KernelInterface& interface) { interface.tiling.mostCopies = 1; });
        kernel.rejectsTiles = rejectsTiles;
        TestArray in(kCount, 1);
        TestArray out(kCount);
        const int variant = kernel.run({.in = {&in}, .out = {&out}, .count = kCount}).variant;
        CHECK(out.isAll(1));
        CHECK(kernel.builds() == (rejectsTiles ? 2 : 1));
        // Too small to tile.
        CHECK((kernel.run({.in = {&in}, .out = {&out}, .count = 1}).variant == variant) == rejectsTiles);
        CHECK(kernel.builds() == 2);
    }
}

TEST_CASE("a group size that breaks a limit is named, with one that works") {
    TestArray in(1 << 16);
    TestArray out(1 << 16);
    const std::string limit = std::to_string(deviceInfo(0).maxGroupSize);
    try {
        SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 1 << 16, .add = 1, .groupSize = 1 << 16});
        FAIL("the launch ran");
    } catch (const BadGroupSize& error) {
        const std::string message = error.what();
        CHECK(message.starts_with("a group size of 65536 is above the device's limit of " + limit));
        CHECK(message.find(" would work") != std::string::npos);
    }
    CHECK(out.isAll(0));
}

TEST_CASE("too much private memory shrinks an open group, and in the end is refused") {
    TestArray in(1 << 16);
    TestArray out(1 << 16);
    const Call call{.in = {&in}, .out = {&out}, .count = 1 << 16};
    const DeviceInfo& device = deviceInfo(0);
    SampleKernel tooLarge(false,
                          [&](KernelInterface& kernel) { kernel.privateBytes = device.privateBytesPerItem + 1; });
    CHECK_THROWS_AS(tooLarge.run(call), Refusal);
    SampleKernel large(false, [&](KernelInterface& kernel) { kernel.privateBytes = device.privateBytesPerItem / 16; });
    CHECK(large.run(call).localSize[0] * (device.privateBytesPerItem / 16) <= device.privateBytesPerGroup);
}

TEST_CASE("queued launches run in order, on two devices, and only if they write nothing that must come down") {
    TestArray in(600, 1);
    TestArray out(600);
    Call call{.in = {&in}, .out = {&out}, .count = 600, .mayQueue = true};
    CHECK(!SampleKernel::accumulating().run(call).isQueued);
    out.keep(Sync::Explicit);
    for (int launch = 0; launch < 1200; ++launch) {
        call.device = launch / 700 % deviceCount();
        REQUIRE(SampleKernel::accumulating().run(call).isQueued);
    }
    call.failAt = 600 - 1;
    CHECK(SampleKernel::accumulating().run(call).failure);
    get({&out});
    CHECK(out.values[599] == 1201);
}

TEST_CASE("rows that count as one array can be taken apart") {
    TestArray in(600, 1);
    TestArray out(600);
    out.rowEnds = {400, 400, 2400};
    SampleKernel::accumulating().run({.in = {&in}, .out = {&out.keep(Sync::Explicit)}, .count = 500, .add = 1});
    std::array rows{TestArray(100), TestArray(0), TestArray(500)};
    splitRows(*out.resident,
              std::array{rows[0].keep(Sync::Explicit).resident.get(), rows[1].keep(Sync::Explicit).resident.get(),
                         rows[2].keep(Sync::Explicit).resident.get()},
              out.rowEnds);
    CHECK(get({&rows[0], &rows[2]}).downloadedBytes == 2000);
    CHECK(rows[0].isAll(2));
    CHECK(std::ranges::count(rows[2].values, 2) == 400);
}

TEST_CASE("threads launch one kernel at once") {
    std::atomic<int> wrong{0};
    {
        std::vector<std::jthread> threads;
        for (int thread = 0; thread < 8; ++thread) {
            threads.emplace_back([&, thread] {
                TestArray in(600, thread);
                TestArray out(600);
                for (int add = 0; add < 200; ++add) {
                    SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = 600, .add = add});
                    wrong += out.isAll(thread + add) ? 0 : 1;
                }
            });
        }
    }
    CHECK(wrong == 0);
}

}  // namespace
}  // namespace bytelift::testing
