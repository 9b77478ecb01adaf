#include "lift/object_arrays.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/arenas.hpp"
#include "lift/loops.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// Calls `access(memory, type, value)` for each value in the shape. The first is the tag, which is kept as its
/// difference from that of null, so that zeroed memory is null.
Operand forEachValue(Machine& machine, int allocation, const Operand* element,
                     const std::function<Value(int, Type, Value)>& access) {
    ir::Builder& build = machine.build();
    const Value nullTag = build.integer(machine.tagOf({}));
    int place = 0;
    return machine.mergeAll(
        {&machine.guesses.shapes.ofElements(allocation), element}, [&](Type type, const std::vector<Value>& values) {
            const int memory = machine.memories.ofElementValue(allocation, place, type);
            const Value value = values[1] ? values[1] : build.constant(type, 0);
            if (place++ > 0) return access(memory, type, value);
            return build.binary(Op::Add, access(memory, type, build.binary(Op::Subtract, value, nullTag)), nullTag);
        });
}

bool anyReferentIn(const Operand& element, const std::function<bool(const Referent&)>& test) {
    bool isFound = false;
    forEachOperand(element,
                   [&](const Operand& operand) { isFound = isFound || std::ranges::any_of(operand.referents, test); });
    return isFound;
}

/// Leaves the round if the array or the element must be kept in another way.
void requireFit(Machine& machine, const Referent& array, const Operand& element) {
    const Allocation allocation = machine.numberings.allocations[array.id];
    const auto needsCell = [&](const Referent& each) {
        return each.kind == Kind::View || (each.kind == Kind::Deferred &&
                                           machine.numberings.deferredCalls[each.id].resultClass != classfile::kString);
    };
    if (anyReferentIn(element, needsCell)) {
        if (liesInArena(machine, array)) {
            unsupported("exceptions, and views that the kernel has made, cannot be kept among objects that pile up",
                        kNumbersAdvice);
        }
        machine.guesses.cellArrays.add({allocation.context, allocation.instruction});
        throw SpoiledRound{};
    }
    // An array that has moved too is one referent, wherever it grows.
    if (moveToArena(machine, element) ||
        (anyReferentIn(element, [&](const Referent& each) { return liesInArena(machine, each); }) &&
         moveToArena(machine, Machine::reference(array))))
        throw SpoiledRound{};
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
    requireFit(machine, array, element);
    const Operand& shape = machine.guesses.shapes.ofElements(array.id);
    Operand wider = widen(machine, {&shape, &element});
    if (!haveSameShape(wider, shape)) machine.guesses.shapes.widenElements(array.id, std::move(wider));
    const Value at = machine.build().binary(Op::Add, array.part(1), index);
    forEachValue(machine, array.id, &element, [&](int memory, Type, Value value) {
        machine.build().store(memory, at, value);
        return value;
    });
}

}  // namespace bytelift::lift
