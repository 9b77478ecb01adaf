#include <doctest/doctest.h>

#include "support.hpp"

namespace bytelift::test {
namespace {

TEST_CASE("constants are folded through a branch that is never taken") {
    const std::string ir = translated("Code.constant").ir();
    CHECK(count(ir, ", 24") == 1);
    CHECK(count(ir, "unused") == 0);
}

TEST_CASE("equal values, loads and checks are computed once, and unused ones never") {
    const std::string ir = translated("Code.repeated").ir();
    CHECK(count(ir, "multiply") == 1);
    CHECK(count(ir, "load") == 1);
    CHECK(count(ir, "check_index") == 2);
    CHECK(count(irAfter("Code.repeated", "lift"), "77") == 1);
    CHECK(count(ir, "77") == 0);
}

TEST_CASE("invariant work leaves a loop, but not a division whose check stays inside") {
    CHECK(count(innerLoopOf(irAfter("Code.invariant", "lift")), "multiply") == 1);
    const std::string loop = innerLoopOf(translated("Code.invariant").ir());
    CHECK(count(loop, "multiply") == 0);
    CHECK(count(loop, "divide") == 1);
}

TEST_CASE("a load is answered by the last store only if no other can have hit it") {
    const std::string ir = translated("Code.readsAfterWrite").ir();
    CHECK(count(ir, "load") == 1);
    CHECK(count(ir, "load @0 0") == 1);
}

TEST_CASE("short-circuit tests without effects become one select") {
    const std::string ir = translated("Code.shortCircuit").ir();
    CHECK(count(ir, "if ^") == 0);
    CHECK(count(ir, "select") == 1);
}

TEST_CASE("a float's square root needs no doubles") {
    const DeviceNeeds needs = translated("Code.floatRoot").interface().needs;
    CHECK(needs.floatDivide);
    CHECK_FALSE(needs.doubles);
}

TEST_CASE("a check that no launch can fail is gone, with the failure record") {
    const Translation translation = translated("Loops.ownBounds");
    CHECK(count(irAfter("Loops.ownBounds", "lift"), "check_index") == 1);
    CHECK(count(translation.ir(), "check_index") == 0);
    CHECK(translation.interface().arguments.back().kind != Argument::Kind::Failure);
}

TEST_CASE("translation is deterministic") {
    for (const char* method : {"Code.labelled", "Code.carriedScratch", "Code.together", "Code.twoCurves"}) {
        CHECK(translated(method).ir() == translated(method).ir());
        CHECK(translated(method).openCl({}) == translated(method).openCl({}));
    }
}

}  // namespace
}  // namespace bytelift::test
