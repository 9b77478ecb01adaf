// Ids, barriers and atomics.
#include "lift/arrays.hpp"
#include "lift/checks.hpp"
#include "lift/fields.hpp"
#include "lift/intrinsics.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/shared_state.hpp"

namespace bytelift::lift {
namespace {

using ir::AtomicKind;

Value idAlong(Machine& machine, Op op, Value dimension) {
    ir::Builder& build = machine.build();
    const Value isValid = build.binary(Op::And, build.binary(Op::LessOrEqual, build.integer(0), dimension),
                                       build.binary(Op::Less, dimension, build.integer(3)));
    require(machine, isValid, [&](std::vector<Value>& operands) {
        operands.push_back(dimension);
        return exceptionRecipe(
            "java/lang/IllegalArgumentException",
            {textRecipe("dimension "), operandRecipe(0, Primitive::Int), textRecipe(" is not 0, 1 or 2")});
    });
    Value id = build.pure({op, Type::Int, {}, 0});
    for (const int along : {1, 2})
        id = build.select(build.equals(dimension, along), build.pure({op, Type::Int, {}, along}), id);
    return id;
}

Value atomic(Machine& machine, AtomicKind kind, const Referent& target, Place place, std::vector<Value> operands) {
    const Type type = ir::computationalType(machine.module.memories[place.memory].buffer.element);
    operands.insert(operands.begin(), place.index);
    const Value old = machine.build().append({.op = Op::Atomic,
                                              .type = type,
                                              .args = std::move(operands),
                                              .immediate = static_cast<int>(kind),
                                              .memory = place.memory});
    noteAtomic(machine, kind, target, old);
    return old;
}

std::size_t operandCountOf(AtomicKind kind) {
    return kind == AtomicKind::Get ? 0 : kind == AtomicKind::CompareAndExchange ? 2 : 1;
}

std::optional<AtomicKind> atomicNamed(const std::string& name) {
    for (int index = 0; index <= static_cast<int>(AtomicKind::Xor); ++index) {
        if (ir::nameOf(static_cast<AtomicKind>(index)) == name) return static_cast<AtomicKind>(index);
    }
    return std::nullopt;
}

struct AtomicMethod {
    enum class Gives : std::uint8_t { OldValue, NewValue, Success };
    AtomicKind kind = AtomicKind::Get;
    Gives gives = Gives::OldValue;
    int step = 0;  ///< The operand, if the method takes none.
};

std::optional<AtomicMethod> objectAtomicNamed(const std::string& name) {
    using enum AtomicKind;
    using enum AtomicMethod::Gives;
    static const std::map<std::string, AtomicMethod> kMethods{
        {"set", {Exchange}},
        {"lazySet", {Exchange}},
        {"getAndSet", {Exchange}},
        {"getAndAdd", {Add}},
        {"addAndGet", {Add, NewValue}},
        {"getAndIncrement", {Add, OldValue, 1}},
        {"incrementAndGet", {Add, NewValue, 1}},
        {"getAndDecrement", {Add, OldValue, -1}},
        {"decrementAndGet", {Add, NewValue, -1}},
        {"compareAndSet", {CompareAndExchange, Success}},
        {"weakCompareAndSetVolatile", {CompareAndExchange, Success}}};
    if (const auto found = kMethods.find(name); found != kMethods.end()) return found->second;
    const std::optional<AtomicKind> kind = atomicNamed(name);
    return kind ? std::optional(AtomicMethod{*kind}) : std::nullopt;
}

/// An atomic that the work item made is shared with nobody, so its value is an ordinary field.
Value updateOwn(Machine& machine, AtomicKind kind, const Operand& object, const MemberRef& field,
                const std::vector<Value>& operands) {
    static const std::map<AtomicKind, Op> kOps{{AtomicKind::Add, Op::Add}, {AtomicKind::Min, Op::Min},
                                               {AtomicKind::Max, Op::Max}, {AtomicKind::And, Op::And},
                                               {AtomicKind::Or, Op::Or},   {AtomicKind::Xor, Op::Xor}};
    ir::Builder& build = machine.build();
    const Value old = getField(machine, object, field).value;
    if (kind == AtomicKind::Get) return old;
    Value updated = operands.back();
    if (kind == AtomicKind::CompareAndExchange)
        updated = build.select(build.binary(Op::Equal, old, operands[0]), updated, old);
    if (kOps.contains(kind)) updated = build.binary(kOps.at(kind), old, updated);
    putField(machine, object, field, machine.primitive(updated));
    return old;
}

Value updateAtomic(Machine& machine, AtomicKind kind, const Referent& object, const MemberRef& field,
                   const std::vector<Value>& operands) {
    if (!object.isOnHost()) return updateOwn(machine, kind, Machine::reference(object), field, operands);
    if (object.kind == Referent::Kind::LocalAtomic)
        return atomic(machine, kind, object, {localMemory(machine, object.id), object.part(0)}, operands);
    return atomic(machine, kind, object, {writableColumn(machine, field), inHeap(machine, object).part(0)}, operands);
}

/// A method of one of the JDK's atomic classes, with its operands from `firstOperand`. `update` gives the old value.
std::optional<Operand> liftAtomicMethod(const IntrinsicCall& call, Type type, std::size_t firstOperand,
                                        const std::function<Operand(AtomicKind, const std::vector<Value>&)>& update) {
    const std::optional<AtomicMethod> method = objectAtomicNamed(call.method.name);
    if (!method) return std::nullopt;
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    std::vector<Value> operands;
    for (std::size_t at = firstOperand; at < call.arguments.size(); ++at) {
        if (call.arguments[at].isReference() || call.arguments[at].type != type) return std::nullopt;
        operands.push_back(call.arguments[at].value);
    }
    if (method->step != 0) operands.push_back(build.constant(type, method->step));
    if (operands.size() != operandCountOf(method->kind)) return std::nullopt;

    const Value old = update(method->kind, operands).value;
    switch (method->gives) {
    case AtomicMethod::Gives::NewValue: return machine.primitive(build.binary(Op::Add, old, operands[0]));
    case AtomicMethod::Gives::Success:
        return machine.primitive(
            build.select(build.binary(Op::Equal, old, operands[0]), build.integer(1), build.integer(0)));
    default: return call.signature.result == "V" ? Operand{} : machine.primitive(old);
    }
}

}  // namespace

std::optional<Operand> liftWorkItem(const IntrinsicCall& call) {
    static const std::map<std::string, Op> kIds{{"getGlobalId", Op::GlobalId}, {"getGlobalSize", Op::GlobalSize},
                                                {"getLocalId", Op::LocalId},   {"getLocalSize", Op::LocalSize},
                                                {"getGroupId", Op::GroupId},   {"getNumGroups", Op::GroupCount}};
    static const std::map<std::string, int> kBarriers{{"localBarrier", ir::kLocalFence},
                                                      {"globalBarrier", ir::kGlobalFence},
                                                      {"localGlobalBarrier", ir::kLocalFence | ir::kGlobalFence}};
    Machine& machine = call.machine;
    const std::string& descriptor = call.method.descriptor;
    if (call.is("getPassId", "()I")) return machine.primitive(machine.build().pure({Op::PassId, Type::Int, {}}));
    if (const auto id = kIds.find(call.method.name);
        id != kIds.end() && (descriptor == "()I" || descriptor == "(I)I")) {
        return machine.primitive(idAlong(
            machine, id->second, descriptor == "()I" ? machine.build().integer(0) : call.arguments.back().value));
    }
    if (const auto barrier = kBarriers.find(call.method.name); barrier != kBarriers.end() && descriptor == "()V") {
        machine.build().append({.op = Op::Barrier, .immediate = barrier->second});
        return Operand{};
    }
    return std::nullopt;
}

std::optional<Operand> liftArrayAtomic(const IntrinsicCall& call) {
    const std::optional<AtomicKind> kind = atomicNamed(call.method.name);
    const std::string& type = call.signature.result;
    if (!kind || !call.isStatic() || type.size() != 1 ||
        std::string_view(ir::isBitwise(*kind) ? "IJ" : "IJFD").find(type) == std::string_view::npos ||
        call.method.descriptor != "([" + type + "I" + std::string(operandCountOf(*kind), type[0]) + ")" + type) {
        return std::nullopt;
    }
    Machine& machine = call.machine;
    std::vector<Value> operands;
    for (std::size_t at = 2; at < call.arguments.size(); ++at) operands.push_back(call.arguments[at].value);
    const Operand array = requireNonNull(machine, call.arguments[0], [](std::vector<Value>&) {
        return exceptionRecipe("java/lang/NullPointerException", {});
    });
    return machine.forEachReferent(array, [&](const Referent& referent) {
        return machine.primitive(atomic(machine, *kind, referent,
                                        checkedPlace(machine, referent, type[0], call.arguments[1].value), operands));
    });
}

std::optional<Operand> liftObjectAtomic(const IntrinsicCall& call) {
    if (call.arguments.empty() || !call.arguments[0].isReference()) return std::nullopt;
    Machine& machine = call.machine;
    const bool isLong = call.method.owner.ends_with("AtomicLong");
    const MemberRef field{isLong ? call.method.owner : "java/util/concurrent/atomic/AtomicInteger", "value",
                          isLong ? "J" : "I"};
    return liftAtomicMethod(call, isLong ? Type::Long : Type::Int, 1, [&](AtomicKind kind, const auto& operands) {
        const Operand object = requireNonNull(machine, call.arguments[0], [](std::vector<Value>&) {
            return exceptionRecipe("java/lang/NullPointerException", {});
        });
        return machine.forEachReferent(object, [&](const Referent& referent) {
            return machine.primitive(updateAtomic(machine, kind, referent, field, operands));
        });
    });
}

std::optional<Operand> liftAtomicArray(const IntrinsicCall& call) {
    if (call.isStatic() || !call.method.descriptor.starts_with("(I")) return std::nullopt;
    Machine& machine = call.machine;
    const bool isLong = call.method.owner.ends_with("AtomicLongArray");
    const MemberRef field{call.method.owner, "array", isLong ? "[J" : "[I"};
    return liftAtomicMethod(call, isLong ? Type::Long : Type::Int, 2, [&](AtomicKind kind, const auto& operands) {
        const Operand array = requireNonNull(machine, getField(machine, call.arguments[0], field));
        return machine.forEachReferent(array, [&](const Referent& referent) {
            const Place place = checkedPlace(machine, referent, field.descriptor[1], call.arguments[1].value);
            return machine.primitive(atomic(machine, kind, referent, place, operands));
        });
    });
}

}  // namespace bytelift::lift
