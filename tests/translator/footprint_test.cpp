#include "bytelift/interface/footprint.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "support.hpp"

namespace bytelift::test {
namespace {

/// One launch of a method of the fixture Loops. Every array has `length` elements in each dimension.
class Launch {
public:
    Launch(const std::string& method, std::array<int, 3> size, int n, int length)
        : translation_(translated("Loops." + method)) {
        std::vector<std::int64_t> inputs;
        for (const Input& input : translation_.interface().inputs)
            inputs.push_back(input.kind == Input::Kind::Length ? length : n);
        footprint_ = evaluateFootprint(translation_.interface(), {.globalSize = size}, inputs);
    }
    Launch(const std::string& method, int size, int n, int length) : Launch(method, {size, 1, 1}, n, length) {}

    [[nodiscard]] bool mayFail() const { return footprint_.mayFail; }
    [[nodiscard]] int checksLeft() const {
        return count(translation_.openCl({footprint_.proved}), "record_failure(failure_record");
    }

    [[nodiscard]] const BufferFootprint& of(const std::string& field) const {
        const std::vector<Buffer>& buffers = translation_.interface().buffers;
        return footprint_.buffers.at(std::ranges::find(buffers, "this." + field, &Buffer::name) - buffers.begin());
    }

private:
    Translation translation_;
    Footprint footprint_;
};

TEST_CASE("a launch is proved exactly when its arrays are long enough") {
    struct Case {
        const char* method;
        std::array<int, 3> size;
        int n;
        int shortest;
    };
    for (const Case& each : std::initializer_list<Case>{{"run", {100, 1, 1}, 0, 100},
                                                        {"matmul", {9, 9, 1}, 9, 81},
                                                        {"guarded", {500, 1, 1}, 100, 100},
                                                        {"clamped", {10, 1, 1}, 12, 12},
                                                        {"window", {9, 9, 1}, 9, 81},
                                                        {"steppedPointer", {9, 1, 1}, 9, 81},
                                                        {"countdown", {4, 1, 1}, 30, 30},
                                                        {"triangular", {50, 1, 1}, 0, 50},
                                                        {"interleaved", {50, 1, 1}, 0, 100},
                                                        {"rowByLoop", {5, 1, 1}, 7, 7}}) {
        INFO(std::string(each.method));
        const Launch fits(each.method, each.size, each.n, each.shortest);
        CHECK_FALSE(fits.mayFail());
        CHECK(fits.checksLeft() == 0);
        const Launch tooShort(each.method, each.size, each.n, each.shortest - 1);
        CHECK(tooShort.mayFail());
        CHECK(tooShort.checksLeft() > 0);
    }
}

TEST_CASE("an index from memory keeps its check, and only that one") {
    const Launch launch("indirect", 10, 0, 10);
    CHECK(launch.checksLeft() == 1);
    CHECK(launch.of("c").overwritten.empty());
}

TEST_CASE("an index that wraps round is not proved") {
    CHECK(Launch("overflowing", 5, 1 << 30, 2147483647).mayFail());
    CHECK_FALSE(Launch("overflowing", 2, 1 << 30, 2147483647).mayFail());
}

TEST_CASE("a throw that the launch cannot reach is proved away") {
    CHECK(Launch("asserted", 10, 10, 0).checksLeft() == 0);
    CHECK(Launch("asserted", 11, 10, 0).mayFail());
}

TEST_CASE("transfers are bounded by what is touched") {
    const Launch launch("guarded", 500, 100, 1000);
    CHECK(launch.of("a").read == Interval{0, 99});
    CHECK(launch.of("a").written.empty());
    CHECK(launch.of("c").written == Interval{1, 98});
    CHECK(launch.of("c").read.empty());
    CHECK(Launch("guarded", 500, 0, 1000).of("c").written.empty());
}

TEST_CASE("what is stored without a gap on every path counts as overwritten") {
    CHECK(Launch("run", 10, 0, 20).of("c").overwritten == Interval{0, 9});
    CHECK(Launch("matmul", {9, 9, 1}, 9, 81).of("c").overwritten == Interval{0, 80});
    CHECK(Launch("guarded", 500, 100, 1000).of("c").overwritten == Interval{1, 98});
    CHECK(Launch("interleaved", 10, 0, 20).of("c").overwritten == Interval{0, 19});
    CHECK(Launch("rowByLoop", 5, 7, 7).of("grid").overwritten == Interval{0, 34});
    CHECK(Launch("eitherWay", 10, 0, 10).of("c").overwritten == Interval{0, 9});
}

TEST_CASE("a gap or a store that may be skipped does not") {
    CHECK(Launch("matmul", {8, 9, 1}, 9, 81).of("c").overwritten.empty());
    CHECK(Launch("overflowing", 10, 2, 20).of("c").overwritten.empty());
    CHECK(Launch("rowByLoop", 5, 6, 7).of("grid").overwritten.empty());
    CHECK(Launch("sometimes", 10, 0, 10).of("c").overwritten.empty());
    CHECK(Launch("leavesEarly", 10, 3, 30).of("c").overwritten.empty());
}

}  // namespace
}  // namespace bytelift::test
