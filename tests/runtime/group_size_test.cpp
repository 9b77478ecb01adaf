#include "launch/group_size.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

namespace bytelift {
namespace {

DeviceInfo gpu() {
    return {.type = DeviceType::Gpu, .computeUnits = 100, .maxGroupSize = 1024, .maxItemSizes = {1024, 1024, 64}};
}

DeviceInfo cpu() {
    return {.type = DeviceType::Cpu, .computeUnits = 4, .maxGroupSize = 4096, .maxItemSizes = {4096, 4096, 4096}};
}

TEST_CASE("a prime range gets the group of its round neighbour") {
    for (const DeviceInfo& device : {gpu(), cpu()}) {
        CHECK(choosePaddedGroup(device, {4'000'037, 1, 1}, {}) == Size3{256, 1, 1});
        CHECK(choosePaddedGroup(device, {4'194'304, 1, 1}, {}) == Size3{256, 1, 1});
    }
}

TEST_CASE("a GPU group is a warp wide, unless the range is narrower") {
    CHECK(choosePaddedGroup(gpu(), {4096, 4096, 1}, {}) == Size3{32, 8, 1});
    CHECK(choosePaddedGroup(gpu(), {3, 1'000'000, 1}, {}) == Size3{4, 64, 1});
    CHECK(choosePaddedGroup(gpu(), {1'000'000, 2, 1}, {}) == Size3{128, 2, 1});
}

TEST_CASE("a small range is spread over the compute units") {
    CHECK(choosePaddedGroup(gpu(), {4096, 1, 1}, {}) == Size3{64, 1, 1});
    CHECK(choosePaddedGroup(cpu(), {8, 1, 1}, {}) == Size3{1, 1, 1});
}

TEST_CASE("a CPU sees few distinct groups") {
    std::set<Size3> groups;
    for (int size = 1; size < 100'000; size += 7) groups.insert(choosePaddedGroup(cpu(), {size, 1, 1}, {}));
    CHECK(groups.size() == 3);
}

TEST_CASE("a dividing group prefers a fair power of two") {
    CHECK(chooseDividingGroup(gpu(), {384, 1, 1}, {}) == Size3{128, 1, 1});
    CHECK(chooseDividingGroup(gpu(), {1000, 1, 1}, {}) == Size3{250, 1, 1});
    CHECK(chooseDividingGroup(gpu(), {1009, 1, 1}, {}) == Size3{1, 1, 1});
    CHECK(chooseDividingGroup(gpu(), {512, 512, 1}, {}) == Size3{16, 16, 1});
}

TEST_CASE("a chosen group keeps to every bound") {
    std::mt19937 random(2);
    const auto upTo = [&](int most) { return static_cast<int>(random() % (random() % most + 1)) + 1; };
    for (int trial = 0; trial < 5000; ++trial) {
        DeviceInfo device = trial % 2 == 0 ? gpu() : cpu();
        device.maxItemSizes = {upTo(300), upTo(300), upTo(10)};
        const Size3 global{trial % 100 == 0 ? std::numeric_limits<int>::max() : upTo(3000), upTo(300), upTo(30)};
        const GroupBounds bounds{upTo(1024), trial % 3 == 0};
        const Size3 dividing = chooseDividingGroup(device, global, bounds);
        for (const Size3 group : {choosePaddedGroup(device, global, bounds), dividing}) {
            REQUIRE(itemCount(group) <= bounds.mostItems);
            REQUIRE((!bounds.flat || itemCount(group) == group[0]));
            for (std::size_t dimension = 0; dimension < 3; ++dimension) {
                REQUIRE(group.at(dimension) >= 1);
                REQUIRE(group.at(dimension) <= device.maxItemSizes.at(dimension));
                REQUIRE(global.at(dimension) % dividing.at(dimension) == 0);
            }
        }
    }
}

}  // namespace
}  // namespace bytelift
