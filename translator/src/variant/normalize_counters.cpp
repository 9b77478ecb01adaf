#include <algorithm>

#include "variant/loop_copier.hpp"

namespace bytelift::variant {
namespace {

using analysis::CountedLoop;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

class CounterNormalizer : public LoopCopier {
public:
    using LoopCopier::LoopCopier;

private:
    /// The ints that each iteration adds a fixed amount to, by their place among the carried values, with that amount.
    [[nodiscard]] std::map<std::size_t, Value> runningSums(const CountedLoop& counted) const {
        std::map<std::size_t, Value> sums;
        const Values& carried = old()[counted.loop].carried;
        for (std::size_t at = 0; at < carried.size(); ++at) {
            const Node& next = old()[old()[counted.next].args[at]];
            if (next.op != Op::Add || next.type != ir::Type::Int || std::ranges::count(next.args, carried[at]) != 1)
                continue;
            const Value added = next.args[next.args[0] == carried[at] ? 1 : 0];
            if (!counted.inside.contains(added)) sums[at] = added;
        }
        return sums;
    }

    bool rewrite(Value value) override {
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
        if (!counted) return copyNode(value);
        const std::optional<std::int64_t> fixed = analysis::fixedIterations(old(), *counted);
        const bool countsAnew =
            fixed && *fixed <= ir::valuesOf(ir::Type::Int).high && !old().constantOf(counted->start);
        std::map<std::size_t, Value> sums = runningSums(*counted);
        if (!countsAnew) sums.erase(old()[counted->counter].immediate);
        if (sums.empty()) return copyNode(value);

        // The count is the last value of the new state.
        const Values first = lookUp(old()[value].args);
        const bool isCounterACount = !countsAnew && counted->step == 1;
        const auto unfolded = [&](Values state) {
            const Value count = isCounterACount ? build().binary(Op::Subtract, state[old()[counted->counter].immediate],
                                                                 lookUp(counted->start))
                                                : state.back();
            for (const auto& [at, added] : sums) {
                const Value gone = build().binary(Op::Multiply, count, lookUp(added));
                const bool isExact =
                    countsAnew && old()[value].carried[at] == counted->counter && std::abs(counted->step) == 1;
                state[at] =
                    isExact ? build().exact(Op::Add, first[at], gone) : build().binary(Op::Add, first[at], gone);
            }
            return state;
        };
        Values initial = first;
        initial.push_back(build().integer(0));
        const Values last = buildLoop(
            initial,
            [&](const Values& state) {
                return countsAnew ? build().binary(Op::Less, state.back(), build().integer(*fixed))
                                  : test(*counted, state);
            },
            [&](const Values& state) {
                Values next = iterate(*counted, unfolded(state));
                next.push_back(build().binary(Op::Add, state.back(), build().integer(1)));
                return next;
            },
            old()[value].as<ir::Unrolling>());
        return finish(*counted, unfolded(last));
    }
};

}  // namespace

void normalizeCounters(Draft& draft) {
    draft.kernel = CounterNormalizer(draft).run();
}

}  // namespace bytelift::variant
