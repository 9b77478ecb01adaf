//     sum += a * b;   =>   if (doubt || isTiny(a) || isTiny(b)) {
//                              sum = SoftFloats.add(sum, SoftFloats.multiply(a, b));  doubt = isTiny(sum);
//                          } else {
//                              sum += a * b;  doubt = false;
//                          }
//
// Float operations are held back and gathered into a batch, while the loads between them go ahead. One branch tests the
// batch's operands, from which `magnitudes.hpp` shows that nothing inside it is denormal. So a tile tests each value
// that it loads once, however often it uses it. A batch with more loads than there are registers to wait in runs before
// its branch, and the slow arm loads them again.
//
// What is known of a result holds unless its *doubt*, a condition, is true. Regions pass a doubt on beside the sums
// that they carry, which therefore need no test of their own.
#include <algorithm>
#include <cmath>
#include <utility>

#include "lower/library.hpp"
#include "lower/lower.hpp"
#include "lower/magnitudes.hpp"
#include "passes/passes.hpp"

namespace bytelift::lower {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

/// Values below 2^this, other than zero, are tiny. It is the lowest bound that lets products of sums be added up.
constexpr int kTinyExponent = -40;
constexpr int kHugeExponent = 40;
/// Each operand that waits for its batch takes a register.
constexpr std::size_t kMostWaiting = 32;
constexpr std::size_t kMostTestsInBatch = 256;
/// The slow arms of a longer loop make unrolling it cost more than it gains.
constexpr int kLongestUnrolledLoop = 48;

class DenormalKeeper : public ir::Copier {
public:
    DenormalKeeper(const ir::Function& function, const std::vector<ir::Memory>& memories, LibraryCalls& library)
        : Copier(function, false),
          memories_(memories),
          library_(library),
          jumps_(function),
          facts_(function),
          uses_(function),
          isSum_(function),
          isHeld_(function) {
        ir::forEachNode(function, function.body, [&](Value value) {
            const Node& node = function[value];
            for (const Value arg : node.args) ++uses_[arg];
            if (node.op == Op::Add || node.op == Op::Subtract) {
                for (const Value term : node.args) noteTerm(term);
            }
            if (node.op == Op::Builtin && node.as<Builtin>() == Builtin::Fma) noteTerm(node.args[2]);
        });
    }

private:
    struct Fact {
        Magnitude magnitude;
        Value doubt;  ///< In the new function, if there is any.
    };
    /// What a batch's fast arm relies on.
    struct Guard {
        std::set<Value> notTiny;
        std::set<Value> notHuge;
        std::set<Value> doubts;

        [[nodiscard]] bool isEmpty() const { return notTiny.empty() && notHuge.empty() && doubts.empty(); }
    };

    /// Finds the carried values and results that are added to.
    void noteTerm(Value value) {
        const Node& node = old()[value];
        if (node.type != Type::Float || std::exchange(isSum_[value], true)) return;
        if (node.op == Op::Select) {
            noteTerm(node.args[1]);
            noteTerm(node.args[2]);
        }
        if (node.op != Op::Carried && node.op != Op::Result) return;
        if (node.op == Op::Carried) noteTerm(old()[node.owner].args[node.immediate]);
        for (const Value jump : node.op == Op::Carried ? jumps_.continues(node.owner) : jumps_.breaks(node.owner))
            noteTerm(old()[jump].args[node.immediate]);
    }

    [[nodiscard]] Fact factOf(Value value) const {
        const Node& node = old()[value];
        if (ir::isInteger(node.type)) return {{0, 0, node.type == Type::Int ? 31 : 63}};
        if (node.type != Type::Float) return {};
        if (const auto test = tests_.find(value); test != tests_.end())
            return {Magnitude::atLeast(kTinyExponent), test->second};
        return node.op == Op::Constant ? Fact{Magnitude::of(ir::asFloat(node.immediate))} : facts_[value];
    }

