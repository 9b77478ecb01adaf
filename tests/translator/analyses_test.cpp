#include <doctest/doctest.h>

#include <algorithm>

#include "analysis/accesses.hpp"
#include "analysis/escapes.hpp"
#include "analysis/id_space.hpp"
#include "analysis/recurrences.hpp"
#include "ir/parser.hpp"
#include "launch.hpp"

namespace bytelift::test {
namespace {

using analysis::Affine;
using analysis::AffineForms;
using analysis::Variance;

/// A kernel with the inputs n and m, which reads the ints @0 and the floats @1, and writes the ints @2.
struct Snippet {
    ir::Module module;
    const ir::Function& kernel = module.kernel;
    Variance variance{kernel, module.memories};
    analysis::Accesses accesses{kernel, module.memories, variance};

    explicit Snippet(const std::string& body)
        : module(
              ir::parse("input n: int\ninput m: int\nmemory @0 global int[] a read\nmemory @1 global float[] b read\n"
                        "memory @2 global int[] c read written\nkernel k() {\n" +
                        body + "\nreturn\n}\n")) {}

    ir::Value operator[](const std::string& name) const {
        return find([&](const ir::Node& node) { return node.name == name; });
    }
    [[nodiscard]] ir::Value leaf(ir::Op op, int number) const {
        return find([&](const ir::Node& node) { return node.op == op && node.immediate == number; });
    }
    [[nodiscard]] Affine n() const { return Affine::atom(leaf(ir::Op::Input, 0)); }
    [[nodiscard]] analysis::CountedLoop loop() const {
        return analysis::asCountedLoop(kernel, (*this)["loop"]).value();
    }
    [[nodiscard]] analysis::Recurrences recurrences(bool fastMath = false) const {
        return analysis::findRecurrences(kernel, module.memories, loop(), fastMath);
    }

private:
    [[nodiscard]] ir::Value find(const std::function<bool(const ir::Node&)>& test) const {
        for (ir::Value value{0}; value.id < kernel.size(); ++value.id) {
            if (test(kernel[value])) return value;
        }
        throw std::invalid_argument("the snippet has no such value");
    }
};

/// `for (k = 0; k < bound; k++) work`, which carries %s from `first` on, and makes %t its next value.
std::string loopOver(const std::string& work, const std::string& type = "int", const std::string& first = "0",
                     const std::string& bound = "n") {
    return "%end: " + type + " = block ^done {\nloop ^loop (%k: int, %s: " + type + ") from 0, " + first +
           " {\n%more: bool = less %k, " + bound + "\nif ^test %more {\nbreak ^test\n} else {\nbreak ^done %s\n}\n" +
           work + "\n%next: int = add %k, 1 proved\ncontinue ^loop %next, %t\n}\n}";
}

TEST_CASE("an affine form is the same for any spelling") {
    const Snippet code(R"(
        %after: int = add coordinate(0), 1 proved
        %scaled: int = multiply %after, n proved
        %first: int = subtract %scaled, n proved
        %four: int = shift_left n, 2 proved
        %minus: int = multiply n, -3 proved
        %once: int = add %four, %minus proved
        %second: int = multiply %once, coordinate(0) proved
        %square: int = multiply %first, coordinate(0) proved)");
    AffineForms forms(code.kernel);
    const ir::Value x = code.leaf(ir::Op::Coordinate, 0);
    const Affine& first = forms.of(code["first"]);
    CHECK(first.isExact);
    CHECK(first.minus(forms.of(code["second"])).constant() == 0);
    CHECK(first.strideOf(x).terms == code.n().terms);
    CHECK(first.substituted(x, Affine::number(3)).terms == Affine{}.plus(code.n(), 3).terms);
    CHECK(forms.of(code["after"]).offset() == 1);
    CHECK_FALSE(forms.of(code["after"]).constant());
    CHECK(forms.of(code["square"]).strideOf(x).hasAtom([&](ir::Value atom) { return atom == x; }));
}

TEST_CASE("an affine form does not see through a wrap-around, a division or a huge coefficient") {
    const Snippet code(R"(
        %sum: int = add n, 1
        %later: int = add %sum, 1 proved
        %wide: long = convert %sum
        %half: int = divide n, 2
        %large: int = multiply n, 65536 proved
        %huge: int = multiply %large, 65536 proved)");
    AffineForms forms(code.kernel);
    CHECK_FALSE(forms.of(code["later"]).isExact);
    for (const char* name : {"wide", "half", "huge"})
        CHECK(forms.of(code[name]).terms == Affine::atom(code[name]).terms);
    CHECK(AffineForms(code.kernel, AffineForms::Widening::Always).of(code["wide"]).terms == code.n().plus(1).terms);
}

TEST_CASE("variance follows operands, memory and loops") {
    const Snippet code(R"(
        %size: int = multiply n, m
        %row: int = multiply coordinate(1), n
        %at: int = add %row, coordinate(0)
        %fixed: int = load @0 n
        %changing: int = load @2 n
        %own: int = add local_id(0), pass_id
        )" + loopOver("%t: int = add %s, %row"));
    CHECK(code.variance.of(code["size"]) == 0);
    CHECK(code.variance.of(code["row"]) == axisBit(1));
    CHECK(code.variance.of(code["at"]) == (axisBit(0) | axisBit(1)));
    CHECK(code.variance.of(code["fixed"]) == Variance::kLoaded);
    CHECK(code.variance.of(code["changing"]) == (Variance::kLoaded | Variance::kWritten));
    CHECK(code.variance.of(code["own"]) == (Variance::kItem | Variance::kPassId));
    CHECK(code.variance.of(code["k"]) == loopBit(1));
    CHECK(code.variance.of(code["s"]) == (loopBit(1) | axisBit(1)));
    CHECK((code.variance.maskOf(code["loop"]) & kAllAxes) == 0);
    CHECK(code.variance.maskOfBody() == 0);
}

TEST_CASE("variance follows the ways that items take") {
    const Snippet triangle(loopOver("%t: int = add %s, 1", "int", "0", "coordinate(0)"));
    CHECK(triangle.variance.differs(triangle["end"], axisBit(0)));
    CHECK_FALSE(triangle.variance.differs(triangle["s"], axisBit(0)));
    CHECK((triangle.variance.maskOf(triangle["loop"]) & kAllAxes) == axisBit(0));
    CHECK((Variance(triangle.kernel, triangle.module.memories, 3).of(triangle["end"]) & kAllAxes) == 3);

    const Snippet guarded("%out: bool = less n, coordinate(1)\nif ^if %out {\nreturn\n} else {\nbreak ^if\n}");
    CHECK(guarded.variance.maskOfBody() == axisBit(1));
}

TEST_CASE("a recurrence is a reduction only if any order gives the same result") {
    struct Case {
        const char* type;
        const char* work;
        std::optional<ir::Op> reduces;
        bool fastMath = false;
    };
    for (const Case& each :
         std::initializer_list<Case>{{"int", "%t: int = add %s, %i", ir::Op::Add},
                                     {"int", "%t: int = xor %i, %s", ir::Op::Xor},
                                     {"float", "%t: float = max %s, %x", ir::Op::Max},
                                     {"float", "%t: float = add %s, %x", ir::Op::Add, true},
                                     {"float", "%t: float = add %s, %x", std::nullopt},
                                     {"int", "%t: int = subtract %i, %s", std::nullopt},
                                     {"int", "%u: int = multiply %s, 31\n%t: int = add %u, %i", std::nullopt},
                                     {"int", "%t: int = add %s, %s", std::nullopt},
                                     {"int", "%t: int = add %s, %i\nstore @2 %k, %t", std::nullopt}}) {
        INFO(std::string(each.work));
        const Snippet code(loopOver(std::string("%i: int = load @0 %k\n%x: float = load @1 %k\n") + each.work,
                                    each.type, each.type == std::string("int") ? "0" : "0f"));
        const analysis::Recurrences found = code.recurrences(each.fastMath);
        CHECK(found.ordered == (each.reduces ? ir::Body{} : ir::Body{code["s"]}));
        REQUIRE(found.reductions.size() == (each.reduces ? 1 : 0));
        if (each.reduces) CHECK(found.reductions[0].op == each.reduces);
    }
}

TEST_CASE("a recurrence that keeps the least is a search") {
    const std::string test = "%x: float = load @1 %k\n%wins: bool = less %x, %s\n";
    const Snippet code(loopOver(test + "%t: float = select %wins, %x, %s", "float", "float(inf)"));
    const analysis::Recurrences found = code.recurrences();
    REQUIRE(found.searches.size() == 1);
    CHECK(found.searches[0].seeksLeast);
    CHECK(found.ordered.empty());
    const Snippet keepsAnother(loopOver(test + "%t: float = select %wins, 1f, %s", "float", "float(inf)"));
    CHECK(keepsAnother.recurrences().searches.empty());
}

TEST_CASE("an ordered recurrence parts its loop in three") {
    const Snippet code(loopOver(R"(
        %x: float = load @1 %k
        %term: float = multiply %x, %x
        %t: float = add %s, %term
        %whole: int = convert %t
        store @2 %k, %whole)",
                                "float", "0f"));
    const analysis::Recurrences found = code.recurrences();
    CHECK(found.isSeparable);
    CHECK(std::ranges::count(found.before, code["term"]) == 1);
    CHECK(found.inOrder == ir::Body{code["t"]});
    CHECK(std::ranges::count(found.after, code["whole"]) == 1);
    CHECK(found.fedIn == ir::Body{code["term"]});
    CHECK(found.fedOut == ir::Body{code["t"]});
    CHECK_FALSE(Snippet(loopOver("%t: int = load @2 %s")).recurrences().isSeparable);
}

TEST_CASE("accesses have a stride along each axis and loop") {
    Snippet code(loopOver(R"(
        %row: int = multiply coordinate(1), n
        %three: int = multiply %k, 3
        %inRow: int = subtract %three, coordinate(0)
        %at: int = add %row, %inRow
        %clamped: int = max %inRow, 0
        %t: int = load @0 %at
        %changing: int = load @2 %k)"));
    const analysis::CountedLoop loop = code.loop();
    CHECK(code.accesses.strideAlongAxis(code["at"], 0) == -1);
    CHECK(code.accesses.strideAlongAxis(code["at"], 1) == kFarStride);
    CHECK(code.accesses.strideAlongAxis(code["at"], 2) == 0);
    CHECK(code.accesses.strideAlongLoop(code["at"], loop) == 3);
    CHECK(code.accesses.strideAlongLoop(code["clamped"], loop) == 3);
    CHECK(code.accesses.strideAlongLoop(code["t"], loop) == kUnknownStride);
    CHECK(code.accesses.isFetchable(code["t"], &loop));
    CHECK_FALSE(code.accesses.isFetchable(code["s"], &loop));
    CHECK_FALSE(code.accesses.isFetchable(code["changing"], &loop));
}

TEST_CASE("accesses are aligned as far as each term is") {
    Snippet code(R"(
        %row: int = multiply coordinate(1), n
        %eight: int = multiply coordinate(0), 8
        %at: int = add %row, %eight
        %odd: int = add %eight, 2)");
    const auto alignment = [&](const char* name, int ofInputs) {
        return code.accesses.alignmentOf(code.accesses.formOf(code[name]), ofInputs);
    };
    CHECK(alignment("eight", 1) == 8);
    CHECK(alignment("odd", 16) == 2);
    CHECK(alignment("at", 1) == 1);
    CHECK(alignment("at", 4) == 4);
}

TEST_CASE("accesses to written memory have a distance, or keep the loop in order") {
    const auto offsetsOf = [](const std::string& work) -> std::optional<std::multiset<std::int64_t>> {
        Snippet code(loopOver("%t: int = add %k, 2\n%key: int = load @0 %k\n" + work));
        const analysis::CountedLoop loop = code.loop();
        const auto distances = code.accesses.distancesAcross(
            {loop.loop}, loop.counter, [&](ir::Value atom) { return !loop.inside.contains(atom); }, false);
        if (!distances) return std::nullopt;
        std::multiset<std::int64_t> offsets;
        for (const analysis::Distance& distance : *distances) offsets.insert(distance.offset.constant().value());
        return offsets;
    };
    CHECK(offsetsOf("%x: int = load @2 %t\nstore @2 %k, %x") == std::multiset<std::int64_t>{-2, 0});
    CHECK(offsetsOf("%x: int = atomic.add @2 %key, 1") == std::multiset<std::int64_t>{});
    CHECK_FALSE(offsetsOf("store @2 n, %k"));
    CHECK_FALSE(offsetsOf("store @2 %key, %k"));
    CHECK_FALSE(offsetsOf("%twice: int = add %k, %k\n%x: int = load @2 %twice\nstore @2 %k, %x"));
    CHECK_FALSE(offsetsOf("%x: int = atomic.exchange @2 %key, 1"));
    CHECK_FALSE(offsetsOf("%x: int = atomic.add @2 %key, 1\n%y: int = load @0 %x"));
}

TEST_CASE("accesses let a loop be spread or shared only in a launch whose iterations do not meet") {
    // Each of 100 iterations stores at k, and loads at k + shift.
    for (const int shift : {0, 1, 99, 100, 500}) {
        const bool isSeparate = shift == 0 || shift >= 100;
        CAPTURE(shift);
        const MeasuredLaunch launch("Shapes.shiftedRow", {{64, 1, 1}, 100, shift});
        CHECK(launch.sizesOf({}).loops.at(1).isSeparate == isSeparate);
        CHECK(launch.sizesOf({.spreads = 1}).isUsable == isSeparate);
    }
}

TEST_CASE("the id space has a digit for each way that an id is taken apart") {
    const Snippet code(R"(
        %x: int = remainder global_id(0), n
        %rows: int = divide global_id(0), n
        %y: int = remainder %rows, m
        %area: int = multiply m, n
        %z: int = divide global_id(0), %area
        %whole: int = multiply %rows, n
        %rest: int = subtract global_id(0), %whole
        %high: int = shift_right global_id(1), 3
        %low: int = and global_id(1), 7)");
    const analysis::IdSpace ids = analysis::findIdSpace(code.kernel);
    const auto digitsOf = [&](const char* name) {
        const analysis::IdSpace::Digits& digits = ids.digits.at(code[name]);
        return std::array{digits.dimension, digits.first, digits.end};
    };
    CHECK(ids.cuts[0].size() == 2);
    CHECK(ids.cuts[1] == std::vector{analysis::Formula::number(8)});
    CHECK(digitsOf("x") == std::array{0, 0, 1});
    CHECK(digitsOf("rest") == std::array{0, 0, 1});
    CHECK(digitsOf("y") == std::array{0, 1, 2});
    CHECK(digitsOf("rows") == std::array{0, 1, 3});
    CHECK(digitsOf("z") == std::array{0, 2, 3});
    CHECK(digitsOf("low") == std::array{1, 0, 1});
    CHECK(digitsOf("high") == std::array{1, 1, 2});
}

TEST_CASE("the id space has no digit for what only looks like one") {
    for (const std::string line :
         {"and global_id(0), 6", "divide global_id(0), %loaded", "divide %shifted, n", "divide global_id(0), -4"}) {
        INFO(line);
        const Snippet code("%loaded: int = load @0 0\n%shifted: int = add global_id(0), 1\n%x: int = " + line);
        CHECK(analysis::findIdSpace(code.kernel).digits.empty());
    }
    const Snippet clash("%x: int = remainder global_id(0), 4\n%y: int = divide global_id(0), 6");
    CHECK_FALSE(analysis::findIdSpace(clash.kernel).digits.contains(clash["y"]));
}

TEST_CASE("the id space is split only in a launch of whole rows") {
    const auto sizes = [](int items) {
        return MeasuredLaunch("Shapes.volume", {{items, 1, 1}, 10, 6}).sizesOf({.splitsIds = true});
    };
    CHECK(sizes(240).isUsable);
    CHECK(sizes(240).extents == std::vector{10, 6, 4, 1, 1});
    CHECK_FALSE(sizes(250).isUsable);
}

TEST_CASE("the id space has a guard only where the items beyond it do nothing") {
    const std::string guard =
        "%out: bool = less_or_equal n, global_id(0)\nif ^if %out {\nreturn\n} else {\nbreak ^if\n}\n";
    const std::string store = "store @2 global_id(0), 1\n";
    const auto found = analysis::findIdSpace(Snippet(guard + store).kernel).guards[0];
    REQUIRE(found);
    CHECK(found->limit == analysis::Formula{ir::Op::Input, 0});
    CHECK_FALSE(found->truth);
    CHECK_FALSE(analysis::findIdSpace(Snippet(store + guard).kernel).guards[0]);
}

TEST_CASE("escapes are the exits that lead out of the code") {
    using analysis::escapeTargetsOf;
    using analysis::kKernelEnd;
    using Targets = std::vector<analysis::JumpTarget>;
    const Snippet code(R"(
        %small: bool = less n, m
        %negative: bool = less n, 0
        block ^outer {
          loop ^loop {
            block ^checked {
              check_index[0] n, m
              break ^checked
            }
            block ^inner {
              if ^leaves %small {
                break ^outer
              } else {
                break ^leaves
              }
              if ^ends %negative {
                if ^fails %small {
                  fail[1]
                } else {
                  return
                }
              } else {
                break ^ends
              }
              if ^repeats %small {
                continue ^loop
              } else {
                break ^inner
              }
            }
            break ^outer
          }
        })");
    const auto escapes = [&](const ir::Body& nodes) {
        std::vector<ir::Op> ops;
        for (const ir::Value escape : analysis::escapesFrom(code.kernel, nodes)) ops.push_back(code.kernel[escape].op);
        return ops;
    };
    using enum ir::Op;
    CHECK(escapes({code["checked"]}).empty());
    CHECK(escapes({code["outer"]}) == std::vector{Fail, Return});
    CHECK(escapes({code["loop"]}) == std::vector{Break, Fail, Return, Break});
    CHECK(escapes(code.kernel[code["loop"]].bodies[0]) == std::vector{Break, Fail, Return, Continue, Break});

    CHECK(escapeTargetsOf(code.kernel, code["loop"]) == Targets{{Break, code["outer"]}, kKernelEnd});
    CHECK(escapeTargetsOf(code.kernel, code["repeats"]) == Targets{{Continue, code["loop"]}, {Break, code["inner"]}});
    CHECK(escapeTargetsOf(code.kernel, code["checked"]).empty());
    CHECK(escapeTargetsOf(code.kernel, code["checked"], analysis::Checks::Escape) == Targets{kKernelEnd});
}

bool mayFailWith(const std::string& method, int n, int m, int length) {
    return MeasuredLaunch("Shapes." + method, {{4, 1, 1}, n, m, length}).footprint.mayFail;
}

TEST_CASE("index ranges prove stepped, relative and running indices exactly when the array is long enough") {
    struct Case {
        const char* method;
        int n;
        int shortest;
    };
    for (const Case& each : std::initializer_list<Case>{{"blocks", 64, 4 * 64},
                                                        {"blocks", 65, 3 * 65 + 96},
                                                        {"blocksThatOverrun", 64, 4 * 64 + 1},
                                                        {"relative", 50, 50},
                                                        {"running", 5, 4 * 5 * 7},
                                                        {"runningInWindow", 10, 4 + 4 * 10},
                                                        {"runningInClampedWindow", 10, 4 + 4 * 10}}) {
        INFO(std::string(each.method), " with n = ", each.n);
        CHECK_FALSE(mayFailWith(each.method, each.n, 7, each.shortest));
        CHECK(mayFailWith(each.method, each.n, 7, each.shortest - 1));
    }
}

TEST_CASE("index ranges keep the checks of near misses") {
    CHECK(mayFailWith("relativeToAnother", 50, 49, 52));
    CHECK(mayFailWith("relativeToAnother", 50, 51, 1 << 30));
    CHECK(mayFailWith("runningOnData", 5, 7, 1 << 30));
    CHECK(mayFailWith("runningInWidenedWindow", 10, 7, 3 + 1020 * 10));
    // The last item's start wraps round.
    CHECK(mayFailWith("running", 1 << 15, 1 << 15, 2147483647));
    CHECK(mayFailWith("blocks", 1 << 30, 0, 2147483647));
}

}  // namespace
}  // namespace bytelift::test
