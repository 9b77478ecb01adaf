#include <doctest/doctest.h>

#include <algorithm>

#include "support.hpp"

namespace bytelift::test {
namespace {

/// Every array is there, every scalar is 8, and every flag is false.
class PlainFacts : public HostFacts {
public:
    void declare(const HostPath& path) override { paths_.push_back(path); }
    ObjectFacts objects(PathId path) override {
        return paths_[path].name == nullField ? ObjectFacts{{}, true, false}
                                              : ObjectFacts{{paths_[path].descriptor}, false, false};
    }
    std::int64_t value(const Input& input) override { return input.type == Primitive::Boolean ? 0 : 8; }
    bool isStable(const Input& /*input*/) override { return stable; }
    bool isGrid(PathId /*path*/) override { return true; }
    std::vector<int> storageGroups(const std::vector<PathId>& paths) override {
        return aliased ? std::vector(paths.size(), 0) : paths;
    }

    std::string nullField = "none";
    bool stable = true;
    bool aliased = false;

private:
    std::vector<HostPath> paths_;
};

long assumptionsOf(const Translation& translation, Assumption::Kind kind) {
    return std::ranges::count(translation.interface().assumptions, kind, &Assumption::kind);
}

Diagnostic refusalOfCode(const Bytes& code) {
    Fixtures classes;
    classes.replacements["fixtures/Made"] = classWithCode(code);
    try {
        translate(requestFor("Made.f"), classes);
    } catch (const TranslationError& error) {
        return error.diagnostic();
    }
    throw std::logic_error("the code was translated");
}

TEST_CASE("a loop carries only what it changes") {
    const std::string header = innerLoopOf(irAfter("Loops.matmul", "lift"));
    CHECK(count(header.substr(0, header.find('\n')), ": ") == 2);
}

TEST_CASE("objects that never change become values") {
    const Translation translation = translated("Code.pairs");
    CHECK(count(translation.ir(), "private") == 0);
    CHECK(count(translation.ir(), "select") == 0);
    CHECK(count(innerLoopOf(translation.ir()), "pair.second") > 0);
}

TEST_CASE("a scratch array that outlives its iteration gets a second slot") {
    CHECK(translated("Code.carriedScratch").interface().privateBytes == 2 * 10 * 4);
}

TEST_CASE("tail recursion becomes a loop") {
    const std::string ir = translated("Code.gcd").ir();
    CHECK(count(ir, "loop") == 1);
    CHECK(count(ir, "remainder") == 1);
}

TEST_CASE("a pure method that is called twice becomes one function") {
    const std::string ir = translated("Code.twoCurves").ir();
    CHECK(count(ir, "function curve") == 1);
    CHECK(count(ir, "call curve") == 2);
}

TEST_CASE("the JDK's numeric methods need no JDK") {
    CHECK(translated("Code.libraryOnly").interface().failureSites.empty());
}

TEST_CASE("a field that the kernel assigns stays on the device") {
    const Translation translation = translated("Code.ownField");
    REQUIRE(translation.interface().buffers.size() == 1);
    CHECK(translation.interface().buffers[0].name == "this.a");
}

TEST_CASE("facts become assumptions") {
    PlainFacts facts;
    SUBCASE("a loop bound is specialised on while it is stable") {
        CHECK(assumptionsOf(translated("Loops.matmul", &facts), Assumption::Kind::Equals) == 1);
    }
    SUBCASE("and not once it has changed") {
        facts.stable = false;
        CHECK(assumptionsOf(translated("Loops.matmul", &facts), Assumption::Kind::Equals) == 0);
    }
    SUBCASE("a flag hides code that has no translation") {
        CHECK(assumptionsOf(translated("Code.flagged", &facts), Assumption::Kind::Equals) == 2);
        CHECK(refusalOf("Code.flagged").kind == Diagnostic::Kind::Unsupported);
    }
    SUBCASE("fields that hold one array share a buffer") {
        facts.aliased = true;
        const Translation translation = translated("Loops.run", &facts);
        REQUIRE(translation.interface().buffers.size() == 1);
        CHECK(translation.interface().buffers[0].paths.size() == 3);
    }
    SUBCASE("a null array fails with the JVM's message") {
        facts.nullField = "b";
        const Translation translation = translated("Loops.run", &facts);
        CHECK(assumptionsOf(translation, Assumption::Kind::Null) == 1);
        CHECK(translation.interface().failureSites.back().recipe.parts.at(0).parts.at(0).text ==
              "Cannot load from float array because \"this.b\" is null");
    }
}

TEST_CASE("a diagnostic has the line, the call chain, the reason and advice") {
    const Diagnostic diagnostic = refusalOf("Code.locks");
    REQUIRE(diagnostic.stack.size() == 2);
    CHECK(diagnostic.stack[0].method == "lockInside");
    CHECK(diagnostic.stack[0].line == diagnostic.stack[1].line + 4);
    const std::string text = render(diagnostic);
    CHECK(text.starts_with("Code.java:" + std::to_string(diagnostic.stack[0].line) + ": error: "));
    CHECK(count(text, "synchronized") == 1);
    CHECK(count(text, "called from fixtures.Code.locks(Code.java:") == 1);
    CHECK(count(text, "help: Use Atomics on a plain array") == 1);
}

TEST_CASE("a recursion gets a stack, and a caught exception leaves no failure") {
    CHECK(translated("Code.endless").interface().privateBytes > 0);
    const Translation catches = translated("Code.catches");
    CHECK(catches.interface().failureSites.size() == 1);
}

TEST_CASE("a request's names give annotations their meaning") {
    const KernelInterface plain = translated("Marked.run").interface();
    CHECK(plain.buffers.size() == 3);
    CHECK(std::ranges::count(plain.buffers, Buffer::Space::Local, &Buffer::space) == 0);

    TranslationRequest request = requestFor("Marked.run");
    request.knownNames = {{KnownName::Role::LocalArray, "fixtures/Marked$Shared"},
                          {KnownName::Role::SkippedMethod, "fixtures/Marked$HostOnly"}};
    Fixtures classes;
    const KernelInterface marked = translate(request, classes).interface();
    CHECK(marked.buffers.size() == 2);
    CHECK(std::ranges::count(marked.buffers, Buffer::Space::Local, &Buffer::space) == 1);
}

TEST_CASE("what has no bound is refused") {
    CHECK(count(refusalOf("Code.chains").reason, "pile up") == 1);
    CHECK(count(refusalOf("Code.unbounded").reason, "no bound") == 1);
    CHECK(count(refusalOf("Missing.run").reason, "cannot find class fixtures.Missing") == 1);
    CHECK(count(refusalOf("Code.missing").reason, "no method missing") == 1);
}

TEST_CASE("irreducible flow is refused") {
    // if (x != 0) goto second; first: x++; second: if (x != 0) goto first; return x;
    CHECK(count(refusalOfCode({0x1A, 0x9A, 0, 6, 0x84, 0, 1, 0x1A, 0x9A, 0xFF, 0xFC, 0x1A, 0xAC}).reason,
                "irreducible") == 1);
}

TEST_CASE("ill-typed bytecode is refused") {
    const std::vector<Bytes> programs{
        {0x0B, 0xAC},                          // Returns a float as an int.
        {0x60, 0xAC},                          // Adds on an empty stack.
        {0x1B, 0xAC},                          // Reads a local that was never set.
        {0x1A, 0xBE, 0xAC},                    // The length of an int.
        {0x03, 0x03, 0x03, 0x03, 0x03, 0xAC},  // Overflows the stack.
        {0x1A, 0x99, 0, 4, 0x03, 0x03, 0xAC},  // Stacks of different heights meet.
    };
    for (const Bytes& program : programs) CHECK(refusalOfCode(program).kind == Diagnostic::Kind::BadInput);
}

}  // namespace
}  // namespace bytelift::test
