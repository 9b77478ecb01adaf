//     for (k = 0; k < n; k++)        if (0 and n - 1 are within c) for (k = 0; k < n; k++) c[k] = 1;
//         check(k), c[k] = 1;   =>   else the loop as written
//
// A branch out of a loop keeps a device from overlapping the loads of several iterations. An index that moves by a
// fixed step is checked at both ends before the loop. In a loop that changes nothing, other checks only clear a flag
// that switches the later loads off; if it is clear in the end, the loop runs again as written and fails in the right
// place. Outside other loops, one test covers all the loops that follow, and both versions go on to the end. The fast
// one then takes no value from a loop that may fail, so threads can share its loops.
#include <algorithm>

#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

constexpr std::int64_t kFewestIterations = 6;
constexpr std::size_t kLargestLoop = 200;
constexpr std::size_t kMostAddedNodes = 2000;

class CheckCheapener : public passes::LoopCopier {
public:
    explicit CheckCheapener(Draft& draft) : LoopCopier(draft.kernel, draft.fastMath), draft_(draft) {
        findTails(old().body);
    }

private:
    struct Plan {
        std::set<Value> linear;  ///< The loop's values that move by a fixed step, with wrap-around.
        std::set<Value> checkedAhead;
        std::set<Value> flagged;
        bool chains = false;  ///< Some index comes from an earlier iteration.
    };

    /// Notes what follows each node that lies in no loop.
    void findTails(const ir::Body& body) {
        for (auto node = body.begin(); node != body.end(); ++node) {
            tails_[*node] = {node, body.end()};
            for (const ir::Body& nested : old()[*node].bodies) {
                if (old()[*node].op != Op::Loop) findTails(nested);
            }
        }
    }

    [[nodiscard]] std::optional<CountedLoop> asCandidate(Value value) const {
        std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
        if (!counted || counted->holdsLoops || counted->inside.size() > kLargestLoop || added_ > kMostAddedNodes ||
            analysis::fixedIterations(old(), *counted).value_or(kFewestIterations) < kFewestIterations ||
            std::ranges::any_of(counted->inside, [&](Value inner) { return old()[inner].op == Op::Barrier; }))
            counted.reset();
        return counted;
    }

    [[nodiscard]] std::set<Value> linearValues(const CountedLoop& counted) const {
        const auto isInside = [&](Value value) { return counted.inside.contains(value); };
        analysis::AffineForms forms(old(), analysis::AffineForms::Widening::IfExact,
                                    [&](Value value) { return !isInside(value); });
        std::set<Value> linear{counted.counter};
        for (const Value value : old()[counted.loop].bodies[0]) {
            const analysis::Affine& form = forms.of(value);
            const bool hasLinearOperands = std::ranges::all_of(
                old()[value].args, [&](Value arg) { return linear.contains(arg) || !isInside(arg); });
            if (old()[value].type == Type::Int && hasLinearOperands &&
                !form.strideOf(counted.counter).hasAtom(isInside) &&
                !form.substituted(counted.counter, {}).hasAtom(isInside))
                linear.insert(value);
        }
        return linear;
    }

    [[nodiscard]] Plan planFor(const CountedLoop& counted) const {
        Plan plan{.linear = linearValues(counted)};
        bool canRunAgain = std::ranges::all_of(counted.opening, [&](Value value) { return old().isSpeculable(value); });
        for (const Value value : counted.work) {
            const Node& node = old()[value];
            if (passed_.contains(value)) continue;
            if (node.op != Op::CheckIndex) {
                canRunAgain = canRunAgain && (node.op == Op::Load || old().isSpeculable(value));
            } else if (isLinear(node.args[0], counted, plan) && !counted.inside.contains(node.args[1])) {
                plan.checkedAhead.insert(value);
            } else {
                plan.flagged.insert(value);
                // Proofs about the counter and the unflagged loads may rest on this check.
                canRunAgain = canRunAgain && !isLinear(node.args[0], counted, plan);
            }
        }
        if (!canRunAgain || draft_.prefersBranches) plan.flagged.clear();
        plan.chains = hasCarriedIndex(counted);
        return plan;
    }

