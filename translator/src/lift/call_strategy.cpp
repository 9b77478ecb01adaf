#include "lift/call_strategy.hpp"

#include <algorithm>
#include <utility>

#include "lift/method.hpp"
#include "lift/subroutines.hpp"
#include "support/blame.hpp"
#include "support/limits.hpp"

namespace bytelift::lift {
namespace {

/// Drivers take tens of seconds to build a longer function.
constexpr int kMostExpandedNodes = 20'000;
/// Even a larger kernel expands its calls up to this size.
constexpr int kNodesAlwaysExpanded = 1'000;
/// A recursion that names more is walking the host's objects, and would be expanded once for each.
constexpr int kMostPathsInRecursion = 256;
/// A bound on the depth does not help if the recursion branches.
constexpr int kMostInstructionsInRecursion = 20'000;

/// Collects the inputs of a value that depends on nothing but inputs and constants.
bool collectLaunchInputs(Machine& machine, Value value, std::set<Value>& seen, std::set<Input>& inputs) {
    constexpr std::size_t kLargestCondition = 500;
    const ir::Node& node = machine.build()[value];
    if (node.op == Op::Input) inputs.insert(machine.host.input(node.immediate));
    if (node.op == Op::Input || node.op == Op::Constant || !seen.insert(value).second) return true;
    return ir::isPure(node.op) && seen.size() < kLargestCondition &&
           std::ranges::all_of(node.args, [&](Value arg) { return collectLaunchInputs(machine, arg, seen, inputs); });
}

/// Has the next round specialise on the launch values that steer the recursion. Returns whether any is new.
bool demandSteeringInputs(Machine& machine) {
    bool anyIsNew = false;
    for (const Value condition : machine.build().enclosingConditions()) {
        std::set<Value> seen;
        std::set<Input> inputs;
        const int position = machine.build()[condition].position;
        const bool isInRecursion = position >= 0 && machine.module.positions[position].caller >= 0;
        if (!machine.host.hasFacts() || !isInRecursion || !collectLaunchInputs(machine, condition, seen, inputs))
            continue;
        for (const Input& input : inputs) anyIsNew |= machine.guesses.demandedInputs.add(input);
    }
    return anyIsNew;
}

/// A library's objects, such as a stream's stages, are full of flags. As constants, they turn most of its code off.
bool needsItsConstants(Machine& machine, const Member& method, const std::vector<Operand>& arguments) {
    const auto isMadeByKernel = [](const Referent& each) {
        return each.kind == Referent::Kind::Cell || each.kind == Referent::Kind::Immutable ||
               each.kind == Referent::Kind::Lambda;
    };
    return !machine.libraryCosts.isUsers(organisationOf(method.owner->name)) &&
           std::ranges::any_of(
               arguments, [&](const Operand& each) { return std::ranges::any_of(each.referents, isMadeByKernel); });
}

/// The outermost call of a recursion is expanded, so that one which rarely recurses costs little.
bool continuesRecursion(const Machine& machine, const Member& method, bool avoidsExpanding) {
    const std::deque<Frame>& frames = machine.active.frames;
    const std::set<const Member*>& recursive = machine.guesses.recursiveMethods.all();
    if (recursive.contains(&method)) {
        return machine.active.subroutine >= 0 ||
               std::ranges::any_of(frames, [&](const Frame& frame) { return recursive.contains(frame.method); });
    }
    return avoidsExpanding && std::ranges::count(frames, &method, &Frame::method) > 0;
}

/// Marks the other methods of the cycle as recursive too, or they would be expanded at each of their calls.
void markCycleOf(Machine& machine, const Member& method) {
    const std::deque<Frame>& frames = machine.active.frames;
    const auto outermost = std::ranges::find(frames, &method, &Frame::method);
    bool anyIsNew = false;
    for (auto frame = outermost; frame != frames.end(); ++frame) {
        // A library's methods, such as forEach, only pass the call on.
        if (frame->library == outermost->library && !isStandIn(frame->method->owner->name) &&
            frame->method->name != "<init>")
            anyIsNew |= machine.guesses.recursiveMethods.add(frame->method);
    }
    if (anyIsNew) throw SpoiledRound{};
}

}  // namespace

Operand callSubroutineOrExpand(Machine& machine, const Member& method, std::vector<Operand> arguments) {
    if (!machine.active.mustBePure && !isStandIn(method.owner->name)) {
        const bool avoidsExpanding =
            machine.guesses.isTooLargeToExpand && !needsItsConstants(machine, method, arguments);
        const bool isUnbounded = continuesRecursion(machine, method, avoidsExpanding);
        const bool isRepeated = avoidsExpanding && machine.nodesLifted() > kNodesAlwaysExpanded &&
                                (machine.callees.isLarge(method) || machine.guesses.repeatedMethods.contains(&method));
        // The next round makes a subroutine of its first call too.
        if (isRepeated) machine.guesses.repeatedMethods.add(&method);
        if (isUnbounded || isRepeated) {
            const bool mayExpand = !machine.guesses.recursiveMethods.contains(&method);
            if (!mayExpand) markCycleOf(machine, method);
            if (std::optional<Operand> result = callSubroutine(machine, method, arguments, mayExpand))
                return std::move(*result);
        }
    }
    const int nodesBefore = machine.nodesLifted();
    const std::size_t untranslatedBefore = machine.sites.untranslated().size();
    const auto noteOutcome = [&] {
        if (machine.nodesLifted() - nodesBefore >= kSmallestFunction) machine.callees.noteLarge(method);
        if (machine.sites.untranslated().size() > untranslatedBefore) machine.guesses.partlyRefusedMethods.add(&method);
    };
    try {
        Operand result = expand(machine, method, std::move(arguments));
        noteOutcome();
        return result;
    } catch (const DeadEnd&) {
        noteOutcome();
        throw;
    }
}

void watchRecursion(Machine& machine, const Member& method) {
    const std::deque<Frame>& frames = machine.active.frames;
    const auto outermost = std::ranges::find(frames, &method, &Frame::method);
    if (outermost == frames.end()) return;
    const bool isDeep = std::ranges::count(frames, &method, &Frame::method) >= limits::kRecursionDepth ||
                        frames.size() >= limits::kCallDepth;
    const bool isWide = machine.numberings.paths.size() - outermost->pathsAtStart > kMostPathsInRecursion ||
                        machine.instructionsLifted() - outermost->instructionsAtStart > kMostInstructionsInRecursion;
    if (!isDeep && !isWide) return;
    if (machine.active.mustBePure) unsupported("a pure function cannot be recursive", "");
    // The depth may only follow from a wrong guess.
    if (isDeep && (machine.guesses.isSpoiled() || demandSteeringInputs(machine))) throw SpoiledRound{};
    machine.guesses.recursiveMethods.add(&method);
    throw SpoiledRound{};
}

void useSubroutinesIfLarge(Machine& machine) {
    if (machine.nodesLifted() > kMostExpandedNodes && machine.guesses.isTooLargeToExpand.set()) throw SpoiledRound{};
}

}  // namespace bytelift::lift
