#include "lift/references.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/checks.hpp"
#include "lift/class_tests.hpp"
#include "lift/null_message.hpp"
#include "lift/recipes.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

Value isNull(Machine& machine, const Operand& operand, bool isTestedByProgram) {
    return holdsFor(machine, operand,
                    [&](const Referent& referent) { return isNull(machine, referent, isTestedByProgram); });
}

}  // namespace

Value holdsFor(Machine& machine, const Operand& operand, const std::function<Value(const Referent&)>& test) {
    if (!operand.isReference()) illTyped();
    Value answer = test(operand.referents[0]);
    for (std::size_t at = 1; at < operand.referents.size(); ++at) {
        answer = machine.build().select(machine.denotes(operand, operand.referents[at]), test(operand.referents[at]),
                                        answer);
    }
    return answer;
}

Value isNull(Machine& machine, const Referent& referent, bool isTestedByProgram) {
    ir::Builder& build = machine.build();
    if (referent.kind == Kind::Heap) {
        const bool mayBeNull =
            std::ranges::any_of(referent.origins, [&](PathId origin) { return machine.host.mayHoldNull(origin); });
        return mayBeNull && referent.exactClass < 0 ? build.equals(referent.part(0), 0) : build.boolean(false);
    }
    if (referent.kind == Kind::Deferred && isTestedByProgram && machine.numberings.deferredCalls[referent.id].mayBeNull)
        unsupported("the device does not know whether this text is null", kOnlyThrowAdvice);
    if (referent.kind != Kind::Fixed || referent.id == kReceiverPath || machine.host.hasFacts())
        return build.boolean(referent.kind == Kind::Null);
    if (isTestedByProgram) machine.guesses.nullTestedPaths.add(referent.id);
    if (!machine.guesses.nullTestedPaths.contains(referent.id)) return build.boolean(machine.host.isNull(referent.id));
    return build.unary(
        Op::Not, build.equals(machine.host.read(build, {Input::Kind::IsNull, referent.id, 0, Primitive::Boolean}), 0));
}

Operand hostReference(Machine& machine, PathId fixed) {
    Guesses& guesses = machine.guesses;
    if (machine.host.hasFacts()) {
        if (machine.host.isNull(fixed)) return Machine::reference({});
        const std::string receiverClass = machine.host.classesAt(kReceiverPath)[0];
        if (machine.classes.isSubtype(receiverClass, classfile::classOfDescriptor(machine.host[fixed].descriptor)) &&
            machine.host.isReceiver(fixed)) {
            return Machine::reference({.kind = Kind::Fixed, .id = kReceiverPath});
        }
    }
    if (machine.host.placementOf(fixed).privateLength) {
        const std::vector<Operand>& contents = machine.contentsOf(kWorkItemCell);
        const bool isNew = guesses.privateArrays.add(fixed);
        const std::vector<PathId>& copied = guesses.privateArrays.inOrderFound();
        const std::size_t slot =
            1 + guesses.privateFields.all().size() + (std::ranges::find(copied, fixed) - copied.begin());
        if (!isNew && slot < contents.size() && contents[slot].isDefined()) return contents[slot];
    }
    const Referent referent{.kind = Kind::Fixed, .id = fixed};
    return Machine::reference(guesses.pooledPaths.contains(fixed) ? inHeap(machine, referent) : referent);
}

Referent inHeap(Machine& machine, const Referent& referent) {
    if (referent.kind == Kind::Heap) return referent;
    const PathId pooled = machine.host.pooled(referent.id);
    const Value handle = machine.host.read(machine.build(), {Input::Kind::Handle, pooled});
    return {.kind = Kind::Heap, .parts = {machine.primitive(handle)}, .origins = {pooled}};
}

Value loadInvariant(Machine& machine, int memory, Value index) {
    const Type type = ir::computationalType(machine.module.memories[memory].buffer.element);
    const ir::Expression key{Op::Load, type, {index}, memory};
    if (const Value known = machine.build().recall(key)) return known;
    const Value loaded = machine.build().load(memory, type, index);
    machine.build().remember(key, loaded);
    return loaded;
}

Operand requireNonNull(Machine& machine, Operand operand, const MakeRecipe& exception) {
    const MakeRecipe withJvmMessage = [&](std::vector<Value>&) {
        const std::string message = nullMessage(machine.frame(), operand.producer);
        return exceptionRecipe("java/lang/NullPointerException",
                               message.empty() ? std::vector<Recipe>{} : std::vector{textRecipe(message)});
    };
    require(machine, machine.build().unary(Op::Not, isNull(machine, operand, false)),
            exception ? exception : withJvmMessage);
    std::erase_if(operand.referents, [](const Referent& referent) { return referent.kind == Kind::Null; });
    if (operand.referents.empty()) machine.unreachable();
    if (operand.referents.size() == 1) operand.value = {};
    return operand;
}

void lock(Machine& machine, const Operand& object) {
    machine.forEachReferent(object, [&](const Referent& referent) {
        // A box may come from the JDK's cache.
        const bool isOwnValue =
            (referent.kind == Kind::Immutable && !classfile::boxedPrimitive(machine.numberings.strings[referent.id])) ||
            (referent.kind == Kind::Deferred && machine.classes.isThrowable(classesOf(machine, referent).at(0)));
        if (referent.kind != Kind::Cell && referent.kind != Kind::Scratch && referent.kind != Kind::Arena &&
            !isOwnValue) {
            unsupported("this is synchronized on an object that work items share, and they cannot take locks",
                        kAtomicsAdvice);
        }
        return Operand{};
    });
}

}  // namespace bytelift::lift