    [[nodiscard]] bool hasCarriedIndex(const CountedLoop& counted) const {
        const Node& loop = old()[counted.loop];
        std::set<Value> carried(loop.carried.begin(), loop.carried.end());
        carried.erase(counted.counter);
        for (const Value value : loop.bodies[0]) {
            if (std::ranges::none_of(old()[value].args, [&](Value arg) { return carried.contains(arg); })) continue;
            if (old()[value].op == Op::Load) return true;
            carried.insert(value);
        }
        return false;
    }

    static bool isLinear(Value value, const CountedLoop& counted, const Plan& plan) {
        return plan.linear.contains(value) || !counted.inside.contains(value);
    }

    Value passesThroughout(const CountedLoop& counted, const Plan& plan, const Node& check) {
        const auto indexAt = [&](Value counter) {
            std::map<Value, Value> bound{{counted.counter, counter}};
            return recompute(
                check.args[0], bound, [&](Value value) { return plan.linear.contains(value); }, false);
        };
        const Value first = indexAt(lookUp(counted.start));
        const Value second = indexAt(build().binary(Op::Add, lookUp(counted.start), build().integer(counted.step)));
        const Value stride = build().convert(build().binary(Op::Subtract, second, first), Type::Long);
        const Value steps = build().exact(Op::Add, iterationsOf(counted), build().constant(Type::Long, -1));
        const Value last =
            build().binary(Op::Add, build().convert(first, Type::Long), build().binary(Op::Multiply, stride, steps));
        const Value startsWithin = build().isWithin(first, lookUp(check.args[1]));
        const Value isEmpty = build().binary(Op::Less, steps, build().constant(Type::Long, 0));
        return build().either(isEmpty, build().both(startsWithin, build().isWithin(last, lookUp(check.args[1]))));
    }

    /// Computes a value of the `later` code now, if it follows from earlier ones by pure operations.
    bool computeEarly(Value value, const CountedLoop& counted, const std::set<Value>& later, int depth) {
        const Node& node = old()[value];
        if (value == counted.counter || !later.contains(value)) return true;
        if (depth == 0 || !old().isSpeculable(value) ||
            !std::ranges::all_of(node.args, [&](Value arg) { return computeEarly(arg, counted, later, depth - 1); }))
            return false;
        // Its proof holds only where it stands.
        if (!counted.inside.contains(value))
            define(value, build().pure({node.op, node.type, lookUp(node.args), node.immediate}));
        return true;
    }

    /// The loops that the nodes run without a branch of their own.
    void findLoops(ir::Nodes nodes, std::vector<CountedLoop>& loops) const {
        for (const Value value : nodes) {
            if (old()[value].op == Op::Block) findLoops(old()[value].bodies[0], loops);
            if (std::optional<CountedLoop> counted = asCandidate(value)) loops.push_back(std::move(*counted));
        }
    }

    /// Returns false, having changed nothing, unless the tail opens with a loop whose checks can all be made now.
    bool versionTail(ir::Nodes tail) {
        constexpr int kDeepest = 8;
        std::vector<CountedLoop> loops;
        findLoops(tail.first(1), loops);
        const Plan opening = loops.empty() ? Plan{} : planFor(loops[0]);
        if (opening.checkedAhead.empty() || !opening.flagged.empty()) return false;
        std::set<Value> later;
        bool hasBarrier = false;
        ir::forEachNode(old(), {tail.begin(), tail.end()}, [&](Value value) {
            const Node& node = old()[value];
            later.insert(value);
            later.insert(node.results.begin(), node.results.end());
            later.insert(node.carried.begin(), node.carried.end());
            hasBarrier = hasBarrier || node.op == Op::Barrier;
        });
        if (hasBarrier || added_ + later.size() > kMostAddedNodes) return false;

        findLoops(tail.subspan(1), loops);
        Value passes = build().boolean(true);
        std::set<Value> passed;
        for (const CountedLoop& counted : loops) {
            const Plan plan = planFor(counted);
            for (const Value check : plan.checkedAhead) {
                const Values& args = old()[check].args;
                if (!std::ranges::all_of(Values{counted.start, counted.bound, args[0], args[1]},
                                         [&](Value each) { return computeEarly(each, counted, later, kDeepest); }))
                    continue;
                passes = build().both(passes, passesThroughout(counted, plan, old()[check]));
                passed.insert(check);
            }
        }
        if (!std::ranges::includes(passed, opening.checkedAhead)) return false;
        for (const Value check : passed) draft_.remark(old()[check], Remark::Kind::CheckedBeforeLoop);
        added_ += later.size();
        const Value fork = build().open(Op::If, {passes});
        const std::set<Value> before = passed_;
        passed_.merge(passed);
        for (const bool isAsWritten : {false, true}) {
            isAsWritten_ = isAsWritten;
            build().enter(fork);
            copy(tail);
            build().leave();
            passed_ = before;
        }
        isAsWritten_ = false;
        return true;
    }

