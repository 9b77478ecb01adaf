//     for (s = localSize / 2; s > 0; s /= 2) { f(s); barrier; }   =>   f(2); barrier; f(1); barrier;   for groups of 4
#include <algorithm>

#include "analysis/barriers.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using ir::Node;
using ir::Op;
using ir::Value;

// Enough for a tree over the largest group. Each barrier adds to a CPU's build time.
constexpr int kMostIterations = 11;
constexpr std::size_t kLargestBody = 60;
constexpr int kMostUnrolledForGroup = 3;

class GroupFixer : public passes::LoopCopier {
public:
    GroupFixer(Draft& draft, const std::array<int, 3>& size) : LoopCopier(draft.kernel, draft.fastMath), draft_(draft) {
        for (Value value{0}; value.id < old().size(); ++value.id) {
            const Node& node = old()[value];
            if (node.op == Op::LocalSize) define(value, build().integer(size.at(node.immediate)));
            if (node.op == Op::LocalId && size.at(node.immediate) == 1) define(value, build().integer(0));
        }
    }

private:
    /// Finds the trip count by evaluating the loop on its constant carried values. Any nodes that this builds are dead.
    std::optional<int> iterationsByTrial(const CountedLoop& counted) {
        const ir::Values& carried = old()[counted.loop].carried;
        ir::Values state = lookUp(old()[counted.loop].args);
        for (int iterations = 0; iterations <= kMostIterations; ++iterations) {
            std::map<Value, Value> known;
            for (std::size_t at = 0; at < carried.size(); ++at) {
                if (state[at] && build().constantOf(state[at])) known[carried[at]] = state[at];
            }
            const auto evaluate = [&](Value value) {
                return isComputable(value, counted, known, kDeepestStep)
                           ? recompute(
                                 value, known, [&](Value each) { return counted.inside.contains(each); }, false)
                           : Value{};
            };
            const Value test = evaluate(counted.test);
            if (!test || !build().constantOf(test)) return std::nullopt;
            if ((build().constantOf(test) == 1) != counted.staysIfTrue) return iterations;
            std::ranges::transform(old()[counted.next].args, state.begin(), evaluate);
        }
        return std::nullopt;
    }

    [[nodiscard]] bool isComputable(Value value, const CountedLoop& counted, const std::map<Value, Value>& known,
                                    int depth) const {
        if (known.contains(value) || !counted.inside.contains(value)) return true;
        return depth > 0 && old().isSpeculable(value) && std::ranges::all_of(old()[value].args, [&](Value arg) {
                   return isComputable(arg, counted, known, depth - 1);
               });
    }

    bool rewrite(Value value) override {
        const std::optional<CountedLoop> counted = analysis::asTopTestedLoop(old(), value);
        if (!counted || counted->holdsLoops || counted->hasOtherExits || counted->inside.size() > kLargestBody ||
            unrolled_ == kMostUnrolledForGroup || !analysis::holdsBarrier(old(), value))
            return copyNode(value);
        const std::optional<int> iterations = iterationsByTrial(*counted);
        if (!iterations) return copyNode(value);
        ++unrolled_;
        draft_.remark(old()[value], Remark::Kind::UnrolledForGroup);
        ir::Values state = lookUp(old()[value].args);
        for (int iteration = 0; iteration < *iterations; ++iteration) state = iterate(*counted, state);
        return finish(*counted, state);
    }

    static constexpr int kDeepestStep = 4;
    Draft& draft_;
    int unrolled_ = 0;
};

}  // namespace

void fixGroupSize(Draft& draft, const std::array<int, 3>& size) {
    draft.kernel = GroupFixer(draft, size).run();
    cleanUp(draft);
}

}  // namespace bytelift::schedule
