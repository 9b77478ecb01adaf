#include "lift/object_arrays.hpp"

#include <algorithm>

#include "lift/loops.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

const Operand& shapeOf(Machine& machine, int allocation) {
    return machine.knowledge.elementShapes.try_emplace(allocation, Machine::reference({})).first->second;
}

/// Calls `access(memory, type, value)` for each value in the shape. The first is the tag, which is kept as its
/// difference from that of null, so that zeroed memory is null.
Operand forEachValue(Machine& machine, int allocation, const Operand* element,
                     const std::function<Value(int, Type, Value)>& access) {
    ir::Builder& build = machine.build();
    const Value nullTag = build.integer(machine.tagOf({}));
    int place = 0;
    return machine.mergeAll({&shapeOf(machine, allocation), element}, [&](Type type, const std::vector<Value>& values) {
        const auto [entry, isNew] =
            machine.elementMemories.try_emplace({allocation, place, type}, machine.module.memories.size());
        if (isNew)
            machine.module.memories.push_back(
                {.kind = ir::Memory::Kind::Private, .buffer = {.element = ir::primitiveOf(type)}});
        machine.module.memories[entry->second].length = std::max<std::int64_t>(
            machine.scratchLengths[allocation], machine.knowledge.allocations[allocation].slotSize());
        const Value value = values[1] ? values[1] : build.constant(type, 0);
        if (place++ > 0) return access(entry->second, type, value);
        return build.binary(Op::Add, access(entry->second, type, build.binary(Op::Subtract, value, nullTag)), nullTag);
    });
}

bool fitsInMemory(const Operand& element) {
    bool fits = true;
    forEachOperand(element, [&](const Operand& operand) {
        fits = fits && std::ranges::none_of(operand.referents, [](const Referent& referent) {
                   return referent.kind == Kind::Cell || referent.kind == Kind::Scratch ||
                          referent.kind == Kind::View || referent.kind == Kind::Deferred;
               });
    });
    return fits;
}

}  // namespace

void clearObjects(Machine& machine, int allocation, Value offset, Value count) {
    forEachValue(machine, allocation, nullptr, [&](int memory, Type, Value value) {
        machine.build().append({.op = Op::Clear, .args = {offset, count}, .memory = memory});
        return value;
    });
}

Operand loadObject(Machine& machine, const Referent& array, Value index) {
    const Value at = machine.build().binary(Op::Add, array.part(1), index);
    return forEachValue(machine, array.id, nullptr,
                        [&](int memory, Type type, Value) { return machine.build().load(memory, type, at); });
}

void storeObject(Machine& machine, const Referent& array, Value index, const Operand& element) {
    Knowledge& knowledge = machine.knowledge;
    if (!fitsInMemory(element)) {
        knowledge.cellArrays.emplace(knowledge.allocations[array.id].context,
                                     knowledge.allocations[array.id].instruction);
        knowledge.relearnShapes();
        throw SpoiledRound{};
    }
    Operand wider = widen(machine, {&shapeOf(machine, array.id), &element});
    if (!haveSameShape(wider, shapeOf(machine, array.id))) {
        knowledge.elementShapes[array.id] = std::move(wider);
        knowledge.learn();
    }
    const Value at = machine.build().binary(Op::Add, array.part(1), index);
    forEachValue(machine, array.id, &element, [&](int memory, Type, Value value) {
        machine.build().store(memory, at, value);
        return value;
    });
}

}  // namespace bytelift::lift
