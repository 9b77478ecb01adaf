#include "lower_pipeline.hpp"

#include <algorithm>

#include "analysis/barriers.hpp"
#include "analysis/segments.hpp"
#include "ir/printer.hpp"
#include "pass_table.hpp"

namespace bytelift::lower {
namespace {

using opencl::BarrierStyle;

/// The author's or a schedule's.
bool hasAnyBarrier(const ir::Function& kernel) {
    return ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == ir::Op::Barrier; });
}

/// An array that is only cleared, or a field that is only read, has no node that says so.
bool usesDoubles(const ir::Module& module) {
    const auto holdsDoubles = [](const ir::Memory& memory) { return memory.buffer.element == Primitive::Double; };
    return module.interface.needs.doubles || std::ranges::any_of(module.memories, holdsDoubles) ||
           std::ranges::count(module.interface.inputs, Primitive::Double, &Input::type) > 0;
}

BarrierStyle barrierStyleFor(const ir::Module& module, const Target& target) {
    const ir::Function& kernel = module.kernel;
    if (!hasAnyBarrier(kernel)) return BarrierStyle::Plain;
    const bool mayFail = ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return ir::mayFail(node.op); });
    if (module.interface.hasBarriers && !target.barriersMustNotBeSkipped) {
        const bool invokes =
            ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == ir::Op::Invoke; });
        if (!invokes && analysis::Segments(kernel, module.memories).areInStep())
            return mayFail ? BarrierStyle::Voted : BarrierStyle::Plain;
    }
    const bool isSimple = !mayFail && analysis::hasSimpleBarriers(kernel);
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
    if (style == BarrierStyle::Voted) run("add-meeting-points");
    if (target.loopsNeedWayOut && hasAnyBarrier(module.kernel)) run("give-loops-a-way-out");
    if (target.lacksDoubles && usesDoubles(module)) {
        run("narrow-doubles");
        run("remove-dead-code");
        run("soften-doubles");
    }
    if (!kernel.fastMath) {
        if (target.lacksExactDivision && target.lacksDoubles) {
            run("correct-division");
        } else if (target.lacksExactDivision && kernel.needs.floatDivide) {
            module.interface.needs.doubles = true;
            run("divide-in-double");
        }
        if (target.lacksDenormals) run("keep-denormals");
    }
    if (target.lacksDoubles || target.lacksDenormals) run("link-library");
    if (target.hidesNegation) run("hide-negation");
    if (target.hidesZeros) run("hide-zeros");
    if (target.hidesCounters) run("hide-counters");
    if (target.guardsMixedCounters) run("mark-mixed-counters");
    if (target.hidesWidening) run("hide-widening");
    return style;
}

}  // namespace bytelift::lower