    // Tests.

    Value anyLane(Value condition) {
        const int lanes = build()[condition].lanes;
        if (lanes >= 8) return build().unary(Op::Any, condition);
        Value any = build().extract(condition, 0);
        for (int lane = 1; lane < lanes; ++lane) any = build().either(any, build().extract(condition, lane));
        return any;
    }

    Value bitsOf(Value real) { return build().pure({Op::Bitcast, Type::Int, {real}}); }
    Value powerOfTwo(int exponent) { return build().constant(Type::Float, ir::bitsOf(std::ldexp(1.0F, exponent))); }
    Value sizeOf(Value real) { return build().binary(Op::And, bitsOf(real), build().integer(INT32_MAX)); }

    /// Orders floats by magnitude, except that zero comes last. It takes a GPU one instruction.
    Value keyOf(Value real) {
        return build().binary(Op::Add, build().binary(Op::ShiftLeft, bitsOf(real), build().integer(1)),
                              build().integer(INT32_MAX));
    }

    Value isTinyDouble(Value real) {
        const Value size = build().unary(Op::Abs, real);
        const Value isSmall = build().binary(Op::Less, size, build().convert(powerOfTwo(kTinyExponent), Type::Double));
        return build().both(isSmall, build().binary(Op::Less, build().constant(Type::Double, 0), size));
    }

    /// What is known of the values that have been tested so far.
    struct Tests {
        Value anyTinyDouble;
        std::map<int, Value> leastKeyByLanes;
    };

    void addTest(Tests& tests, Value real) {
        if (build()[real].type == Type::Double) {
            const Value isTiny = anyLane(isTinyDouble(real));
            tests.anyTinyDouble = tests.anyTinyDouble ? build().either(tests.anyTinyDouble, isTiny) : isTiny;
            return;
        }
        Value& least = tests.leastKeyByLanes[build()[real].lanes];
        const Value key = keyOf(real);
        least = least ? build().binary(Op::Min, least, key) : key;
    }

    Value isAnyTiny(const Values& reals, Tests tests = {}) {
        for (const Value real : reals) addTest(tests, real);
        Value any = tests.anyTinyDouble ? tests.anyTinyDouble : build().boolean(false);
        for (const auto& [lanes, least] : tests.leastKeyByLanes)
            any = build().either(any, anyLane(build().binary(Op::Less, least, keyOf(powerOfTwo(kTinyExponent)))));
        return any;
    }

    Value fails(const Guard& guard, const Tests& earlier = {}) {
        Value any = isAnyTiny(lookUp(Values(guard.notTiny.begin(), guard.notTiny.end())), earlier);
        for (const Value real : guard.notHuge) {
            const Value limit = sizeOf(powerOfTwo(kHugeExponent));
            any = build().either(any, anyLane(build().binary(Op::Less, limit, sizeOf(lookUp(real)))));
        }
        for (const Value doubt : guard.doubts) any = build().either(any, doubt);
        return any;
    }

    // Batches.

    [[nodiscard]] bool usesHeld(const Node& node) const {
        return std::ranges::any_of(node.args, [&](Value arg) { return isHeld_[arg]; });
    }

    [[nodiscard]] bool canBeTested(Value value) const {
        return !isHeld_[value] && ir::isFloating(old()[value].type) && old()[value].op != Op::Constant;
    }

    [[nodiscard]] bool canReload(Value value) const {
        const Node& node = old()[value];
        if (node.op == Op::Extract) return canReload(node.args[0]);
        return node.op == Op::Load && old()[node.args[0]].lanes == 1 &&
               memories_[node.memory].kind == ir::Memory::Kind::Buffer && !memories_[node.memory].buffer.mayWrite;
    }

