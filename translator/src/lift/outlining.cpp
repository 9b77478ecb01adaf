#include "lift/outlining.hpp"

#include <algorithm>
#include <utility>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/descriptor.hpp"
#include "lift/call_strategy.hpp"
#include "lift/method.hpp"

namespace bytelift::lift {
namespace {

bool isPureFunction(const ir::Function& function) {
    bool isPure = true;
    ir::forEachNode(function, function.body, [&](Value value) {
        const ir::Node& node = function[value];
        const bool usesLaunch = std::ranges::any_of(node.args, [&](Value arg) {
            const Op op = function[arg].op;
            return ir::isUnplaced(op) && op != Op::Constant && op != Op::Parameter;
        });
        isPure = isPure && !usesLaunch &&
                 (ir::isPure(node.op) || (ir::has(node.op, ir::kRegion | ir::kExit) && node.op != Op::Fail));
    });
    return isPure;
}

/// Lifts `method` for unknown arguments. Empty if it does more than compute.
std::optional<ir::Function> liftAlone(Machine& machine, const Member& method, std::vector<Operand> arguments) {
    ir::Function function;
    function.name = method.name;
    Activation caller = std::exchange(machine.active, Activation(function, machine.options.fastMath));
    machine.active.mustBePure = true;
    bool isLifted = false;
    try {
        for (std::size_t at = 0, slot = 0; at < arguments.size(); slot += arguments[at++].isWide() ? 2 : 1) {
            if (arguments[at].isReference()) continue;
            arguments[at].value = machine.build().append(
                {.op = Op::Parameter,
                 .type = arguments[at].type,
                 .name = machine.numberings.flowOf(method).code.variableName(static_cast<int>(slot), 0)});
            function.parameters.push_back(arguments[at].value);
        }
        const Operand result = expand(machine, method, std::move(arguments));
        function.resultType = result.type;
        machine.build().append({.op = Op::Return, .args = {result.value}});
        isLifted = true;
    } catch (const DeadEnd&) {
        isLifted = false;
    } catch (const TranslationError&) {
        isLifted = false;  // Its real arguments may still let it be expanded; if not, that gives the diagnostic.
    }
    machine.active = std::move(caller);
    machine.updatePosition();
    if (!isLifted || !isPureFunction(function)) return std::nullopt;
    return function;
}

bool isCandidate(Machine& machine, const Member& method, const std::vector<Operand>& arguments) {
    const bool hasReceiver = !method.is(classfile::kStatic);
    if (hasReceiver && arguments[0].sole(Referent::Kind::Fixed) == nullptr) return false;
    const auto rest = arguments.begin() + (hasReceiver ? 1 : 0);
    return classfile::primitiveOf(method.descriptor.substr(method.descriptor.rfind(')') + 1)) &&
           std::none_of(rest, arguments.end(), std::mem_fn(&Operand::isReference)) &&
           std::any_of(rest, arguments.end(),
                       [&](const Operand& each) { return !machine.build().constantOf(each.value); }) &&
           std::ranges::count(machine.active.frames, &method, &Frame::method) == 0;
}

}  // namespace

Operand callFunctionOrExpand(Machine& machine, const Member& method, std::vector<Operand> arguments) {
    if (!isCandidate(machine, method, arguments)) return callSubroutineOrExpand(machine, method, std::move(arguments));
    const Callee key{&method, method.is(classfile::kStatic) ? -1 : machine.tagOf(arguments[0].referents[0])};
    const bool wasTried = machine.guesses.isOutlined(key).has_value();
    if (machine.guesses.isOutlined(key).value_or(machine.callees.isCandidate(key)) &&
        machine.callees.startOutlining(key)) {
        std::optional<ir::Function> function = liftAlone(machine, method, arguments);
        machine.guesses.setOutlined(key, function.has_value());
        if (function) machine.callees.addFunction(key, std::move(*function));
    }
    if (const std::optional<int> function = machine.callees.functionOf(key)) {
        ir::Expression call{Op::Call, machine.module.functions[*function].resultType, {}, *function};
        for (const Operand& argument : arguments) {
            if (!argument.isReference()) call.args.push_back(argument.value);
        }
        return machine.primitive(machine.build().pure(std::move(call)));
    }

    // The callee is known not to be pure. In a large kernel, expanding it to find that out could take very long.
    if (machine.active.mustBePure && machine.guesses.isTooLargeToExpand && wasTried &&
        machine.guesses.isOutlined(key) == false)
        unsupported("a pure function calls one that is not", "");
    const int sizeBefore = machine.build().function().size();
    Operand result = callSubroutineOrExpand(machine, method, std::move(arguments));
    // Stand-ins are always expanded, so that the range analysis sees the bounds of their results.
    if (machine.build().function().size() - sizeBefore >= kSmallestFunction && !isStandIn(method.owner->name)) {
        machine.callees.noteCandidate(key);
    }
    return result;
}

}  // namespace bytelift::lift
