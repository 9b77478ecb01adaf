#include "lift/arenas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/fields.hpp"
#include "lift/object_arrays.hpp"
#include "lift/untranslated.hpp"
#include "support/limits.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// What stands for the context in the allocation of an arena.
constexpr int kArenaContext = -2;

/// An array that `Arrays` or a stand-in makes counts as its caller's.
std::pair<MemberRef, int> allocationSite(const Machine& machine, int context, int instruction) {
    const CallContext& call = machine.numberings.contexts[context];
    const bool isHelper = call.method.owner == "java/util/Arrays" || isStandIn(call.method.owner);
    if (isHelper && call.caller >= 0) return allocationSite(machine, call.caller, call.instruction);
    return {call.method, instruction};
}

std::optional<Primitive> primitiveElementOf(const std::string& arrayClass) {
    return classfile::primitiveOf(arrayClass.substr(1));
}

int roomOf(const Machine& machine, const std::string& className) {
    if (!classfile::isArray(className)) return limits::kArenaObjects;
    int room = primitiveElementOf(className) ? limits::kArenaPrimitives : limits::kArenaReferences;
    for (const auto& [name, wanted] : machine.guesses.arenaRooms.all()) {
        if (name == className) room = std::max(room, wanted);
    }
    return room;
}

/// For an array that is known at launch to need more than the usual room, but not too much.
void makeRoom(Machine& machine, const std::string& arrayClass, std::int64_t elements) {
    constexpr int kBytesPerReference = 32;
    const std::optional<Primitive> element = primitiveElementOf(arrayClass);
    if (elements <= roomOf(machine, arrayClass) ||
        elements * (element ? byteSize(*element) : kBytesPerReference) > limits::kPrivateBytes / 2)
        return;
    machine.guesses.arenaRooms.add({arrayClass, static_cast<int>(elements)});
    throw SpoiledRound{};
}

/// How full the arena is. These counts end the work item's cell, the first arena's last.
Value& fillOf(Machine& machine, const std::string& className) {
    std::vector<Operand>& contents = machine.contentsOf(kWorkItemCell);
    machine.guesses.arenas.add(className);
    if (machine.guesses.hasStaleShapes()) throw SpoiledRound{};
    const std::vector<std::string>& arenas = machine.guesses.arenas.inOrderFound();
    return contents.rbegin()[std::ranges::find(arenas, className) - arenas.begin()].value;
}

/// Returns the first of `count` places. The count is a long.
Value takePlaces(Machine& machine, const std::string& className, Value count) {
    ir::Builder& build = machine.build();
    const Value first = fillOf(machine, className);
    const Value end = build.binary(Op::Add, build.convert(first, Type::Long), count);
    const int room = roomOf(machine, className);
    const std::string name = classfile::sourceName(classfile::descriptorOfClass(className));
    requireRoom(machine, build.binary(Op::LessOrEqual, end, build.constant(Type::Long, room)),
                {Diagnostic::Kind::Limit,
                 classfile::isArray(className)
                     ? fmt::format("an item has room for {} elements in the {} that pile up here", room, name)
                     : fmt::format("an item has room for {} of the {} that pile up here", room, name),
                 kHostArraysAdvice});
    fillOf(machine, className) = build.convert(end, Type::Int);
    return first;
}

Referent arenaArray(Machine& machine, int allocation, Value offset, Value length) {
    return {
        .kind = Kind::Scratch,
        .id = allocation,
        .parts = {machine.primitive(machine.build().integer(0)), machine.primitive(offset), machine.primitive(length)}};
}

/// The array that holds one field of all objects in an arena.
int columnOf(Machine& machine, int classNumber, std::size_t slot) {
    const std::string type = fieldsOf(machine, machine.numberings.strings[classNumber]).at(slot).descriptor;
    return machine.numberings.allocations.intern({.context = kArenaContext,
                                                  .instruction = classNumber,
                                                  .className = "[" + type,
                                                  .length = limits::kArenaObjects,
                                                  .ordinal = 1 + static_cast<int>(slot)});
}

