#include "variant/loop_copier.hpp"

namespace bytelift::variant {
namespace {

using ir::Value;

// Bounds on the tiled code, which keep its build quick.
constexpr std::int64_t kMostIterations = 32;
constexpr std::int64_t kMostUnrolledNodes = 1600;

class Unroller : public LoopCopier {
public:
    Unroller(Draft& draft, std::int64_t& budget) : LoopCopier(draft), budget_(budget) {}

private:
    bool rewrite(Value value) override {
        const std::optional<analysis::CountedLoop> counted = analysis::asCountedLoop(old(), value);
        if (!counted || counted->holdsLoops || counted->hasOtherExits ||
            old()[value].as<ir::Unrolling>() != ir::Unrolling::Open)
            return copyNode(value);
        const std::int64_t iterations = analysis::fixedIterations(old(), *counted).value_or(kMostIterations + 1);
        // The counter and its test vanish.
        constexpr std::int64_t kOverhead = 7;
        const std::int64_t added = iterations * (std::ssize(counted->inside) - kOverhead);
        if (iterations > kMostIterations || added > budget_) return copyNode(value);
        budget_ -= added;
        draft().remark(old()[value], "The loop is unrolled.");
        ir::Values state = lookUp(old()[value].args);
        for (int iteration = 0; iteration < iterations; ++iteration) state = iterate(*counted, state);
        return finish(*counted, state);
    }

    std::int64_t& budget_;
};

}  // namespace

void unrollLoops(Draft& draft) {
    constexpr int kDeepestNest = 3;
    std::int64_t budget = kMostUnrolledNodes / (std::int64_t{draft.tiling.columns} * draft.tiling.rows);
    for (int level = 0; level < kDeepestNest; ++level) {
        const std::int64_t before = budget;
        draft.kernel = Unroller(draft, budget).run();
        if (budget == before) break;
        cleanUp(draft);
    }
}

}  // namespace bytelift::variant
