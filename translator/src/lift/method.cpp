#include "lift/method.hpp"

#include <algorithm>
#include <span>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/call_strategy.hpp"
#include "lift/calls.hpp"
#include "lift/instructions.hpp"
#include "lift/loops.hpp"
#include "lift/references.hpp"
#include "lift/shared_state.hpp"
#include "lift/stack.hpp"
#include "lift/untranslated.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

using classfile::Instruction;
using classfile::Opcode;

constexpr int kNoBlock = -1;

/// Turns one method's control-flow graph into regions, running its instructions on the way.
/// The functions that return a block leave it to their caller to lift next, which keeps the recursion shallow.
class MethodLifter {
public:
    explicit MethodLifter(Machine& machine)
        : machine_(machine),
          build_(machine.build()),
          frame_(machine.frame()),
          flow_(*frame_.flow),
          signature_(classfile::parseSignature(frame_.method->descriptor)) {}

    std::optional<State> lift(std::vector<Operand> arguments) {
        if (frame_.method->is(classfile::kSynchronized) && !lockReceiver(arguments.at(0))) return std::nullopt;
        bindParameters(std::move(arguments));
        if (flow_.blocks.size() == 1 && flow_.blocks[0].handlers.empty() &&
            flow_.code.instructions.back().opcode == Opcode::Return)
            return liftStraightLine();
        returned_.region = build_.open(Op::Block);
        build_.enter(returned_.region);
        liftFrom(0);
        build_.leave();
        return machine_.merge(returned_);
    }

private:
    bool lockReceiver(const Operand& receiver) {
        try {
            moveTo(0);
            orUntranslated(machine_, [&] { lock(machine_, receiver); });
            return true;
        } catch (const DeadEnd&) {
            return false;
        }
    }

    std::optional<State> liftStraightLine() {
        try {
            runAllButLast(0);
            return takeResult();
        } catch (const DeadEnd&) {
            return std::nullopt;
        }
    }

    void bindParameters(std::vector<Operand> arguments) {
        frame_.locals.assign(flow_.code.maxLocals, {});
        std::size_t slot = 0;
        for (Operand& argument : arguments) {
            if (slot >= frame_.locals.size()) illTyped();
            const std::size_t width = argument.isWide() ? 2 : 1;
            frame_.locals[slot] = std::move(argument);
            slot += width;
        }
    }

    State takeResult() {
        Operand result = signature_.result == "V" ? Operand{} : pop(machine_, signature_.result);
        result.producer = -1;
        return {{}, {std::move(result)}, std::move(machine_.active.cells)};
    }

    [[nodiscard]] State snapshot() const { return {frame_.locals, frame_.stack, machine_.active.cells}; }

    void restore(State state) {
        frame_.locals = std::move(state.locals);
        frame_.stack = std::move(state.stack);
        machine_.active.cells = std::move(state.cells);
    }

    void forgetDeadLocals(int block) {
        spend(frame_.locals.size() / 2);
        for (std::size_t slot = 0; slot < frame_.locals.size(); ++slot) {
            if (!flow_.blocks[block].isLive[slot] && frame_.locals[slot].isDefined()) frame_.locals[slot] = {};
        }
    }

    void nameLocals(int block) {
        const int pc = flow_.code.instructions[flow_.blocks[block].first].pc;
        for (int slot = 0; slot < std::ssize(frame_.locals); ++slot) {
            if (frame_.locals[slot].isDefined()) nameAfterLocal(machine_, slot, pc);
        }
    }

    void moveTo(int instruction) {
        frame_.instruction = instruction;
        machine_.updatePosition();
        machine_.countInstruction();
        if (machine_.instructionsLifted() > limits::kInstructions) {
            overLimit("the kernel is too large once its calls are expanded", kSizeAdvice);
        }
        useSubroutinesIfLarge(machine_);
        chargeLibrary(machine_);
    }

    void liftFrom(int block) {
        while (block != kNoBlock) {
            forgetDeadLocals(block);
            if (flow_.blocks[block].isLoopHeader) {
                block = liftBefore(flow_.blocks[block].afterLoop, [&] { return liftLoop(block); });
            } else {
                block = liftBlock(block);
            }
        }
    }