    bool cheapen(const CountedLoop& counted, const Plan& plan) {
        const Values initial = lookUp(old()[counted.loop].args);
        const Value attempt = build().open(Op::Block);
        build().enter(attempt);
        Value passes = build().boolean(true);
        for (const Value check : plan.checkedAhead) {
            passes = build().binary(Op::And, passes, passesThroughout(counted, plan, old()[check]));
            draft_.remark(old()[check], Remark::Kind::CheckedBeforeLoop);
        }
        for (const Value check : plan.flagged) draft_.remark(old()[check], Remark::Kind::CheckedWithoutBranch);
        breakUnless(passes, attempt);
        Values state = initial;
        state.push_back(build().boolean(true));
        state = buildLoop(
            state, [&](const Values& now) { return test(counted, now); },
            [&](const Values& now) {
                fast_ = {&counted, &plan, plan.chains ? now.back() : build().boolean(true)};
                Values next = iterate(counted, now);
                next.push_back(plan.chains ? fast_.isValid : build().binary(Op::And, now.back(), fast_.isValid));
                fast_ = {};
                return next;
            });
        breakUnless(state.back(), attempt);
        finish(counted, state);
        build().leave();
        const bool goesOn = copyRegion(counted.loop, initial);
        build()[lookUp(counted.loop)].immediate = static_cast<int>(ir::LoopMark::Rolled);
        return goesOn;
    }

    bool rewriteInFastLoop(Value value) {
        const Node& node = old()[value];
        const Plan& plan = *fast_.plan;
        if (plan.checkedAhead.contains(value)) return true;
        if (plan.flagged.empty() || plan.linear.contains(value)) return copyNode(value);
        Values args = lookUp(node.args);
        if (node.op == Op::CheckIndex) {
            fast_.isValid = build().binary(Op::And, fast_.isValid, build().isWithin(args[0], args[1]));
        } else if (node.op != Op::Load) {
            // Proofs may rest on the checks.
            define(value, build().pure({node.op, node.type, std::move(args), node.immediate}));
        } else {
            if (!isLinear(node.args[0], *fast_.counted, plan)) {
                if (args.size() == 1) args.push_back(build().boolean(true));
                args[1] = build().binary(Op::And, args[1], fast_.isValid);
            }
            define(value,
                   build().append({.op = Op::Load, .type = node.type, .args = std::move(args), .memory = node.memory}));
        }
        return true;
    }

    bool rewrite(Value value) override {
        if (passed_.contains(value)) return true;
        if (fast_.plan != nullptr) return rewriteInFastLoop(value);
        if (isAsWritten_) {
            const bool goesOn = copyNode(value);
            if (old()[value].op == Op::Loop) build()[lookUp(value)].immediate = static_cast<int>(ir::LoopMark::Rolled);
            return goesOn;
        }
        if (const auto tail = tails_.find(value); tail != tails_.end() && versionTail(tail->second)) return false;
        const std::optional<CountedLoop> counted = asCandidate(value);
        if (!counted) return copyNode(value);
        const Plan plan = planFor(*counted);
        if (plan.checkedAhead.empty() && plan.flagged.empty()) return copyNode(value);
        added_ += counted->inside.size();
        return cheapen(*counted, plan);
    }

    /// While the fast version of a loop is being copied.
    struct Fast {
        const CountedLoop* counted = nullptr;
        const Plan* plan = nullptr;
        Value isValid;  ///< No flagged check that later loads may rely on has failed.
    } fast_;
    Draft& draft_;
    std::map<Value, ir::Nodes> tails_;
    std::set<Value> passed_;    ///< The checks that the version which is being copied has made already.
    bool isAsWritten_ = false;  ///< The version for items that may fail them is being copied.
    std::size_t added_ = 0;
};

}  // namespace

void cheapenChecks(Draft& draft) {
    draft.kernel = CheckCheapener(draft).run();
}

}  // namespace bytelift::schedule