/// Makes the first `count` elements of `holder` refer to rows that lie `stride` apart, from `row` on.
void linkRows(Machine& machine, const Referent& holder, Value count, const Referent& row, Value stride) {
    ir::Builder& build = machine.build();
    const Value loop = build.open(Op::Loop);
    build.enter(loop);
    const Value index = build.addCarried(loop, Type::Int, build.integer(0));
    const Value test = build.open(Op::If, {build.binary(Op::Less, index, count)});
    build.enter(test);
    const Value offset = build.binary(Op::Add, row.part(1), build.binary(Op::Multiply, index, stride));
    storeObject(machine, holder, index, Machine::reference(arenaArray(machine, row.id, offset, row.part(2))));
    build.jump(Op::Continue, loop, {build.binary(Op::Add, index, build.integer(1))});
    build.leave();
    build.enter(test);
    build.jump(Op::Break, loop);
    build.leave();
    build.leave();
}

void findChains(const Operand& operand, std::map<int, int>& depths, std::set<int>& chained) {
    constexpr int kShortestChain = 4;
    spend(1 + operand.referents.size());
    for (const Referent& referent : operand.referents) {
        const int step = referent.kind == Kind::Immutable ? 1 : 0;
        if (step > 0 && depths[referent.id] + step >= kShortestChain) chained.insert(referent.id);
        depths[referent.id] += step;
        for (const Operand& part : referent.parts) findChains(part, depths, chained);
        depths[referent.id] -= step;
    }
}

}  // namespace

bool allocatesInArena(Machine& machine, const std::string& className) {
    if (machine.active.frames.empty()) return false;
    return machine.guesses.chainedClasses.contains(className) ||
           machine.guesses.arenaSites.contains(
               allocationSite(machine, machine.frame().context, machine.frame().instruction));
}

void moveToArena(Machine& machine, int context, int instruction) {
    if (context < 0) unsupported("the item's copy of a private array cannot be kept among objects", kHostArraysAdvice);
    machine.guesses.arenaSites.add(allocationSite(machine, context, instruction));
}

bool moveToArena(Machine& machine, const Operand& operand) {
    bool hasAny = false;
    forEachOperand(operand, [&](const Operand& part) {
        for (const Referent& referent : part.referents) {
            if ((referent.kind != Kind::Cell && referent.kind != Kind::Scratch) || liesInArena(machine, referent))
                continue;
            const int allocation =
                referent.kind == Kind::Cell ? machine.numberings.cells[referent.id].first : referent.id;
            const Allocation& made = machine.numberings.allocations[allocation];
            moveToArena(machine, made.context, made.instruction);
            hasAny = true;
        }
    });
    return hasAny;
}

bool moveChainsToArena(Machine& machine, const Operand& operand) {
    std::map<int, int> depths;
    std::set<int> chained;
    findChains(operand, depths, chained);
    bool isNews = false;
    for (const int name : chained) isNews |= machine.guesses.chainedClasses.add(machine.numberings.strings[name]);
    return isNews;
}

bool liesInArena(const Machine& machine, const Referent& referent) {
    return referent.kind == Kind::Arena ||
           (referent.kind == Kind::Scratch && machine.numberings.allocations[referent.id].context == kArenaContext);
}

Operand newArenaObject(Machine& machine, const std::string& className, const std::vector<Operand>& fields) {
    const Value index = takePlaces(machine, className, machine.build().constant(Type::Long, 1));
    const Referent object{
        .kind = Kind::Arena, .id = machine.numberings.strings.intern(className), .parts = {machine.primitive(index)}};
    for (std::size_t slot = 0; slot < fields.size(); ++slot) storeArenaField(machine, object, slot, fields[slot]);
    return Machine::reference(object);
}

