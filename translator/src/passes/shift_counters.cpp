//     for (i = 0; i + 3 < n; i += 4) f(i);   =>   for (j = 3; j < n; j += 4) f(j - 3);
//     for (i = 0; n - i > 0; i++) f(i);      =>   for (j = n; j > 0; j--) f(n - j);
//
// What the loop tests becomes its counter. Both wrap alike, so this needs no proof.
#include "analysis/conditions.hpp"
#include "passes/loop_copier.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using analysis::Affine;
using analysis::CountedLoop;
using ir::Op;
using ir::Value;
using ir::Values;

class CounterShifter : public LoopCopier {
public:
    using LoopCopier::LoopCopier;

    [[nodiscard]] bool hasChanged() const { return !tested_.empty(); }

private:
    /// `tested` is `sign * carried + rest`, and moves by `step` in each iteration.
    struct Shift {
        analysis::Fact stays;
        Value tested;
        Value carried;
        std::int64_t sign = 1;
        Affine rest;
        std::int64_t step = 0;
    };

    [[nodiscard]] std::optional<Shift> shiftFor(const CountedLoop& loop) const {
        const auto isInside = [&](Value value) { return loop.inside.contains(value); };
        const analysis::Fact stays = analysis::factOf(old()[loop.test], loop.staysIfTrue);
        const Value tested = isInside(stays.left) ? stays.left : stays.right;
        if (!ir::isOrdering(stays.comparison) || isInside(stays.left) == isInside(stays.right) ||
            old()[tested].type != ir::Type::Int || old()[tested].op == Op::Carried)
            return std::nullopt;
        analysis::AffineForms forms(old(), analysis::AffineForms::Widening::IfExact,
                                    [&](Value value) { return !isInside(value); });
        const Affine form = forms.of(tested);
        for (const Value carried : old()[loop.loop].carried) {
            const std::int64_t sign = form.strideOf(carried).constant().value_or(0);
            const Affine rest = form.substituted(carried, {});
            const Value next = old()[loop.next].args[old()[carried].immediate];
            const auto step = forms.of(next).minus(Affine::atom(carried)).constant();
            if (std::abs(sign) == 1 && step && !rest.hasAtom(isInside))
                return Shift{stays, tested, carried, sign, rest, sign * *step};
        }
        return std::nullopt;
    }

    bool shiftCounter(const CountedLoop& loop, const Shift& shift) {
        const std::size_t at = old()[shift.carried].immediate;
        const Value rest = spell(shift.rest);
        const auto unshifted = [&](Values state) {
            tested_[shift.tested] = state[at];
            state[at] = shift.sign > 0 ? build().binary(Op::Subtract, state[at], rest)
                                       : build().binary(Op::Subtract, rest, state[at]);
            return state;
        };
        Values initial = lookUp(old()[loop.loop].args);
        initial[at] = build().binary(shift.sign > 0 ? Op::Add : Op::Subtract, rest, initial[at]);
        const Values last = buildLoop(
            initial,
            [&](const Values& state) {
                const auto operand = [&](Value each) { return each == shift.tested ? state[at] : lookUp(each); };
                return build().binary(shift.stays.comparison, operand(shift.stays.left), operand(shift.stays.right));
            },
            [&](const Values& state) {
                Values next = iterate(loop, unshifted(state));
                next[at] = build().binary(Op::Add, state[at], build().integer(shift.step));
                return next;
            });
        return finish(loop, unshifted(last));
    }

    bool rewrite(Value value) override {
        if (const auto counter = tested_.find(value); counter != tested_.end()) {
            define(value, counter->second);
            return true;
        }
        const std::optional<CountedLoop> loop = analysis::asTopTestedLoop(old(), value);
        const std::optional<Shift> shift = loop ? shiftFor(*loop) : std::nullopt;
        return shift ? shiftCounter(*loop, *shift) : copyNode(value);
    }

    std::map<Value, Value> tested_;  ///< The counter that stands for each.
};

}  // namespace

bool shiftCounters(ir::Function& function, bool fastMath) {
    CounterShifter shifter(function, fastMath);
    ir::Function shifted = shifter.run();
    if (!shifter.hasChanged()) return false;
    function = std::move(shifted);
    return true;
}

}  // namespace bytelift::passes
