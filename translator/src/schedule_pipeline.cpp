#include "schedule_pipeline.hpp"

#include <algorithm>

#include "ir/printer.hpp"
#include "passes/passes.hpp"
#include "schedule/describe_nest.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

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

}  // namespace

void cleanUp(Draft& draft) {
    for (int round = 0; round < 2; ++round) {
        passes::simplify(draft.kernel, draft.memories.size(), draft.fastMath);
        passes::removeDeadCode(draft.kernel, draft.memories);
        if (round == 0) passes::reduceRegions(draft.kernel);
    }
    passes::arrangeBranches(draft.kernel);
}

bool isTooLargeToTile(const ir::Module& module) {
    std::vector<int> calleeSizes;
    for (const ir::Function& function : module.functions) calleeSizes.push_back(expandedSize(function, calleeSizes));
    return expandedSize(module.kernel, calleeSizes) >= kMostNodes;
}

std::string obstacleInCode(const ir::Module& module) {
    if (ir::anyNode(module.kernel, module.kernel.body, [](const ir::Node& node) { return node.op == Op::Callee; }))
        return "the kernel calls subroutines";
    const bool prints =
        ir::anyNode(module.kernel, module.kernel.body, [](const ir::Node& node) { return node.op == Op::Print; });
    return prints ? "the kernel prints" : "";
}

std::string obstacleIn(const ir::Module& module) {
    if (module.interface.usesGroup) return "the kernel uses its work group";
    if (isTooLargeToTile(module)) return "the kernel is too large";
    const std::string obstacle = obstacleInCode(module);
    const bool hasArrays = std::ranges::any_of(
        module.memories, [](const ir::Memory& memory) { return memory.kind != ir::Memory::Kind::Buffer; });
    return obstacle.empty() && hasArrays ? "the kernel has arrays of its own" : obstacle;
}

Pipeline::Pipeline(const ir::Module& module, const analysis::IdSpace& ids, const VariantSpec& variant,
                   StageObserver onStage)
    : module_(module),
      options_{.verifies = onStage != nullptr, .proved = variant.proved, .ids = &ids, .groupSize = variant.groupSize},
      onStage_(std::move(onStage)),
      draft_{.kernel = module.kernel,
             .memories = module.memories,
             .positions = &module.positions,
             .fastMath = module.interface.fastMath,
             .schedule = variant.schedule,
             .holdsWholeArrays = !variant.windowed,
             .prefersBranches = variant.isForCpu && variant.schedule.isAsWritten} {
    run("apply-proofs");
}

ir::Module Pipeline::module() const {
    return {draft_.kernel, module_.functions, draft_.memories, module_.positions, module_.interface};
}

bool Pipeline::step(std::string_view pass) {
    const bool foundWork = run(pass);
    // Without barriers, a clean-up would not see that one lane reads what another has stored.
    if (pass != "clean-up" && pass != "drop-barriers") run("clean-up");
    if (onStage_) onStage_(pass, ir::print(module()));
    return foundWork;
}

void Pipeline::runAsWritten() {
    step("clean-up");
    if (options_.groupSize[0] > 0) {
        step("fix-group-size");
        step("narrow-blocks");
        step("trim-local-clears");
    }
    run("note-checks");
    step("cheapen-checks");
    step("promote-to-variables");
    step("reduce-divisions");
}

void Pipeline::formGroups() {
    const bool mayGrow = !isTooLargeToTile(module_);
    if (mayGrow) step("inline-calls");
    runAsWritten();
    if (mayGrow) step("unroll-loops");
}

void Pipeline::runGroups() {
    formGroups();
    step("serialize-groups");
    step("tile");
    step("combine-accesses");
    step("drop-barriers");
}

void Pipeline::formNest() {
    run("map-ids");
    if (onStage_) onStage_("map-ids", ir::print(module()));
    step("inline-calls");
    if (handsOver() && !module_.isUnchecked) step("defer-hand-overs");
    run("note-checks");
    step("normalize-counters");
    if (draft_.schedule.form.hoistsChecks) step("cheapen-checks");
}

bool Pipeline::spread() {
    return step("spread-loops");
}

void Pipeline::settleNest() {
    step("hoist-invariants");
    step("promote-to-variables");
    step("forward-stores");
}

Causes Pipeline::assumeInterior() {
    const Causes axes = schedule::assumeInterior(draft_);
    if (axes == 0) return axes;
    step("clean-up");
    step("normalize-counters");
    return axes;
}

void Pipeline::runSchedule() {
    const Schedule schedule = draft_.schedule;
    step("assign-axes");
    options_.accumulators = findPrivatizable(draft_);
    if (!schedule.cooperates()) {
        step("version-interior");
        // Without their clamps, loops may have a fixed length.
        step("normalize-counters");
    }
    // Sharing comes first, since a staged loop may lie in a shared one.
    if (schedule.shared != 0) {
        step("convert-branches-to-share");
        step("share-loops");
    }
    if (schedule.staged != 0 || schedule.transposes) {
        step("convert-branches-to-stage");
        step("stage-loads");
    } else {
        step("unroll-loops");
        step("hoist-invariants");
        step("promote-to-variables");
    }
    step("reduce-divisions");
    if (handsOver() && schedule.lanes > 1 && !schedule.cooperates() && schedule.bins == 0) step("restart-hand-overs");
    step("tile");
    step("combine-accesses");
    if (schedule.bins > 0) step("privatize-atomics");
}

void Pipeline::run() {
    if (draft_.schedule.isAsWritten) return runAsWritten();
    if (draft_.schedule.runsGroups) return runGroups();
    formNest();
    for (int loops = 0; loops < draft_.schedule.form.spreads; ++loops) spread();
    settleNest();
    runSchedule();
}

}  // namespace bytelift::schedule