    /// The result of `node` under `guard`, to which it adds the doubts that it then relies on.
    std::optional<Magnitude> resultUnder(Guard& guard, const Node& node) const {
        std::vector<Magnitude> operands;
        for (const Value arg : node.args) {
            Fact fact = factOf(arg);
            if (guard.notTiny.contains(arg)) {
                const Magnitude tested = Magnitude::atLeast(kTinyExponent);
                fact = {fact.doubt ? tested : tested.andAlso(fact.magnitude)};
            }
            if (guard.notHuge.contains(arg)) fact.magnitude.most = kHugeExponent;
            if (fact.doubt) guard.doubts.insert(fact.doubt);
            operands.push_back(fact.magnitude);
        }
        return magnitudeOf(old(), node, operands);
    }

    /// Adds to the guard what makes the device's own operation right, if anything does.
    std::optional<Magnitude> cover(Guard& guard, const Node& node) const {
        Guard wider = guard;
        const auto accept = [&] {
            Guard tried = wider;
            const std::optional<Magnitude> result = resultUnder(tried, node);
            if (result) guard = std::move(tried);
            return result;
        };
        if (const auto result = accept()) return result;
        if (node.op == Op::Divide && canBeTested(node.args[1]) && factOf(node.args[1]).magnitude.most > 63)
            wider.notHuge.insert(node.args[1]);
        // First only the operands of which nothing useful is known.
        for (const int enough : {Magnitude::kLeastNormal, Magnitude::atLeast(kTinyExponent).grain, kTinyExponent}) {
            for (const Value arg : node.args) {
                const Magnitude known = factOf(arg).magnitude;
                if (canBeTested(arg) && (enough == kTinyExponent ? known.least : known.grain) < enough)
                    wider.notTiny.insert(arg);
            }
            if (const auto result = accept()) return result;
        }
        return std::nullopt;
    }

    /// Runs the node at once if it needs no test, and else holds it back.
    bool place(Value value) {
        const Node& node = old()[value];
        Guard own;
        if (const auto result = usesHeld(node) ? std::nullopt : resultUnder(own, node);
            result && (own.isEmpty() || !mindsFlushing(old(), node))) {
            copyNode(value);
            if (node.type == Type::Float) facts_[value] = {*result, own.isEmpty() ? Value{} : fails(own)};
            return true;
        }
        Guard wider = guard_;
        const std::optional<Magnitude> result = cover(wider, node);
        const std::size_t mostTests = waiting_.size() > kMostWaiting ? kMostWaiting : kMostTestsInBatch;
        if (!result || wider.notTiny.size() > mostTests) return false;
        guard_ = std::move(wider);
        for (const Value arg : node.args) {
            if (canBeTested(arg) && !canReload(arg)) waiting_.insert(arg);
        }
        facts_[value] = {*result};
        isHeld_[value] = true;
        batch_.push_back(value);
        return true;
    }

    void copySlowly(Value value) {
        const Node& node = old()[value];
        const Values args = lookUp(node.args);
        if (!mindsFlushing(old(), node)) {
            copyNode(value);
        } else if (node.op != Op::Convert) {
            define(value, library_.onFloats(build(), node, args));
        } else if (node.type == Type::Float) {
            const Value bits = build().pure({Op::Bitcast, Type::Long, args});
            define(value, library_.call(build(), "SoftDoubles.toFloat", Type::Float, {bits}));
        } else {
            const Value bits = library_.call(build(), "SoftDoubles.fromFloat", Type::Long, args);
            define(value, build().pure({Op::Bitcast, Type::Double, {bits}}));
        }
    }

    /// The values of the batch that something outside it uses.
    [[nodiscard]] Values resultsOfBatch() const {
        std::map<Value, int> innerUses;
        for (const Value value : batch_) {
            for (const Value arg : old()[value].args) ++innerUses[arg];
        }
        Values results;
        std::ranges::copy_if(batch_, std::back_inserter(results),
                             [&](Value value) { return uses_[value] > innerUses[value]; });
        return results;
    }

