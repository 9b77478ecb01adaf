#include "lift/shared_state.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

using classfile::Opcode;
using ir::AtomicKind;

void noteWait(Machine& machine, const Poll& poll) {
    machine.shared.waits.push_back(
        {poll, machine.positions.javaStack(), machine.active.frames.empty() ? nullptr : machine.frame().library});
}

/// The poll that gave the object at `path`, or an object on the way to it.
const Poll* pollOf(Machine& machine, PathId path) {
    for (; path != kNoPath; path = machine.host[path].parent) {
        for (const PollingLoop& loop : machine.active.loops) {
            if (const auto found = loop.objects.find(path); found != loop.objects.end()) return &found->second;
        }
    }
    return nullptr;
}

const Poll* pollOf(Machine& machine, const Operand& reference) {
    for (const Referent& referent : reference.referents) {
        const Poll* poll = referent.kind == Referent::Kind::Fixed ? pollOf(machine, referent.id) : nullptr;
        if (poll != nullptr) return poll;
    }
    return nullptr;
}

/// Adds the values that a region's results are chosen from and by.
void addChoices(const ir::Function& function, Value region, std::vector<Value>& values) {
    ir::forEachNode(function, {region}, [&](Value value) {
        const ir::Node& node = function[value];
        spend(1);
        if (ir::isRegion(node.op) || ir::isJump(node.op))
            values.insert(values.end(), node.args.begin(), node.args.end());
    });
}

/// Returns whether `value` stays the same in `loop` as long as no other thread interferes, and adds the polls that it
/// comes from. Nodes are numbered in the order in which they were made.
bool collectPolls(Machine& machine, const PollingLoop& loop, Value value, std::vector<const Poll*>& polls) {
    std::set<Value> seen;
    for (std::vector<Value> pending{value}; !pending.empty();) {
        const Value next = pending.back();
        pending.pop_back();
        if (!seen.insert(next).second) continue;
        spend(1);
        const ir::Node& node = machine.build()[next];
        const auto polled = loop.values.find(next);
        if (polled != loop.values.end()) {
            polls.push_back(&polled->second);
        } else if (node.op == Op::Input) {
            if (const Poll* poll = pollOf(machine, machine.host.input(node.immediate).path)) polls.push_back(poll);
        } else if (node.op == Op::Result && next > loop.region) {
            addChoices(machine.build().function(), node.owner, pending);
        } else if (!ir::isUnplaced(node.op) && !ir::isPure(node.op) && node.op != Op::Load) {
            if (next > loop.region) return false;
            continue;
        }
        pending.insert(pending.end(), node.args.begin(), node.args.end());
    }
    return true;
}

/// Whether the result of the current call is thrown away, also by way of methods that only return it.
bool isResultDropped(const Machine& machine) {
    for (auto frame = machine.active.frames.rbegin(); frame != machine.active.frames.rend(); ++frame) {
        const classfile::Instruction& call = frame->current();
        if (!call.isInvoke() || call.opcode == Opcode::InvokeDynamic) return false;
        if (frame->pool().member(call.index).descriptor.ends_with(")V")) return true;
        const Opcode next = frame->flow->code.instructions[frame->instruction + 1].opcode;
        if (next != Opcode::Return) return next == Opcode::Pop;
    }
    return false;
}

AtomicUse::Kind useOf(const Machine& machine, AtomicKind kind) {
    using Use = AtomicUse::Kind;
    static const std::map<AtomicKind, Use> kBlindUses{{AtomicKind::Exchange, Use::Set}, {AtomicKind::Add, Use::Add},
                                                      {AtomicKind::Min, Use::Min},      {AtomicKind::Max, Use::Max},
                                                      {AtomicKind::And, Use::And},      {AtomicKind::Or, Use::Or},
                                                      {AtomicKind::Xor, Use::Xor}};
    return kBlindUses.contains(kind) && isResultDropped(machine) ? kBlindUses.at(kind) : Use::Observe;
}

}  // namespace

void enterLoop(Machine& machine, Value region) {
    machine.active.loops.push_back({.region = region});
}

void leaveLoop(Machine& machine) {
    std::vector<PollingLoop>& loops = machine.active.loops;
    PollingLoop inner = std::move(loops.back());
    loops.pop_back();
    if (loops.empty()) return;
    loops.back().values.merge(inner.values);
    loops.back().objects.merge(inner.objects);
}

