#include "schedule/pipeline.hpp"

#include <algorithm>

#include "analysis/accesses.hpp"
#include "ir/printer.hpp"
#include "passes/passes.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::LoopMark;
using ir::Op;

/// A bound on the code of a schedule, which keeps its build quick.
constexpr int kMostNodes = 600;

/// The number of nodes with all calls expanded, up to kMostNodes.
int expandedSize(const ir::Function& function, const std::vector<int>& calleeSizes) {
    int size = 0;
    ir::forEachNode(function, function.body, [&](ir::Value value) {
        const ir::Node& node = function[value];
        if (!ir::mayFail(node.op))
            size = std::min(kMostNodes, size + (node.op == Op::Call ? calleeSizes[node.immediate] : 1));
    });
    return size;
}

void promote(Draft& draft) {
    passes::promoteToVariables(draft.kernel);
}

void hoist(Draft& draft) {
    passes::hoistInvariants(draft.kernel);
}

}  // namespace

void cleanUp(Draft& draft) {
    for (int round = 0; round < 2; ++round) {
        passes::simplify(draft.kernel, draft.memories.size(), draft.fastMath);
        passes::removeDeadCode(draft.kernel, draft.memories);
        if (round == 0) passes::reduceRegions(draft.kernel);
    }
    passes::arrangeBranches(draft.kernel);
}

std::string obstacleIn(const ir::Module& module) {
    if (module.interface.usesGroup) return "the kernel uses its work group";
    std::vector<int> calleeSizes;
    for (const ir::Function& function : module.functions) calleeSizes.push_back(expandedSize(function, calleeSizes));
    if (expandedSize(module.kernel, calleeSizes) >= kMostNodes) return "the kernel is too large";
    if (std::ranges::any_of(module.memories,
                            [](const ir::Memory& memory) { return memory.kind != ir::Memory::Kind::Buffer; }))
        return "the kernel has arrays of its own";
    const bool prints =
        ir::anyNode(module.kernel, module.kernel.body, [](const ir::Node& node) { return node.op == Op::Print; });
    return prints ? "the kernel prints" : "";
}

Pipeline::Pipeline(const ir::Module& module, const analysis::IdSpace& ids, const VariantSpec& variant,
                   StageObserver onStage)
    : module_(module),
      ids_(ids),
      groupSize_(variant.groupSize),
      onStage_(std::move(onStage)),
      draft_{.kernel = module.kernel,
             .memories = module.memories,
             .positions = &module.positions,
             .fastMath = module.interface.fastMath,
             .schedule = variant.schedule,
             .holdsWholeArrays = !variant.windowed} {
    passes::applyProofs(draft_.kernel, variant.proved);
}

ir::Module Pipeline::module() const {
    return {draft_.kernel, module_.functions, draft_.memories, module_.positions, module_.interface};
}

template <typename Pass>
void Pipeline::step(std::string_view name, Pass pass) {
    pass(draft_);
    cleanUp(draft_);
    if (onStage_) onStage_(name, ir::print(module()));
}

void Pipeline::runAsWritten() {
    step("apply-proofs", [](Draft&) {});
    if (module_.interface.hasBarriers)
        step("trim-local-clears", [](Draft& draft) { passes::trimLocalClears(draft.kernel, draft.memories); });
    if (groupSize_[0] > 0) step("fix-group-size", [&](Draft& draft) { fixGroupSize(draft, groupSize_); });
    noteChecks(draft_);
    step("cheapen-checks", cheapenChecks);
    step("promote-to-variables", promote);
    step("reduce-divisions", reduceDivisions);
}

void Pipeline::formNest() {
    step("map-ids", [&](Draft& draft) {
        mapIds(draft, ids_);
        passes::inlineCalls(draft.kernel, module_.functions);
    });
    noteChecks(draft_);
    step("normalize-counters", normalizeCounters);
    if (draft_.schedule.form.hoistsChecks) step("cheapen-checks", cheapenChecks);
}

bool Pipeline::spread() {
    bool spreads = false;
    step("spread-loops", [&](Draft& draft) { spreads = spreadLoops(draft); });
    return spreads;
}

void Pipeline::settleNest() {
    step("hoist-invariants", hoist);
    step("promote-to-variables", promote);
    step("forward-stores", [](Draft& draft) { passes::forwardStores(draft.kernel, draft.fastMath); });
}

void Pipeline::runSchedule() {
    const Schedule schedule = draft_.schedule;
    step("assign-axes", assignAxes);
    const auto accumulators = analysis::findAccumulators(draft_.kernel, draft_.kernel.body, draft_.fastMath);
    if (!schedule.cooperates()) {
        step("version-interior", versionInterior);
        // Without their clamps, loops may have a fixed length.
        step("normalize-counters", normalizeCounters);
    }
    // Sharing comes first, since a staged loop may lie in a shared one.
    if (schedule.shared != 0) {
        step("convert-branches", [](Draft& draft) { convertBranches(draft, LoopMark::Shared); });
        step("share-loops", shareLoops);
    }
    if (schedule.staged != 0 || schedule.turns) {
        step("convert-branches",
             [&](Draft& draft) { convertBranches(draft, schedule.turns ? LoopMark::None : LoopMark::Staged); });
        step("stage-loads", stageLoads);
    } else {
        step("unroll-loops", unrollLoops);
        step("hoist-invariants", hoist);
        step("promote-to-variables", promote);
    }
    step("reduce-divisions", reduceDivisions);
    step("tile", tile);
    step("combine-accesses", combineAccesses);
    if (schedule.bins > 0) step("privatize-atomics", [&](Draft& draft) { privatizeAtomics(draft, accumulators); });
}

void Pipeline::run() {
    if (draft_.schedule.isAsWritten) return runAsWritten();
    formNest();
    for (int loops = 0; loops < draft_.schedule.form.spreads; ++loops) spread();
    settleNest();
    runSchedule();
}

}  // namespace bytelift::schedule