    /// Runs the batch, testing each operand beside its first use. Returns whether the guard fails.
    Value speculate() {
        Guard untested = guard_;
        Tests tests;
        for (const Value value : batch_) {
            for (const Value arg : old()[value].args) {
                if (untested.notTiny.erase(arg) > 0) addTest(tests, lookUp(arg));
            }
            build().setPosition(old()[value].position);
            copyNode(value);
        }
        return fails(untested, tests);
    }

    /// Adds a zero that the driver cannot see, or it would keep the first load's value. `first` gets what it replaces.
    void reload(Value value, Value zero, std::map<Value, Value>& first) {
        if (!first.try_emplace(value, lookUp(value)).second) return;
        const Node& node = old()[value];
        if (node.op == Op::Extract) reload(node.args[0], zero, first);
        Values args = lookUp(node.args);
        if (node.op == Op::Load)
            args[0] = build().binary(Op::Add, args[0], build().convert(zero, build()[args[0]].type));
        define(value, node.op == Op::Load ? build().appendLike(node, args) : build().pureLike(node, args));
    }

    void copyBatch(bool isSlow, bool reloads) {
        const Value zero = reloads ? build().opaque(build().integer(0), ir::Opacity::InMemory) : Value{};
        std::map<Value, Value> first;
        for (const Value value : batch_) {
            build().setPosition(old()[value].position);
            for (const Value arg : old()[value].args) {
                if (reloads && !isHeld_[arg] && canReload(arg)) reload(arg, zero, first);
            }
            isSlow ? copySlowly(value) : static_cast<void>(copyNode(value));
        }
        for (const auto& [value, copy] : first) define(value, copy);
    }

    void release() {
        if (batch_.empty()) return;
        const Values results = resultsOfBatch();
        const bool speculates = guard_.notTiny.size() > kMostWaiting;
        const Value isUnsafe = speculates ? speculate() : fails(guard_);
        const Values speculated = speculates ? lookUp(results) : Values{};
        const Value fork = build().open(Op::If, {isUnsafe});
        for (const bool isSlow : {true, false}) {
            build().enter(fork);
            if (isSlow || !speculates) copyBatch(isSlow, speculates);
            Values values = isSlow || !speculates ? lookUp(results) : speculated;
            Values unsure;
            std::ranges::copy_if(values, std::back_inserter(unsure),
                                 [&](Value each) { return isSlow && build()[each].type == Type::Float; });
            values.push_back(isAnyTiny(unsure));
            build().jump(Op::Break, fork, values);
            build().leave();
        }
        for (const Value value : results) define(value, build().addResult(fork, old()[value].type, old()[value].lanes));
        const Value doubt = build().addResult(fork, Type::Bool);
        build()[doubt].name = "doubt";
        for (const Value value : batch_) {
            const Magnitude known = facts_[value].magnitude.orElse(Magnitude::atLeast(kTinyExponent));
            facts_[value] = known.isNormal() ? Fact{known, doubt} : Fact{};
            isHeld_[value] = false;
        }
        for (const Value tested : guard_.notTiny) tests_[tested] = isUnsafe;
        batch_.clear();
        waiting_.clear();
        guard_ = {};
    }

    /// Whether the result may be denormal although no operand is tiny.
    static bool mayUnderflow(Builtin builtin) {
        return builtin == Builtin::Exp || builtin == Builtin::Pow || builtin == Builtin::Atan2;
    }

    void placeCheckingResult(Value value) {
        constexpr int kNearlyDenormal = -120;
        release();
        if (!place(value)) return copySlowly(value);
        if (batch_.empty()) batch_.push_back(value);
        copyNode(value);
        const Value limit = sizeOf(powerOfTwo(kNearlyDenormal));
        guard_.doubts.insert(anyLane(build().binary(Op::Less, sizeOf(lookUp(value)), limit)));
        release();
    }

    // Regions.

