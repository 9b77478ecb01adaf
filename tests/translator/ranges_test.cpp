#include <doctest/doctest.h>

#include <ostream>
#include <random>

#include "analysis/range_program.hpp"
#include "ir/builder.hpp"

namespace bytelift::test {
namespace {

using ir::Op;
using ir::Type;

/// Short intervals round the places where arithmetic changes its behaviour.
Interval randomInterval(std::mt19937_64& random, Type type) {
    const Interval all = ir::valuesOf(type);
    const std::array<std::int64_t, 8> centres{0, 0, 31, 64, -40, 46341, all.low + 3, all.high - 3};
    const std::int64_t centre = centres.at(random() % centres.size());
    return {centre - static_cast<std::int64_t>(random() % 4), centre + static_cast<std::int64_t>(random() % 4)};
}

TEST_CASE("the range of an operation holds every result that constant folding gives") {
    std::mt19937_64 random(7);
    for (const Op op : {Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder, Op::Negate, Op::Abs, Op::And,
                        Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightUnsigned, Op::Min, Op::Max}) {
        for (int trial = 0; trial < 400; ++trial) {
            const Type type = trial % 2 == 0 ? Type::Int : Type::Long;
            const Type rightType = op >= Op::ShiftLeft && op <= Op::ShiftRightUnsigned ? Type::Int : type;
            const Interval left = randomInterval(random, type);
            const Interval right = randomInterval(random, rightType);
            const bool isUnary = op == Op::Negate || op == Op::Abs;
            ir::Function function;
            ir::Builder build(function, false);
            const ir::Value a = build.append({.op = Op::Parameter, .type = type});
            const ir::Value b = right.low == right.high ? build.constant(rightType, right.low)
                                                        : build.append({.op = Op::Parameter, .type = rightType});
            const ir::Value node = build.append({.op = op, .type = type, .args = {a, b}});
            analysis::RangeProgram program;
            const RangeId range = program.transfer(
                function, node, [&](ir::Value arg) { return program.constant(arg == a ? left : right); });
            const Interval claimed = evaluateRangesForAnyLaunch(program.steps()).at(range);
            for (std::int64_t x = 0; x <= left.high - left.low; ++x) {
                for (std::int64_t y = 0; y <= right.high - right.low; ++y) {
                    const ir::Value first = build.constant(type, left.low + x);
                    const auto result =
                        build.constantOf(isUnary ? build.unary(op, first)
                                                 : build.binary(op, first, build.constant(rightType, right.low + y)));
                    if (!result || (*result >= claimed.low && *result <= claimed.high)) continue;
                    FAIL(ir::nameOf(op), " of ", left.low + x, " and ", right.low + y, " is outside ", claimed.low,
                         "..", claimed.high);
                }
            }
        }
    }
}

TEST_CASE("ranges are tight for the usual index arithmetic") {
    using analysis::RangeOp;
    const auto apply = [](RangeOp op, Interval left, Interval right) {
        analysis::RangeProgram program;
        const RangeId first = program.constant(left);
        const RangeId result = program.apply(op, first, program.constant(right));
        return evaluateRangesForAnyLaunch(program.steps()).at(result);
    };
    CHECK(apply(RangeOp::Multiply, {-2, 3}, {4, 5}) == Interval{-10, 15});
    CHECK(apply(RangeOp::Divide, {0, 99}, {10, 10}) == Interval{0, 9});
    CHECK(apply(RangeOp::Remainder, {0, 99}, {10, 10}) == Interval{0, 9});
    CHECK(apply(RangeOp::And, {-1000, 1000}, {255, 255}) == Interval{0, 255});
    CHECK(apply(RangeOp::Or, {0, 255}, {0, 128}) == Interval{0, 255});
    CHECK(apply(RangeOp::Except, {0, 9}, {0, 0}) == Interval{1, 9});
    CHECK(apply(RangeOp::AtMost, {5, 9}, {0, 4}).empty());
    CHECK(apply(RangeOp::Hull, {}, {1, 2}) == Interval{1, 2});
}

}  // namespace
}  // namespace bytelift::test
