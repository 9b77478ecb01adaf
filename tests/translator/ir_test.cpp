#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "bytelift/translator/diagnostic.hpp"
#include "ir/builder.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"

namespace bytelift::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

struct Sketch {
    ir::Module module;
    ir::Builder build{module.kernel, false};
    Value id = build.pure({Op::GlobalId, Type::Int, {}, 0});

    Value real(float value) { return build.constant(Type::Float, ir::bitsOf(value)); }
};

TEST_CASE_FIXTURE(Sketch, "constants fold as Java computes") {
    const Value least = build.integer(std::numeric_limits<int>::min());
    CHECK(build.binary(Op::Divide, least, build.integer(-1)) == least);
    CHECK(build.binary(Op::Add, least, build.integer(-1)) == build.integer(std::numeric_limits<int>::max()));
    CHECK(build.binary(Op::ShiftRightUnsigned, build.integer(-1), build.integer(60)) == build.integer(15));
    CHECK(build.narrow(build.integer(200), Primitive::Byte) == build.integer(-56));
    CHECK(build.narrow(build.integer(-1), Primitive::Char) == build.integer(65535));
    CHECK(build.convert(real(std::nanf("")), Type::Int) == build.integer(0));
    CHECK(build.convert(real(-1e30F), Type::Int) == least);
    CHECK_FALSE(build.constantOf(build.binary(Op::Divide, build.integer(1), build.integer(0))));
}

TEST_CASE_FIXTURE(Sketch, "identities that NaN or negative zero would break are not used") {
    const Value x = build.convert(id, Type::Float);
    CHECK(build.binary(Op::Add, x, real(0)) != x);
    CHECK_FALSE(build.constantOf(build.binary(Op::Multiply, x, real(0))));
    CHECK_FALSE(build.constantOf(build.binary(Op::Equal, x, x)));
    CHECK(build[build.unary(Op::Not, build.binary(Op::Less, x, real(1)))].op == Op::Not);
    CHECK(build[build.binary(Op::Divide, x, real(4))].op == Op::Multiply);
    CHECK(build[build.binary(Op::Divide, x, real(3))].op == Op::Divide);
}

TEST_CASE_FIXTURE(Sketch, "a value or a condition is reused only where it is known") {
    const Value small = build.binary(Op::Less, id, build.integer(5));
    const Value branch = build.open(Op::If, {small});
    build.enter(branch);
    const Value square = build.binary(Op::Multiply, id, id);
    CHECK(build.binary(Op::Multiply, id, id) == square);
    CHECK(build.truthOf(build.binary(Op::LessOrEqual, build.integer(5), id)) == false);
    build.leave();
    CHECK(build.binary(Op::Multiply, id, id) != square);
    CHECK_FALSE(build.truthOf(small).has_value());
}

TEST_CASE_FIXTURE(Sketch, "the verifier") {
    const Value block = build.open(Op::Block);
    build.enter(block);
    const Value square = build.binary(Op::Multiply, id, id);
    const Value exit = build.jump(Op::Break, block, {square});
    build.leave();
    const Value use = build.unary(Op::Negate, build.addResult(block, Type::Int));
    build.append({.op = Op::Return});
    SUBCASE("accepts a sound function") {
        CHECK_NOTHROW(ir::verify(module));
        CHECK(ir::print(module) ==
              "kernel () {\n  %0: int = block ^1 {\n    %2: int = multiply global_id(0), global_id(0)\n    break ^1 "
              "%2\n  }\n"
              "  %3: int = negate %0\n  return\n}\n");
    }
    SUBCASE("finds a value outside its scope") {
        build[use].args = {square};
        CHECK_THROWS_AS(ir::verify(module), TranslationError);
    }
    SUBCASE("finds a jump with the wrong values") {
        build[exit].args = {real(1)};
        CHECK_THROWS_AS(ir::verify(module), TranslationError);
    }
    SUBCASE("finds a body with no exit") {
        module.kernel.body.pop_back();
        CHECK_THROWS_AS(ir::verify(module), TranslationError);
    }
}

}  // namespace
}  // namespace bytelift::test
