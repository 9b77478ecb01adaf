//     for (k = y - 2, at = x; k <= y + 2; k++, at += n)        for (t = 0; t < 5; t++)
//         f(k, at);                                       =>       f(y - 2 + t, x + t * n);

#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::Affine;
using analysis::CountedLoop;
using ir::Op;
using ir::Value;
using ir::Values;

class CounterNormalizer : public passes::LoopCopier {
public:
    explicit CounterNormalizer(const Draft& draft) : LoopCopier(draft.kernel, draft.fastMath) {}

private:
    /// The number of iterations, if it does not depend on where the counter starts, and fits an int.
    Value lengthOf(const CountedLoop& counted) {
        if (old().constantOf(counted.start)) return {};
        if (const auto fixed = analysis::fixedIterations(old(), counted))
            return *fixed <= ir::valuesOf(ir::Type::Int).high ? build().integer(*fixed) : Value{};
        analysis::AffineForms forms(old(), analysis::AffineForms::Widening::IfExact, [&](Value value) {
            return old()[value].proof != ir::kAlwaysProved || analysis::Formula::ofLaunchValue(old(), value);
        });
        const Affine distance = forms.of(counted.bound).minus(forms.of(counted.start));
        const std::vector<Value> atoms = distance.atoms();
        if (counted.step < 0 || counted.includesBound || atoms.size() != 1 ||
            distance.terms != Affine::atom(atoms[0]).terms)
            return {};
        const Value length = lookUp(atoms[0]);
        if (counted.step == 1) return length;
        const Value step = build().integer(counted.step);
        const Value rest = build().binary(Op::Min, build().binary(Op::Remainder, length, step), build().integer(1));
        return build().exact(Op::Add, build().binary(Op::Divide, length, step), rest);
    }

    bool rewrite(Value value) override {
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
        if (!counted) return copyNode(value);
        const Value length = lengthOf(*counted);
        std::map<Value, Affine> running = analysis::inductionsOf(old(), *counted);
        if (!length) running.erase(counted->counter);
        if (running.empty()) return copyNode(value);

        // The count is the last value of the new state.
        const Values first = lookUp(old()[value].args);
        std::map<Value, Value> steps;
        for (const auto& [carried, step] : running) steps[carried] = spell(step);
        const auto unfolded = [&](Values state, bool isInside) {
            Value count = state.back();
            if (!length && counted->step == 1)
                count = build().binary(Op::Subtract, state[old()[counted->counter].immediate], lookUp(counted->start));
            for (const auto& [carried, step] : steps) {
                const std::size_t at = old()[carried].immediate;
                const bool isExact = carried == counted->counter && isInside &&
                                     build().constantOf(length).value_or(0) * std::abs(counted->step) <=
                                         ir::valuesOf(ir::Type::Int).high;
                state[at] = isExact ? build().scaled(count, counted->step, first[at])
                                    : build().binary(Op::Add, first[at], build().binary(Op::Multiply, count, step));
            }
            return state;
        };
        Values initial = first;
        initial.push_back(build().integer(0));
        const Values last = buildLoop(
            initial,
            [&](const Values& state) {
                return length ? build().binary(Op::Less, state.back(), length) : test(*counted, state);
            },
            [&](const Values& state) {
                Values next = iterate(*counted, unfolded(state, true));
                const Value one = build().integer(1);
                next.push_back(length ? build().exact(Op::Add, state.back(), one)
                                      : build().binary(Op::Add, state.back(), one));
                return next;
            },
            old()[value].as<ir::LoopMark>());
        return finish(*counted, unfolded(last, false));
    }
};

}  // namespace

void normalizeCounters(Draft& draft) {
    draft.kernel = CounterNormalizer(draft).run();
}

}  // namespace bytelift::schedule
