#include "memory/byte_ranges.hpp"

#include <doctest/doctest.h>

#include <bitset>
#include <random>

namespace bytelift {
namespace {

constexpr int kBytes = 40;
using Model = std::bitset<kBytes>;

Model modelOf(ByteRange range) {
    Model model;
    for (std::int64_t byte = range.begin; byte < range.end; ++byte) model.set(byte);
    return model;
}

Model modelOf(const ByteRanges& ranges) {
    Model model;
    std::int64_t lastEnd = -1;
    for (const ByteRange range : ranges) {
        REQUIRE(range.begin > lastEnd);
        REQUIRE(!range.empty());
        lastEnd = range.end;
        model |= modelOf(range);
    }
    return model;
}

TEST_CASE("sets of byte ranges behave as sets of bytes, and stay sorted and merged") {
    std::mt19937 random(1);
    const auto anyRange = [&] {
        const auto begin = static_cast<std::int64_t>(random() % kBytes);
        return ByteRange{begin, std::min<std::int64_t>(begin + random() % 9, kBytes)};
    };
    ByteRanges set;
    ByteRanges earlier;
    Model model;
    for (int step = 0; step < 5000; ++step) {
        const ByteRange range = anyRange();
        CHECK(set.contains(range) == ((model & modelOf(range)) == modelOf(range)));
        if (random() % 2 == 0) {
            set.add(range);
            model |= modelOf(range);
        } else {
            set.remove(range);
            model &= ~modelOf(range);
        }
        REQUIRE(modelOf(set) == model);
        REQUIRE(modelOf(set.within(earlier)) == (model & modelOf(earlier)));
        if (step % 20 == 0) earlier = set;
    }
}

}  // namespace
}  // namespace bytelift