    /// Lifts `code` inside a region for each of `followers`, and each follower after its region. Returns the last.
    int liftBefore(std::span<const int> followers, const std::function<int()>& code) {
        if (followers.empty()) return code();
        const int follower = followers.back();
        Join& join = frame_.joins[follower] = {build_.open(Op::Block), {}, {}};
        build_.enter(join.region);
        liftFrom(liftBefore(followers.first(followers.size() - 1), code));
        build_.leave();
        std::optional<State> state = machine_.merge(join);
        frame_.joins.erase(follower);
        if (!state) return kNoBlock;
        restore(std::move(*state));
        if (flow_.blocks[follower].isHandler) machine_.active.dropDeadCells();
        nameLocals(follower);
        return follower;
    }

    /// Lifts one iteration by itself, so that each reference in it keeps its one referent. Returns whether another
    /// follows.
    bool peel(int header) {
        moveTo(flow_.blocks[header].first);
        Join& next = peeled_[header] = {build_.open(Op::Block), {}, {}};
        build_.enter(next.region);
        liftFrom(liftBlock(header));
        build_.leave();
        std::optional<State> state = machine_.merge(next);
        peeled_.erase(header);
        if (state) restore(std::move(*state));
        return state.has_value();
    }

    int liftLoop(int header) {
        constexpr int kMostPeeled = 12;
        const int peeled = machine_.guesses.peeledLoops.contains({frame_.context, header}) ? kMostPeeled : 0;
        for (int iteration = 0; iteration < peeled; ++iteration) {
            if (!peel(header)) return kNoBlock;
        }
        moveTo(flow_.blocks[header].first);
        loops_.try_emplace(header, machine_, header);
        nameLocals(header);
        liftFrom(liftBlock(header));
        build_.leave();
        leaveLoop(machine_);
        loops_.erase(header);
        return kNoBlock;
    }

    void runAllButLast(int index) {
        const BasicBlock& block = flow_.blocks[index];
        frame_.block = index;
        for (int at = block.first; at < block.end - 1; ++at) {
            moveTo(at);
            orUntranslated(machine_, [&] { execute(machine_); });
        }
        moveTo(block.end - 1);
    }

    int liftBlock(int index) {
        const BasicBlock& block = flow_.blocks[index];
        // Any instruction of a guarded block may lead to a block that follows it.
        const bool isGuarded = !block.handlers.empty();
        try {
            if (!isGuarded) runAllButLast(index);
        } catch (const DeadEnd&) {
            return kNoBlock;
        }
        return liftBefore(block.joins, [&] {
            try {
                if (isGuarded) runAllButLast(index);
                return orUntranslated(machine_, [&] { return liftEnd(block); });
            } catch (const DeadEnd&) {
                return kNoBlock;
            }
        });
    }

    int liftEnd(const BasicBlock& block) {
        const Instruction& last = frame_.current();
        if (block.endsInSelfCall) {
            if (std::optional<std::vector<Operand>> arguments = takeSelfCall(machine_)) {
                bindParameters(std::move(*arguments));
                frame_.stack.clear();
                return goTo(0);
            }
        }
        switch (last.opcode) {
        case Opcode::IfZero:
        case Opcode::IfCompare: return liftIf(block);
        case Opcode::Switch: return liftSwitch(block);
        case Opcode::Return: machine_.leave(returned_, takeResult()); return kNoBlock;
        case Opcode::Goto: break;
        default: execute(machine_);
        }
        return goTo(block.successors.at(0));
    }

    int goTo(int block) {
        const auto loop = loops_.find(block);
        const auto peeled = peeled_.find(block);
        if (loop == loops_.end() && peeled == peeled_.end() && !flow_.blocks[block].isPlacedLater) return block;
        forgetDeadLocals(block);
        if (loop != loops_.end()) {
            loop->second.repeat();
        } else {
            machine_.leave(peeled != peeled_.end() ? peeled->second : frame_.joins.at(block),
                           {std::move(frame_.locals), std::move(frame_.stack), std::move(machine_.active.cells)});
        }
        return kNoBlock;
    }

    int goToOrStop(int block) {
        try {
            return orUntranslated(machine_, [&] { return goTo(block); });
        } catch (const DeadEnd&) {
            return kNoBlock;
        }
    }

    void liftBranches(Value region, const std::vector<int>& targets) {
        const State before = snapshot();
        const int instruction = frame_.instruction;
        for (const int target : targets) {
            restore(before);
            moveTo(instruction);
            build_.enter(region);
            liftFrom(goToOrStop(target));
            build_.leave();
        }
    }