void noteFieldRead(Machine& machine, const classfile::Member& field, const Operand* holder, const Operand& value) {
    const auto isHeld = [&](Referent::Kind kind) {
        return holder != nullptr && std::ranges::count(holder->referents, kind, &Referent::kind) > 0;
    };
    const bool isFixed = holder == nullptr || isHeld(Referent::Kind::Fixed);
    machine.shared.reads += field.is(classfile::kVolatile) ? 1 : 0;
    if (machine.active.loops.empty() || !(isFixed || isHeld(Referent::Kind::Heap))) return;
    const Poll* earlier = holder == nullptr ? nullptr : pollOf(machine, *holder);
    if (earlier == nullptr && !field.is(classfile::kVolatile)) return;
    const Poll poll = earlier != nullptr
                          ? *earlier
                          : Poll{"the volatile field " + simpleName(field.owner->name) + "." + field.name, {}};

    // Flags and nulls are known while lifting, so their branches leave no trace.
    if (isFixed && (field.descriptor == "Z" || value.sole(Referent::Kind::Null) != nullptr)) noteWait(machine, poll);
    PollingLoop& loop = machine.active.loops.back();
    if (!value.isReference() && !machine.build().constantOf(value.value)) loop.values.emplace(value.value, poll);
    for (const Referent& referent : value.referents) {
        if (referent.kind == Referent::Kind::Fixed && referent.id != kReceiverPath)
            loop.objects.emplace(referent.id, poll);
        if (referent.kind == Referent::Kind::Heap) loop.values.emplace(referent.part(0), poll);
    }
}

void noteAtomic(Machine& machine, AtomicKind kind, const Referent& target, Value old) {
    const bool hasPath = target.kind == Referent::Kind::Fixed || target.kind == Referent::Kind::GridRow;
    const std::vector<PathId> paths = hasPath ? std::vector{target.id} : target.origins;
    if (paths.empty() || machine.host.placementOf(paths[0]).space == Buffer::Space::Local) return;
    for (const PathId path : paths) {
        machine.shared.atomicUses.insert({useOf(machine, kind), path});
        if (kind != AtomicKind::Get) machine.shared.updatedAtomics.insert(path);
    }
    machine.shared.reads += ir::onlyMovesBits(kind) ? 1 : 0;
    if (machine.active.loops.empty()) return;
    PollingLoop& loop = machine.active.loops.back();
    const std::string name = "the atomic " + machine.host.text(paths[0]);
    if (kind == AtomicKind::Get) loop.values.emplace(old, Poll{name, paths});
    // Repeating the same attempt, and nothing else, is waiting for a lock.
    const bool isAttempt = kind == AtomicKind::CompareAndExchange || kind == AtomicKind::Exchange;
    if (isAttempt && machine.build()[loop.region].carried.empty()) loop.values.emplace(old, Poll{name, {}});
}

void noteSteersLoop(Machine& machine, Value value) {
    for (const PollingLoop& loop : machine.active.loops) {
        std::vector<const Poll*> polls;
        if ((loop.values.empty() && loop.objects.empty()) || !collectPolls(machine, loop, value, polls)) continue;
        for (const Poll* poll : polls) noteWait(machine, *poll);
    }
}

void noteCompared(Machine& machine, const Operand& reference) {
    if (const Poll* poll = pollOf(machine, reference)) noteWait(machine, *poll);
}

void finishSharedState(Machine& machine) {
    const SharedState& shared = machine.shared;
    machine.module.interface.atomicUses.assign(shared.atomicUses.begin(), shared.atomicUses.end());
    for (const auto& [poll, stack, library] : shared.waits) {
        if (std::ranges::any_of(poll.atomics, [&](PathId path) { return shared.updatedAtomics.contains(path); }))
            continue;
        const std::string reason =
            "a loop watches " + poll.name + ", and a device would not see another thread change it";
        // The user cannot mend a library's loop, so the items that call the library are handed over.
        if (library != nullptr && poll.atomics.empty() && !machine.guesses.isSpoiled() &&
            !machine.guesses.refusedLibraries.contains(library->entryClass)) {
            library->firstRefusal = reason;
            machine.guesses.refusedLibraries.add(library->entryClass);
            throw SpoiledRound{};
        }
        throw TranslationError({Diagnostic::Kind::Unsupported, reason,
                                "Read it once, before the loop. To stop early, run passes and call cancelPasses().",
                                stack});
    }
}

}  // namespace bytelift::lift
