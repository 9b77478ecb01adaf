#include <doctest/doctest.h>

#include <deque>

#include "bytelift/runtime/devices.hpp"
#include "sample_kernel.hpp"

namespace bytelift::testing {
namespace {

constexpr int kCount = 600;
constexpr std::int64_t kBytes = kCount * sizeof(int);

struct Arrays {
    TestArray a{kCount, 1};
    TestArray b{kCount};
    TestArray c{kCount};

    void keepAll(Sync sync) {
        for (TestArray* array : {&a, &b, &c}) array->keep(sync);
    }
    static TransferCounts copy(TestArray& from, TestArray& to, int add, int device = 0) {
        const Call call{.in = {&from}, .out = {&to}, .count = kCount, .add = add, .device = device};
        return SampleKernel::assigning().run(call).transfers;
    }
};

TEST_CASE_FIXTURE(Arrays, "explicit results stay on the device until they are fetched, once") {
    keepAll(Sync::Explicit);
    CHECK(copy(a, b, 1).uploadedBytes == kBytes);
    CHECK(copy(b, c, 1).uploadedBytes == 0);
    CHECK(c.isAll(0));
    CHECK(get({&a, &c}).downloadedBytes == kBytes);
    CHECK(c.isAll(3));
    CHECK(get({&c}).downloadedBytes == 0);
    CHECK(hasUnfetchedResults(*b.resident));
}

TEST_CASE_FIXTURE(Arrays, "unfetched results win over the host until a put") {
    keepAll(Sync::Explicit);
    copy(a, b, 1);
    b.values.assign(kCount, 50);
    SUBCASE("a first use keeps them") {
        copy(b.keep(Sync::FirstUse), c.keep(Sync::Implicit), 0);
        CHECK(c.isAll(2));
    }
    SUBCASE("an implicit launch uses them and brings them down") {
        copy(b.keep(Sync::Implicit), c.keep(Sync::Implicit), 0);
        CHECK(c.isAll(2));
        CHECK(b.isAll(2));
    }
    SUBCASE("a put replaces them") {
        put({&b});
        copy(b, c.keep(Sync::Implicit), 0);
        CHECK(c.isAll(50));
        CHECK(get({&b}).downloadedBytes == 0);
    }
}

TEST_CASE_FIXTURE(Arrays, "a row is one memory, in its bundle and alone") {
    keepAll(Sync::Explicit);
    TestArray ones(2 * kCount, 1);
    const Call addToRows{.in = {&ones}, .out = {&b, &c}, .count = 2 * kCount};
    SampleKernel::accumulating().run(addToRows);
    CHECK(copy(c, a, 10).uploadedBytes == 0);
    copy(a, c, 10);
    SampleKernel::accumulating().run(addToRows);
    get({&b, &c});
    CHECK(b.isAll(2));
    CHECK(c.isAll(22));
}

TEST_CASE_FIXTURE(Arrays, "results cross between devices without touching the host's array") {
    const int other = deviceCount() - 1;
    keepAll(Sync::Explicit);
    copy(a, b, 1, 0);
    copy(b, c, 1, other);
    copy(c, b, 1, other);
    copy(b, c, 1, 0);
    CHECK(b.isAll(0));
    get({&b, &c});
    CHECK(b.isAll(4));
    CHECK(c.isAll(5));
}

TEST_CASE_FIXTURE(Arrays, "queued launches take the host's values as they were, and each other's results") {
    keepAll(Sync::Implicit);
    SampleKernel& kernel = SampleKernel::accumulating();
    auto first = kernel.capture({.in = {&a}, .out = {&b}, .count = kCount}, true);
    a.values.assign(kCount, 10);
    auto second = kernel.capture({.in = {&a}, .out = {&b}, .count = kCount}, false);
    auto third = kernel.capture({.in = {&b}, .out = {&c}, .count = kCount}, false);
    a.values.assign(kCount, 100);
    SUBCASE("when all run") {
        first.run();
        CHECK(b.isAll(1));
        b.values.assign(kCount, -5);
        second.run();
        third.run();
        CHECK(c.isAll(11));
    }
    SUBCASE("when one is dropped") {
        first.run();
        second.launch = nullptr;
        third.run();
        CHECK(c.isAll(1));
    }
}

TEST_CASE("a full device evicts clean arrays first, and saves results") {
    const DeviceInfo& device = deviceInfo(0);
    // PoCL's memory is limited for this test. Elsewhere the test layer covers eviction.
    if (device.globalBytes > std::int64_t{1} << 30) return;
    const auto length = static_cast<int>(device.globalBytes / 5 / 4 - (1 << 20));
    TestArray in(kCount, 1);
    std::deque<TestArray> arrays;
    const auto produce = [&] {
        TestArray& out = arrays.emplace_back(length).keep(Sync::Explicit);
        return Arrays::copy(in, out, static_cast<int>(arrays.size()));
    };
    produce();
    for (int clean = 0; clean < 4; ++clean) {
        Arrays::copy(arrays.emplace_back(length).keep(Sync::Explicit), in, 1);
    }
    for (int dirty = 0; dirty < 4; ++dirty) CHECK(produce().downloadedBytes == 0);
    CHECK(produce().downloadedBytes == kBytes);
    CHECK(produce().downloadedBytes == kBytes);
    CHECK(deviceCounters(0).allocatedBytes <= device.globalBytes);

    CHECK(arrays[0].values[0] == 0);
    get({&arrays[0]});
    CHECK(arrays[0].values[kCount - 1] == 2);
    Arrays::copy(arrays[5], in, 0);
    CHECK(in.isAll(7));
}

}  // namespace
}  // namespace bytelift::testing
