#include <doctest/doctest.h>

#include <set>

#include "opencl/names.hpp"
#include "support.hpp"

namespace bytelift::test {
namespace {

TEST_CASE("the proved variant of a plain loop reads like the Java") {
    const std::string source = provedSource(translated("Loops.matmul"));
    INFO(source);
    CHECK(count(source, "#pragma OPENCL FP_CONTRACT OFF") == 1);
    CHECK(count(source, "global const float* restrict a") == 1);
    CHECK(count(source, "int row = get_global_id(1);") == 1);
    CHECK(count(source, "while (k < n) {") == 1);
    CHECK(count(source, "b[k * n + column]") == 1);
    CHECK(count(source, "// Loops.java:") >= 3);
    CHECK(count(source, "record_failure") == 0);
    CHECK(count(source, "goto") == 0);
}

TEST_CASE("the checked variant checks each index and wraps its arithmetic") {
    const std::string source = translated("Loops.matmul").openCl({});
    // The store's check is in both versions of the loop.
    CHECK(count(source, "record_failure(failure_record") == 4);
    CHECK(count(source, "int_multiply(k, n)") == 1);
}

TEST_CASE("only leaving an outer loop takes a goto") {
    CHECK(count(provedSource(translated("Code.labelled")), "goto") == 1);
}

TEST_CASE("variables that trade values go through a temporary") {
    CHECK(count(provedSource(translated("Code.swaps")), "int next = ") == 1);
}

TEST_CASE("names that OpenCL reserves, or cannot spell, are changed") {
    const std::string source = provedSource(translated("Code.run"));
    CHECK(count(source, "int kernel_ = ") == 1);
    CHECK(count(source, "int float4_ = ") == 1);
    CHECK(count(source, "int gru00f6u00dfe = ") == 1);
}

TEST_CASE("every name is distinct and none can be a macro or one of ours") {
    opencl::Names names;
    std::set<std::string> seen;
    for (const char* wanted : {"x", "x", "x_2", "x", "M_PI", "M_PI", "pass_id", "__FILE__", "", "9", "a$b", "a_b",
                               "linux", "uint16", "vload4", "vstore2"}) {
        const std::string name = names.fresh(wanted);
        CHECK(seen.insert(name).second);
        CHECK(name == opencl::identifierFrom(name));
    }
    for (const char* taken : {"M_PI", "M_PI_2", "pass_id", "__FILE__", "linux", "uint16", "vload4", "vstore2"})
        CHECK_FALSE(seen.contains(taken));
    CHECK(opencl::commentFrom("a\n#b\\*/") == "a__b___");
}

TEST_CASE("barriers stay as written only where no item can fail or stray") {
    const Translation together = translated("Code.together");
    CHECK(count(provedSource(together), "meet_group") == 0);
    CHECK(count(provedSource(together), "barrier(CLK") == 2);
    CHECK(count(provedSource(together), "local int* tile") == 1);
    CHECK(count(provedSource(together), "group_failed") == 0);
    CHECK(count(together.openCl({}), "if (group_failed[vote_number] != 0) return;") == 1);
    CHECK(count(together.openCl({}), "meet_group:") == 0);
    CHECK(count(together.openCl({.poclVersion = 3}), "meet_group:") == 1);
    CHECK(count(provedSource(translated("Code.apart")), "meet_group:") == 1);
}

TEST_CASE("a driver's faults are steered round only for that driver") {
    const Translation together = translated("Code.together");
    const auto sourceFor = [&](int poclVersion) {
        return together.openCl(
            {.proved = std::vector<bool>(together.interface().proofs.size(), true), .poclVersion = poclVersion});
    };
    for (const int version : {0, 3, 5, 6, 7}) {
        CAPTURE(version);
        CHECK((count(sourceFor(version), "skip_to") > 0) == (version > 0));
        CHECK((count(sourceFor(version), "never_used") > 0) == (version == 5));
        CHECK(count(sourceFor(version), "volatile local int* tile") == (version == 7 ? 1 : 0));
    }
    const Translation apart = translated("Code.apart");
    CHECK(count(apart.openCl({.isForIntelCpu = true}), "volatile int resume_at") == 1);
    CHECK(count(apart.openCl({}), "volatile int resume_at") == 0);
    CHECK(count(apart.openCl({}), "int lane = 0;") == 1);
    CHECK(count(apart.openCl({.poclVersion = 3}), "int lane = 0;") == 0);
    const Translation widened = translated("Code.widened");
    CHECK(count(widened.openCl({}), "int_held(int_subtract(") > 0);
    CHECK(count(widened.openCl({}), "int_held(a[") == 0);
    CHECK(count(widened.openCl({.poclVersion = 3}), "int_held") == 0);
}

TEST_CASE("only a kernel that ignores its group guards against padding") {
    CHECK(count(provedSource(translated("Loops.run")), ">= global_size0") == 1);
    CHECK(count(provedSource(translated("Code.together")), ">= global_size0") == 0);
    CHECK(translated("Code.together").interface().usesGroup);
}

}  // namespace
}  // namespace bytelift::test
