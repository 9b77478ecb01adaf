#include "lower/lower.hpp"

#include "analysis/barriers.hpp"
#include "ir/printer.hpp"

namespace bytelift::lower {
namespace {

using opencl::BarrierStyle;

BarrierStyle barrierStyleFor(const ir::Module& module, const Target& target) {
    const ir::Function& kernel = module.kernel;
    if (!ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == ir::Op::Barrier; }))
        return BarrierStyle::Plain;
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
    const auto run = [&](std::string_view stage, const auto& pass) {
        for (ir::Function& function : module.functions) pass(function, kernel.fastMath);
        pass(module.kernel, kernel.fastMath);
        if (onStage) onStage(stage, ir::print(module));
    };
    if (target.loopsNeedWayOut && kernel.hasBarriers)
        run("give-loops-a-way-out",
            [&](ir::Function& function, bool fastMath) { giveLoopsAWayOut(function, fastMath, style); });
    if (target.dividesInDouble && kernel.needs.floatDivide && !kernel.fastMath) {
        module.interface.needs.doubles = true;
        run("divide-in-double", divideInDouble);
    }
    if (target.hidesNegation) run("hide-negation", hideNegation);
    if (target.hidesWidening) run("hide-widening", hideWidening);
    return style;
}

}  // namespace bytelift::lower
