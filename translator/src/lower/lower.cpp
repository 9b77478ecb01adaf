#include "lower/lower.hpp"

#include "analysis/barriers.hpp"
#include "ir/printer.hpp"
#include "pass_table.hpp"

namespace bytelift::lower {
namespace {

using opencl::BarrierStyle;

/// The author's or a schedule's.
bool hasAnyBarrier(const ir::Function& kernel) {
    return ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == ir::Op::Barrier; });
}

BarrierStyle barrierStyleFor(const ir::Module& module, const Target& target) {
    const ir::Function& kernel = module.kernel;
    if (!hasAnyBarrier(kernel)) return BarrierStyle::Plain;
    const bool isSimple = !ir::anyNode(kernel, kernel.body, [](const ir::Node& node) {
        return ir::mayFail(node.op);
    }) && analysis::hasSimpleBarriers(kernel);
    // A schedule's own barriers are uniform.
    if (module.interface.hasBarriers && !(isSimple && analysis::hasUniformBarriers(kernel, module.memories)))
        return BarrierStyle::Rendezvous;
    return isSimple && target.barriersMustNotBeSkipped ? BarrierStyle::Unskipped : BarrierStyle::Plain;
}

}  // namespace

BarrierStyle lower(ir::Module& module, const Target& target, const StageObserver& onStage) {
    const KernelInterface& kernel = module.interface;
    const BarrierStyle style = barrierStyleFor(module, target);
    const auto run = [&](std::string_view stage) {
        runPass(stage, module, {.verifies = onStage != nullptr, .barriers = style});
        if (onStage) onStage(stage, ir::print(module));
    };
    if (target.loopsNeedWayOut && hasAnyBarrier(module.kernel)) run("give-loops-a-way-out");
    if (target.dividesInDouble && kernel.needs.floatDivide && !kernel.fastMath) {
        module.interface.needs.doubles = true;
        run("divide-in-double");
    }
    if (target.hidesNegation) run("hide-negation");
    if (target.hidesWidening) run("hide-widening");
    return style;
}

}  // namespace bytelift::lower