Operand newArenaArray(Machine& machine, const std::string& className, std::span<const Value> lengths,
                      std::span<const std::int64_t> longest) {
    ir::Builder& build = machine.build();
    std::vector<Referent> firstOfLevel;
    Value count = build.integer(1);
    std::int64_t most = 1;
    for (std::size_t level = 0; level < lengths.size(); ++level) {
        const std::string name = className.substr(level);
        most = std::min<std::int64_t>(most * std::max<std::int64_t>(longest[level], 1), limits::kPrivateBytes);
        makeRoom(machine, name, most);
        // Arrays are told apart by their offsets, so an empty one takes a place too.
        const Value stride = build.binary(Op::Max, lengths[level], build.integer(1));
        const Value places =
            build.binary(Op::Multiply, build.convert(count, Type::Long), build.convert(stride, Type::Long));
        const Value offset = takePlaces(machine, name, places);
        const int allocation = machine.numberings.allocations.intern(
            {.context = kArenaContext, .className = name, .length = roomOf(machine, name)});
        firstOfLevel.push_back(arenaArray(machine, allocation, offset, lengths[level]));
        if (level > 0) linkRows(machine, firstOfLevel[level - 1], count, firstOfLevel[level], stride);
        count = build.binary(Op::Multiply, count, lengths[level]);
    }
    const Referent& innermost = firstOfLevel.back();
    if (primitiveElementOf(className.substr(lengths.size() - 1))) {
        build.append(
            {.op = Op::Clear, .args = {innermost.part(1), count}, .memory = machine.memories.ofScratch(innermost.id)});
    } else {
        clearObjects(machine, innermost.id, innermost.part(1), count);
    }
    return Machine::reference(firstOfLevel[0]);
}

Operand loadArenaField(Machine& machine, const Referent& object, std::size_t slot) {
    ir::Builder& build = machine.build();
    const int column = columnOf(machine, object.id, slot);
    if (const auto type = primitiveElementOf(machine.numberings.allocations[column].className)) {
        return machine.primitive(
            build.load(machine.memories.ofScratch(column), ir::computationalType(*type), object.part(0)));
    }
    return loadObject(machine, arenaArray(machine, column, object.part(0), build.integer(1)), build.integer(0));
}

void storeArenaField(Machine& machine, const Referent& object, std::size_t slot, const Operand& value) {
    ir::Builder& build = machine.build();
    const int column = columnOf(machine, object.id, slot);
    if (const auto type = primitiveElementOf(machine.numberings.allocations[column].className))
        return build.store(machine.memories.ofScratch(column), object.part(0), build.narrow(value.value, *type));
    storeObject(machine, arenaArray(machine, column, object.part(0), build.integer(1)), build.integer(0), value);
}

void emptyDeadArenas(Machine& machine) {
    // A subroutine does not see what its callers hold.
    if (machine.guesses.arenas.all().empty() || machine.active.subroutine >= 0 || machine.active.mustBePure ||
        machine.active.frames.empty())
        return;
    std::set<std::string> live;
    std::set<int> seenArrays;
    std::function<void(const Operand&)> visit;
    const auto visitElements = [&](int allocation) {
        if (seenArrays.insert(allocation).second) forEachOperand(machine.guesses.shapes.ofElements(allocation), visit);
    };
    visit = [&](const Operand& operand) {
        for (const Referent& referent : operand.referents) {
            if (referent.kind == Kind::Scratch) {
                if (liesInArena(machine, referent)) live.insert(machine.numberings.allocations[referent.id].className);
                visitElements(referent.id);
            } else if (referent.kind == Kind::Arena && live.insert(machine.numberings.strings[referent.id]).second) {
                const std::size_t fields = fieldsOf(machine, machine.numberings.strings[referent.id]).size();
                for (std::size_t slot = 0; slot < fields; ++slot) visitElements(columnOf(machine, referent.id, slot));
            }
        }
    };
    machine.active.forEachLiveReference(visit);
    for (const std::string& name : machine.guesses.arenas.inOrderFound()) {
        if (!live.contains(name)) fillOf(machine, name) = machine.build().integer(0);
    }
}

}  // namespace bytelift::lift
