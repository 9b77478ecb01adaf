#include "ir/parser.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <set>

#include "classfile/class_file.hpp"
#include "ir/printer.hpp"
#include "ir/verifier.hpp"
#include "launch.hpp"

namespace bytelift::test {
namespace {

/// As "Class.method(descriptor)".
std::vector<std::string> allFixtureMethods() {
    std::vector<std::string> methods;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(FIXTURE_CLASSES "/fixtures")) {
        const std::string name = path.stem().string();
        const classfile::ClassFile type(*Fixtures().find("fixtures/" + name));
        for (const classfile::Member& method : type.methods) {
            if (!method.name.starts_with('<')) methods.push_back(name + "." + method.name + method.descriptor);
        }
    }
    return methods;
}

/// Whether the method translates. Some fixtures are there to be refused.
bool observeTranslation(const std::string& method, const StageObserver& observer) {
    TranslationRequest request = requestFor(method);
    request.onStage = observer;
    Fixtures classes;
    try {
        translate(request, classes);
    } catch (const TranslationError& error) {
        if (error.diagnostic().kind == Diagnostic::Kind::Internal) throw;
        return false;
    }
    return true;
}

void observeSchedules(const MeasuredLaunch& launch, const StageObserver& observer) {
    const Compiler& compiler = *launch.translation.interface().compiler;
    Target unusual(Driver{Driver::Kind::Pocl, 5});
    unusual.lacksExactDivision = unusual.hidesNegation = true;
    std::ignore = compiler.openCl({.groupSize = {4, 1, 1}}, unusual, observer);
    for (const DeviceCosts& device : {kTypicalGpu, kTypicalCpu}) {
        Target target(Driver{});
        target.hasAlignedBuffers = !device.isCpu;
        for (const Schedule& schedule : shortlist(launch.ranked(device), device, true)) {
            INFO(keyOf(schedule));
            CHECK(scheduleOf(keyOf(schedule)) == schedule);
            std::ignore = compiler.openCl({.proved = launch.footprint.proved, .schedule = schedule}, target, observer);
        }
    }
}

TEST_CASE("the text of every fixture reads back, at every stage of each kind of schedule") {
    std::set<std::string> stages;
    std::set<std::string> texts;
    const StageObserver readBack = [&](std::string_view stage, const std::string& text) {
        stages.emplace(stage);
        if (!texts.insert(text).second) return;
        INFO("after ", std::string(stage), "\n", text);
        ir::Module module;
        REQUIRE_NOTHROW(module = ir::parse(text));
        CHECK_NOTHROW(ir::verify(module));
        CHECK(ir::print(module) == text);
    };
    for (const std::string& method : allFixtureMethods()) {
        INFO(method);
        if (!observeTranslation(method, readBack)) continue;
        for (const std::array<int, 3> size : {std::array{65536, 1, 1}, std::array{256, 256, 1}})
            observeSchedules(MeasuredLaunch(method, {size, 256}), readBack);
    }
    for (const char* stage : {"lift", "footprint", "spread-loops", "share-loops", "stage-loads", "combine-accesses",
                              "privatize-atomics", "fix-group-size", "divide-in-double", "hide-widening"})
        CHECK_MESSAGE(stages.contains(stage), std::string(stage));
}

TEST_CASE("what decides a pass's work survives the text") {
    const std::string text = R"(fast_math
input this.grid[0].length: int
input is_null(this.a): boolean
input this.length': short
memory @0 constant float[] this.grid grid read length this.grid[0].length
memory @1 staged float[64] a
memory @2 table int[] order = 3, -1
memory @3 local int[] this.sums written
function twice(%0.x: long): long {
  %1: long = add %0.x, %0.x proved
  return %1
}
kernel run() {
  %0: float x4 = load.aligned @0 is_null(this.a), false  ; line 7
  store.contiguous x4 @1 this.length', %0
  %1: long = call twice -5L
  %2: long = opaque.in_memory %1
  %3: int x4 = narrow.byte lane(4)
  if ^4 true proof 2 true {  ; line 8
    loop.staged ^5 (%6.k: int) from pass_id {
      continue ^5 %6.k
    }
  } else {
    switch ^7 tile_start(1) case 1, -2 {
      fail[3]
    } else {
      return
    }
  }
}
)";
    const ir::Module module = ir::parse(text);
    CHECK(ir::print(module) == text);
    const auto node = [&](int at) { return module.kernel[module.kernel.body.at(at)]; };
    CHECK(module.interface.inputs[0].kind == Input::Kind::Length);
    CHECK(module.interface.inputs[0].dimension == 1);
    CHECK(module.interface.inputs[2].kind == Input::Kind::Value);
    CHECK(module.memories[0].buffer.kind == Buffer::Kind::Grid);
    CHECK(module.memories[0].lengthInputs == std::vector{0});
    CHECK(module.memories[1].kind == ir::Memory::Kind::Staged);
    CHECK(module.memories[3].buffer.mayWrite);
    CHECK(node(0).as<ir::Layout>() == ir::Layout::Aligned);
    CHECK(node(1).lanes == 4);
    CHECK(node(3).as<ir::Opacity>() == ir::Opacity::InMemory);
    CHECK(node(4).as<Primitive>() == Primitive::Byte);
    CHECK(node(5).immediate == 1);
    CHECK(module.kernel[node(5).bodies[0][0]].as<ir::LoopMark>() == ir::LoopMark::Staged);
}