    int liftIf(const BasicBlock& block) {
        const Value fallsThrough = build_.unary(Op::Not, popBranchCondition(machine_));
        if (const auto truth = build_.truthOf(fallsThrough)) return goTo(block.successors[*truth ? 0 : 1]);
        noteSteersLoop(machine_, fallsThrough);
        liftBranches(build_.open(Op::If, {fallsThrough}), block.successors);
        return kNoBlock;
    }

    int liftSwitch(const BasicBlock& block) {
        const std::vector<int>& keys = frame_.current().keys;
        spend(2 * keys.size());
        const Value selector = popValue(machine_, Type::Int);
        if (const auto key = build_.constantOf(selector))
            return goTo(block.successors[std::ranges::find(keys, *key) - keys.begin()]);
        std::map<int, std::vector<int>> keysOfTarget;
        for (std::size_t at = 0; at < keys.size(); ++at) {
            if (block.successors[at] != block.successors.back()) keysOfTarget[block.successors[at]].push_back(keys[at]);
        }
        noteSteersLoop(machine_, selector);
        const Value region = build_.open(Op::Switch, {selector});
        std::vector<int> targets;
        for (auto& [target, itsKeys] : keysOfTarget) {
            targets.push_back(target);
            build_[region].cases.push_back(std::move(itsKeys));
        }
        targets.push_back(block.successors.back());
        liftBranches(region, targets);
        return kNoBlock;
    }

    Machine& machine_;
    ir::Builder& build_;
    Frame& frame_;
    const Flow& flow_;
    const classfile::Signature signature_;
    Join returned_;
    std::map<int, OpenLoop> loops_;
    std::map<int, Join> peeled_;
};

const Flow& flowOf(Machine& machine, const Member& method) {
    const std::string name = dotted(method.owner->name) + "." + method.name + "()";
    if (method.is(classfile::kSynchronized) && method.is(classfile::kStatic))
        unsupported(name + " is synchronized, and work items cannot take locks", kAtomicsAdvice);
    if (method.is(classfile::kNative)) unsupported(name + " is native", kOnHostAdvice);
    if (method.code.empty()) {
        unsupported(
            name + " is abstract, and the class of its receiver is not known",
            "Run the kernel from Java, where the object is at hand, or declare the field with a concrete class.");
    }
    return machine.numberings.flowOf(method);
}

}  // namespace

Operand expand(Machine& machine, const Member& method, std::vector<Operand> arguments) {
    std::deque<Frame>& frames = machine.active.frames;
    watchRecursion(machine, method);
    if (frames.size() >= limits::kCallDepth) overLimit("calls are nested too deeply", kNestingAdvice);
    LibraryCost* library = enterLibrary(machine, method);
    const Flow& flow = flowOf(machine, method);
    constexpr int kStepsPerCall = 150;
    spend(kStepsPerCall + flow.code.maxLocals + frames.size());

    CallContext context{.instruction = machine.active.subroutine, .method = referenceTo(method)};
    // Cells share one context. Otherwise `a = a.copy()` in a loop would make a new allocation for each cell, for ever.
    if (!method.is(classfile::kStatic) && arguments.at(0).referents.size() == 1 &&
        arguments[0].sole(Referent::Kind::Cell) == nullptr)
        context.receiverTag = machine.tagOf(arguments[0].referents[0]);
    if (!frames.empty()) {
        context.caller = frames.back().context;
        context.instruction = frames.back().instruction;
    }
    frames.push_back({.method = &method,
                      .flow = &flow,
                      .context = machine.numberings.contexts.intern(context),
                      .callerPosition = frames.empty() ? -1 : machine.positions.current(),
                      .pathsAtStart = machine.numberings.paths.size(),
                      .instructionsAtStart = machine.instructionsLifted(),
                      .library = library});
    std::optional<State> after = MethodLifter(machine).lift(std::move(arguments));
    frames.pop_back();
    if (!frames.empty()) machine.updatePosition();
    if (!after) throw DeadEnd{};

    machine.active.cells = std::move(after->cells);
    const KeepAlive result(machine.active, after->stack[0]);
    machine.active.dropDeadCells();
    return std::move(after->stack[0]);
}

}  // namespace bytelift::lift
