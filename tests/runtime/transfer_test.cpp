#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "bytelift/runtime/devices.hpp"
#include "sample_kernel.hpp"

namespace bytelift::testing {
namespace {

TEST_CASE("every size arrives, by whichever way it travels") {
    for (const bool zeroCopy : {false, true}) {
        for (const int count : {600, 65'536, 65'537, 1'048'576, 4'500'001}) {
            ++TestHost::collectionCount;
            TestArray in(count + 1);
            TestArray out(count + 1, -1);
            std::iota(in.values.begin(), in.values.end(), 0);
            std::vector<int> expected(count + 1, -1);
            for (int add = 0; add < 4; ++add) {
                SampleKernel::assigning().run(
                    {.in = {&in}, .out = {&out}, .count = count, .add = add, .zeroCopy = zeroCopy});
                std::iota(expected.begin(), expected.end() - 1, add);
                REQUIRE((out.values == expected));
            }
        }
    }
}

TEST_CASE("thousands of rows travel together") {
    for (const bool zeroCopy : {false, true}) {
        std::deque<TestArray> rows;
        Call call{.add = 1, .zeroCopy = zeroCopy};
        for (int row = 0; row < 6000; ++row) {
            call.in.push_back(&rows.emplace_back(row % 700, row));
            call.out.push_back(&rows.emplace_back(row % 700));
            call.count += row % 700;
        }
        SampleKernel::assigning().run(call);
        for (int row = 0; row < 6000; ++row) REQUIRE(call.out[row]->isAll(row + 1));
    }
}

TEST_CASE("a page lock serves only until the next collection") {
    constexpr int kCount = 1 << 20;
    TestArray in(kCount, 1);
    TestArray out(kCount);
    const auto lockedBytes = [&] {
        const std::int64_t before = deviceCounters(0).pageLockedTransferBytes;
        SampleKernel::assigning().run({.in = {&in}, .out = {&out}, .count = kCount});
        return deviceCounters(0).pageLockedTransferBytes - before;
    };
    for (int round = 0; round < 3; ++round) {
        ++TestHost::collectionCount;
        CHECK(lockedBytes() == 0);
        for (int launch = 0; launch < 8; ++launch) lockedBytes();
        CHECK(lockedBytes() > (in.bytes() + out.bytes()) * 99 / 100);
    }
    ++TestHost::collectionCount;
}

TEST_CASE("a CPU device works in place once the kernel is known to be short") {
    if (deviceInfo(0).type != DeviceType::Cpu) return;
    constexpr int kCount = 1 << 22;
    TestArray in(kCount, 1);
    TestArray out(kCount);
    SampleKernel kernel(false);
    const auto copies = [&](int add) {
        const Call call{.in = {&in}, .out = {&out}, .count = kCount, .add = add, .zeroCopy = true};
        const bool copied = kernel.run(call).transfers.uploadedBytes != 0;
        REQUIRE(out.isAll(add + 1));
        return copied;
    };
    CHECK(copies(1));
    int tries = 0;
    while (copies(1)) REQUIRE(++tries < 100);
    // A much larger integer could be a loop bound.
    CHECK(copies(1'000'000));
}

}  // namespace
}  // namespace bytelift::testing
