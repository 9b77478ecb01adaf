#include "kernel_compiler.hpp"

#include <algorithm>

#include "ir/verifier.hpp"
#include "lower/lower.hpp"
#include "lower_pipeline.hpp"
#include "opencl/emitter.hpp"
#include "schedule/describe_nest.hpp"
#include "schedule/explanation.hpp"
#include "schedule/passes.hpp"
#include "schedule_pipeline.hpp"

namespace bytelift {
namespace {

using analysis::IdSpace;
using ir::Op;

constexpr int kMostSpreads = 2;

class KernelCompiler : public Compiler {
public:
    KernelCompiler(ir::Module module, IdSpace ids)
        : module_(std::move(module)),
          ids_(std::move(ids)),
          needsLongAtomics_(module_.interface.needs.longAtomics && lower::needsWholeLongAtomics(module_)) {}

    [[nodiscard]] Nests nests(const std::vector<bool>& proved) const override {
        Nests nests{.obstacle = module_.interface.tiling.obstacle};
        for (const bool splits : {false, true}) {
            if (!nests.obstacle.empty() || (splits && ids_.digits.empty())) continue;
            if (!addForms(nests, proved, {.splitsIds = splits})) continue;
            addForms(nests, proved, {.splitsIds = splits, .hoistsChecks = true});
        }
        return nests;
    }

    [[nodiscard]] GroupForm groupForm(const std::vector<bool>& proved, const std::array<int, 3>& size) const override {
        if (const std::string obstacle = schedule::obstacleInCode(module_); !obstacle.empty()) return {obstacle};
        schedule::Pipeline pipeline(
            module_, ids_,
            {.proved = proved, .schedule = {.isAsWritten = false, .runsGroups = true}, .groupSize = size});
        pipeline.formGroups();
        GroupForm form = schedule::describeGroups(pipeline.draft());
        form.allowsLanes = form.allowsLanes && !schedule::isTooLargeToTile(module_);
        form.hasBarriers = module_.interface.hasBarriers;
        return form;
    }

    [[nodiscard]] std::string openCl(const VariantSpec& variant, const Target& target,
                                     const StageObserver& onStage) const override {
        schedule::Pipeline pipeline(module_, ids_, variant, onStage);
        // A window starts anywhere in its array.
        pipeline.draft().hasAlignedBuffers = target.hasAlignedBuffers && !variant.windowed;
        pipeline.run();
        ir::Module module = pipeline.module();
        ir::verify(module);
        const opencl::BarrierStyle style = lower::lower(module, target, onStage);
        std::string source = opencl::emit(module, variant, target, style);
        if (!variant.schedule.isAsWritten) source += "// Schedule: " + schedule::summaryOf(pipeline.draft()) + "\n";
        return source;
    }

    [[nodiscard]] std::string explain(const VariantSpec& variant) const override {
        schedule::Pipeline pipeline(module_, ids_, variant);
        pipeline.run();
        const Nests all = nests(variant.proved);
        const auto nest = std::ranges::find(all.forms, variant.schedule.form, &Nest::form);
        return schedule::explanationOf(pipeline.draft(), nest == all.forms.end() ? nullptr : &*nest);
    }

    [[nodiscard]] bool needsLongAtomics() const override { return needsLongAtomics_; }

private:
    /// Adds the form, and those that spread its loops. Returns whether it has checks in loops.
    bool addForms(Nests& nests, const std::vector<bool>& proved, NestForm form) const {
        schedule::Pipeline pipeline(module_, ids_,
                                    {.proved = proved, .schedule = {.isAsWritten = false, .form = form}});
        pipeline.formNest();
        const ir::Function& kernel = pipeline.draft().kernel;
        const bool checksInLoops = ir::anyNode(kernel, kernel.body, [&](const ir::Node& loop) {
            return loop.op == Op::Loop &&
                   ir::anyNode(kernel, loop.bodies[0], [](const ir::Node& node) { return node.op == Op::CheckIndex; });
        });
        do {
            schedule::Pipeline settled = pipeline;
            settled.settleNest();
            addInterior(nests.forms.emplace_back(schedule::describeNest(settled.draft())), settled);
        } while (++pipeline.draft().schedule.form.spreads <= kMostSpreads && nests.forms.back().loops.size() > 1 &&
                 pipeline.spread());
        return checksInLoops;
    }

    static void addInterior(Nest& nest, schedule::Pipeline& pipeline) {
        const Causes axes = pipeline.assumeInterior();
        if (axes == 0) return;
        Nest interior = schedule::describeNest(pipeline.draft());
        // A schedule names loops by their numbers.
        if (!std::ranges::equal(nest.loops, interior.loops, {}, &Nest::Loop::parent, &Nest::Loop::parent)) return;
        nest.interior = std::make_shared<const Nest>(std::move(interior));
        nest.borderedAxes = axes;
    }

    const ir::Module module_;
    const IdSpace ids_;
    const bool needsLongAtomics_;
};

/// Adds the steps from which the host works out Footprint::activeSize and rowLength.
void describeIds(const IdSpace& ids, KernelInterface& kernel) {
    analysis::RangeProgram program;
    const auto first = static_cast<RangeId>(kernel.ranges.size());
    for (std::size_t dimension = 0; dimension < ids.guards.size(); ++dimension) {
        if (const auto& guard = ids.guards.at(dimension))
            kernel.tiling.idLimits.at(dimension) = first + guard->limit.range(program);
    }
    if (ids.cuts[0].size() == 1 && ids.cuts[1].empty() && ids.cuts[2].empty())
        kernel.tiling.rowLength = first + ids.cuts[0][0].range(program);
    for (RangeStep step : program.steps()) {
        for (RangeId* operand : {&step.left, &step.right}) *operand += *operand < 0 ? 0 : first;
        kernel.ranges.push_back(step);
    }
}

}  // namespace

std::shared_ptr<const Compiler> makeCompiler(ir::Module& module) {
    TilingHints& hints = module.interface.tiling;
    int size = 1;
    hints.isInStep = true;
    ir::forEachNode(module.kernel, module.kernel.body, [&](ir::Value value) {
        const ir::Node& node = module.kernel[value];
        if (node.op == Op::If && node.proof >= 0) hints.guardProofs.push_back(node.proof);
        hints.hasLoops |= node.op == Op::Loop;
        ++size;
    });
    hints.obstacle = schedule::obstacleIn(module);
    IdSpace ids;
    if (hints.obstacle.empty()) {
        hints.mostCopies = std::max(kMostUnrolledNodes / size, 1);
        ids = analysis::findIdSpace(module.kernel);
        describeIds(ids, module.interface);
    }
    return std::make_shared<KernelCompiler>(module, std::move(ids));
}

}  // namespace bytelift