TEST_CASE("a floating-point constant keeps its bits in the text") {
    const auto survives = [](ir::Type type, std::int64_t bits) {
        ir::Module module;
        const ir::Value constant = module.kernel.add({.op = ir::Op::Constant, .type = type, .immediate = bits});
        module.kernel.resultType = type;
        module.kernel.body = {module.kernel.add({.op = ir::Op::Return, .args = {constant}})};
        const ir::Function read = ir::parse(ir::print(module)).kernel;
        return read.constantOf(read[read.body[0]].args[0]) == bits;
    };
    for (const std::uint32_t bits : {0U, 1U, 0x3DCCCCCDU, 0x7F7FFFFFU, 0x7F800000U, 0x7FC00000U, 0x7F800001U}) {
        CHECK(survives(ir::Type::Float, bits));
        CHECK(survives(ir::Type::Float, static_cast<std::int32_t>(bits | 1U << 31)));
    }
    for (const std::uint64_t bits : {0ULL, 1ULL, 0x3FB999999999999AULL, 0x7FFULL << 52, 0x7FF8ULL << 48, ~0ULL >> 1}) {
        CHECK(survives(ir::Type::Double, static_cast<std::int64_t>(bits)));
        CHECK(survives(ir::Type::Double, static_cast<std::int64_t>(bits | 1ULL << 63)));
    }
}

TEST_CASE("inputs with awkward names stay apart in the text") {
    ir::Module module;
    ir::Node exit{.op = ir::Op::Fail};
    for (const char* name :
         {"n", "n", "true", "pass_id", "7", "%0", "a b;", "a.length", "", "\xED\xA0\xBD\xED\xB8\x80"}) {
        const auto number = static_cast<int>(exit.args.size());
        module.interface.paths.push_back({.kind = HostPath::Kind::Argument, .name = name});
        module.interface.inputs.push_back({.path = number});
        exit.args.push_back(module.kernel.add({.op = ir::Op::Input, .type = ir::Type::Int, .immediate = number}));
    }
    module.kernel.body = {module.kernel.add(exit)};
    const ir::Module read = ir::parse(ir::print(module));
    CHECK(ir::print(read) == ir::print(module));
    for (int number = 0; number < std::ssize(exit.args); ++number) {
        const ir::Node& arg = read.kernel[read.kernel[read.kernel.body[0]].args.at(number)];
        CHECK(arg.op == ir::Op::Input);
        CHECK(arg.immediate == number);
        CHECK(read.interface.inputs.at(number).kind == Input::Kind::Value);
    }
}

std::string complaintAbout(const std::string& text) {
    try {
        ir::parse(text);
    } catch (const TranslationError& error) {
        return error.diagnostic().reason;
    }
    return "none";
}

TEST_CASE("bad text is refused with its line and the cause") {
    for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"%x: int = plus 1, 2", "there is no operation 'plus'"},
             {"%x: int = load.wide @0 1", "there is no operation 'load.wide'"},
             {"%x: word = add 1, 2", "there is no type 'word'"},
             {"%x: int = add 1, %y", "%y is not defined"},
             {"%x: int = add 1, n", "there is no input or launch value 'n'"},
             {"%x: int = add 1 2", "expected the end of the line, but found '2'"},
             {"%x: int = add 1,", "expected an operand, but the line ends"},
             {"%x: int = add 1, global_id(3)", "'3' is not a number from 0 to 2"},
             {"%x: int = negate 2147483648", "'2147483648' is not a number from -2147483648 to 2147483647"},
             {"%x: float = negate 1.2.3f", "'1.2.3' is not a float"},
             {"%x: int = add 1, 2f", "the IR node 'add' in k is ill-typed"},
             {"%x: int x4 = add 1, 2", "the IR node 'add' in k has the wrong lanes"},
             {"%x: int = call f 1", "there is no function 'f'"},
             {"%x: int, %x: int = block ^b {", "%x is defined twice"},
             {"add 1, 2", "'add' gives one value"},
             {"store @1 0, 0", "there is no memory @1"},
             {"store @0 0", "the IR node 'store' in k is ill-typed"},
             {"check true", "'check' takes a number in brackets"},
             {"if ^i true proved {", "the proof of an 'if' needs 'true' or 'false'"},
             {"break ^out", "^out is not defined"},
             {"return", "the IR node 'return' in k is followed by unreachable code"}}) {
        CHECK(complaintAbout("memory @0 global int[] a\n\nkernel k() {\n  " + line + "\n  return\n}\n") ==
              "line 4: " + cause);
    }
    CHECK(complaintAbout("kernel k() {\n  return\n") == "line 1: a '{' is not closed");
    CHECK(complaintAbout("kernel k() {\n}\n") == "line 2: a body is empty");
    CHECK(complaintAbout("input n: int\n") == "line 1: the kernel is missing");
    CHECK(complaintAbout("memory @1 global int[] a\n") == "line 1: expected '@0', but found '@1'");
    CHECK(complaintAbout("kernel k() {\n  return\n}\nreturn\n") == "line 4: nothing may follow the kernel");
}

}  // namespace
}  // namespace bytelift::test