    [[nodiscard]] bool hasSums(const Values& bound) const {
        return std::ranges::any_of(bound, [&](Value value) { return isSum_[value]; });
    }

    /// Whether some sum among `bound` may not be summable when it becomes its counterpart in `args`.
    Value doubtOf(const Values& bound, const Values& args) {
        Guard guard;
        for (std::size_t at = 0; at < bound.size(); ++at) {
            if (!isSum_[bound[at]]) continue;
            const Fact fact = factOf(args[at]);
            if (!fact.magnitude.isSummable()) {
                guard.notTiny.insert(args[at]);
            } else if (fact.doubt) {
                guard.doubts.insert(fact.doubt);
            }
        }
        return fails(guard);
    }

    void trustUnless(Value doubt, const Values& bound) {
        build()[doubt].name = "doubt";
        for (const Value value : bound) {
            if (isSum_[value]) facts_[value] = {Magnitude::multipleOf(Magnitude::kLeastNormal), doubt};
        }
    }

    void openLoop(Value value, Value loop) override {
        const Node& node = old()[value];
        if (hasSums(node.carried)) trustUnless(build().addCarried(loop, Type::Bool, firstDoubt_), node.carried);
        int size = 0;
        ir::forEachNode(old(), node.bodies[0],
                        [&](Value inner) { size += mindsFlushing(old(), old()[inner]) ? 1 : 0; });
        if (size > kLongestUnrolledLoop && node.as<ir::LoopMark>() == ir::LoopMark::DriverUnrolls)
            build()[loop].immediate = static_cast<int>(ir::LoopMark::Rolled);
    }

    bool copyWithDoubts(Value value) {
        const Node& node = old()[value];
        const bool passesSums = (ir::isJump(node.op) || node.op == Op::Loop) && hasSums(ir::boundBy(old(), node));
        const Value doubt = firstDoubt_ = passesSums ? doubtOf(ir::boundBy(old(), node), node.args) : Value{};
        if (ir::has(node.op, ir::kRegion | ir::kExit)) tests_.clear();
        const bool goesOn = copyNode(value);
        if (passesSums && ir::isJump(node.op)) build()[lookUp(value)].args.push_back(doubt);
        if (hasSums(node.results)) trustUnless(build().addResult(lookUp(value), Type::Bool), node.results);
        return goesOn;
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        const bool minds = mindsFlushing(old(), node);
        if (minds && node.op == Op::Builtin && mayUnderflow(node.as<Builtin>())) {
            placeCheckingResult(value);
        } else if (minds || (old().isCheap(value) && (usesHeld(node) || node.type == Type::Float))) {
            if (place(value)) return true;
            release();
            if (!place(value)) copySlowly(value);
        } else {
            if (usesHeld(node) || ir::has(node.op, ir::kRegion | ir::kExit | ir::kSynchronizes)) release();
            build().setPosition(node.position);
            return copyWithDoubts(value);
        }
        return true;
    }

    const std::vector<ir::Memory>& memories_;
    LibraryCalls& library_;
    const ir::Jumps jumps_;
    ir::PerValue<Fact> facts_;
    ir::PerValue<int> uses_;
    ir::PerValue<bool> isSum_;
    ir::PerValue<bool> isHeld_;
    Values batch_;
    std::set<Value> waiting_;  ///< The batch's operands that cannot be loaded again.
    Guard guard_;
    std::map<Value, Value> tests_;  ///< The guards that have covered values since the last region or exit.
    Value firstDoubt_;              ///< For the loop that is being opened.
};

}  // namespace

void keepDenormals(ir::Module& module) {
    LibraryCalls::rewriteAll(module, [&](const ir::Function& function, LibraryCalls& library) {
        const ir::Function expanded = expandAtomics(function, Type::Float);
        ir::Function kept = DenormalKeeper(expanded, module.memories, library).run();
        passes::removeDeadCode(kept, module.memories);
        return kept;
    });
}

}  // namespace bytelift::lower
