//     for (k = 0; k < 3; k++) f(k);   =>   f(0); f(1); f(2);
//     for (k = 0; k < n; k++) f(k);   =>   for (k = 0; k < n / 2 * 2; k += 2) { f(k); f(k + 1); }  then the rest
#include "analysis/barriers.hpp"
#include "bytelift/internal/nest.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using ir::LoopMark;
using ir::Op;
using ir::Value;
using ir::Values;

class Unroller : public passes::LoopCopier {
public:
    Unroller(Draft& draft, std::int64_t& budget)
        : LoopCopier(draft.kernel, draft.fastMath), draft_(draft), budget_(budget) {}

private:
    Values repeat(const CountedLoop& counted, Values state, std::int64_t times) {
        for (int iteration = 0; iteration < times; ++iteration) state = iterate(counted, state);
        return state;
    }

    bool unrollInParts(const CountedLoop& counted) {
        const int times = draft_.schedule.unrolling;
        draft_.remark(old()[counted.loop], Remark::Kind::UnrolledInParts);
        const Value parts = build().convert(
            build().exact(Op::Divide, iterationsOf(counted), build().constant(ir::Type::Long, times)), ir::Type::Int);
        const Values state = buildCountedLoop(
            parts, lookUp(old()[counted.loop].args),
            [&](Value, const Values& now) { return repeat(counted, now, times); }, LoopMark::Rolled);
        if (analysis::fixedIterations(old(), counted).value_or(1) % times == 0) return finish(counted, state);
        const bool goesOn = copyRegion(counted.loop, state);
        build()[lookUp(counted.loop)].immediate = static_cast<int>(LoopMark::Rolled);
        return goesOn;
    }

    bool rewrite(Value value) override {
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
        if (!counted || counted->holdsLoops || counted->hasOtherExits) return copyNode(value);
        // Each copy of a segment would get its own loop over the items.
        if (draft_.schedule.runsGroups && analysis::holdsBarrier(old(), value)) return copyNode(value);
        const auto mark = old()[value].as<LoopMark>();
        if (mark == LoopMark::UnrolledInParts) return unrollInParts(*counted);
        const std::int64_t iterations = analysis::fixedIterations(old(), *counted).value_or(kMostUnrolledTrips + 1);
        // The counter and its test vanish.
        constexpr std::int64_t kOverhead = 7;
        const std::int64_t added = iterations * (std::ssize(counted->inside) - kOverhead);
        if (mark != LoopMark::None || iterations > kMostUnrolledTrips || added > budget_) return copyNode(value);
        budget_ -= added;
        draft_.remark(old()[value], Remark::Kind::Unrolled);
        return finish(*counted, repeat(*counted, lookUp(old()[value].args), iterations));
    }

    Draft& draft_;
    std::int64_t& budget_;
};

}  // namespace

void unrollLoops(Draft& draft) {
    constexpr int kDeepestNest = 3;
    std::int64_t budget = kMostUnrolledNodes / draft.schedule.copyCount();
    for (int level = 0; level < kDeepestNest; ++level) {
        const std::int64_t before = budget;
        draft.kernel = Unroller(draft, budget).run();
        cleanUp(draft);
        if (budget == before) break;
    }
}

}  // namespace bytelift::schedule
