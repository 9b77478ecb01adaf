#include "lift/instructions.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/allocation.hpp"
#include "lift/arrays.hpp"
#include "lift/calls.hpp"
#include "lift/checks.hpp"
#include "lift/class_tests.hpp"
#include "lift/dynamic_calls.hpp"
#include "lift/exceptions.hpp"
#include "lift/fields.hpp"
#include "lift/identity.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/shared_state.hpp"
#include "lift/stack.hpp"

namespace bytelift::lift {
namespace {

using classfile::Instruction;
using classfile::Opcode;
using classfile::Relation;
using classfile::Tag;

Operand popTyped(Machine& machine, char letter) {
    return letter == 'A' ? popReference(machine) : machine.primitive(popValue(machine, typeOfLetter(letter)));
}

std::vector<Operand> popWords(Machine& machine, int words) {
    std::vector<Operand> taken;
    while (words > 0) {
        taken.insert(taken.begin(), popAny(machine));
        words -= taken.front().isWide() ? 2 : 1;
    }
    if (words < 0) illTyped();
    return taken;
}

void shuffle(Machine& machine, const Instruction& instruction) {
    const bool isSwap = instruction.opcode == Opcode::Swap;
    const std::vector<Operand> top = popWords(machine, isSwap ? 1 : instruction.number);
    if (instruction.opcode == Opcode::Pop) return;
    const std::vector<Operand> below = popWords(machine, isSwap ? 1 : instruction.index);
    std::vector<Operand>& stack = machine.frame().stack;
    stack.insert(stack.end(), top.begin(), top.end());
    stack.insert(stack.end(), below.begin(), below.end());
    if (!isSwap) stack.insert(stack.end(), top.begin(), top.end());
    if (std::ssize(stack) > machine.frame().flow->code.maxStack) illTyped();
}

void accessLocal(Machine& machine, const Instruction& instruction) {
    Frame& frame = machine.frame();
    Operand& local = frame.locals[instruction.index];
    if (instruction.opcode == Opcode::Store) {
        local = popTyped(machine, instruction.type);
        refuseStringBuilder(machine, local);
    } else if (local.isReference() != (instruction.type == 'A') || local.type != typeOfLetter(instruction.type)) {
        illTyped();
    } else if (instruction.opcode == Opcode::Load) {
        push(machine, local);
        return;
    } else {
        local.value = machine.build().binary(Op::Add, local.value, machine.build().integer(instruction.number));
    }
    // A variable's scope starts after the instruction that first assigns it.
    if (instruction.opcode == Opcode::Store)
        nameAfterLocal(machine, instruction.index, frame.flow->code.instructions[frame.instruction + 1].pc);
}

void pushConstant(Machine& machine, int index) {
    const classfile::ConstantPool& pool = machine.frame().pool();
    const auto number = [&](Type type) { push(machine, machine.build().constant(type, pool.number(index))); };
    switch (pool.tag(index)) {
    case Tag::Integer: return number(Type::Int);
    case Tag::Float: return number(Type::Float);
    case Tag::Long: return number(Type::Long);
    case Tag::Double: return number(Type::Double);
    case Tag::String: return push(machine, literal(machine, pool.string(index)));
    case Tag::Class: return push(machine, classObject(machine, pool.className(index)));
    default:
        unsupported("method handles and dynamic constants have no meaning on the device",
                    "Call the method directly, or pass the value in a field.");
    }
}

void arithmetic(Machine& machine, const Instruction& instruction) {
    static const std::map<Opcode, Op> kOps{{Opcode::Add, Op::Add},
                                           {Opcode::Subtract, Op::Subtract},
                                           {Opcode::Multiply, Op::Multiply},
                                           {Opcode::Divide, Op::Divide},
                                           {Opcode::Remainder, Op::Remainder},
                                           {Opcode::ShiftLeft, Op::ShiftLeft},
                                           {Opcode::ShiftRight, Op::ShiftRight},
                                           {Opcode::ShiftRightUnsigned, Op::ShiftRightUnsigned},
                                           {Opcode::And, Op::And},
                                           {Opcode::Or, Op::Or},
                                           {Opcode::Xor, Op::Xor},
                                           {Opcode::Compare, Op::Compare}};
    const Op op = kOps.at(instruction.opcode);
    const Type type = typeOfLetter(instruction.type);
    const Value right = popValue(machine, ir::infoOf(op).operands == ir::Operands::Shift ? Type::Int : type);
    const Value left = popValue(machine, type);
    if ((op == Op::Divide || op == Op::Remainder) && ir::isInteger(type)) requireNonZero(machine, right);
    push(machine, op == Op::Compare ? machine.build().pure({op, Type::Int, {left, right}, instruction.number})
                                    : machine.build().binary(op, left, right));
}

void convert(Machine& machine, const Instruction& instruction) {
    const Primitive to =
        classfile::primitiveOf(std::string(1, static_cast<char>(instruction.number))).value_or(Primitive::Int);
    const Value converted =
        machine.build().convert(popValue(machine, typeOfLetter(instruction.type)), ir::computationalType(to));
    push(machine, machine.build().narrow(converted, to));
}

void accessField(Machine& machine, const Instruction& instruction) {
    const MemberRef named = machine.frame().pool().member(instruction.index);
    if (instruction.opcode == Opcode::GetStatic) return push(machine, getStatic(machine, named));
    const Member& declared = machine.classes.resolveField(named);
    const MemberRef field = referenceTo(declared);
    if (instruction.opcode == Opcode::GetField) {
        const Operand holder = requireNonNull(machine, popReference(machine));
        Operand value = getField(machine, holder, field);
        noteFieldRead(machine, declared, &holder, value);
        return push(machine, std::move(value));
    }
    Operand value = pop(machine, field.descriptor);
    if (const auto type = classfile::primitiveOf(field.descriptor))
        value.value = machine.build().narrow(value.value, *type);
    refuseStringBuilder(machine, value);
    if (instruction.opcode == Opcode::PutStatic) return putStatic(machine, field, value);
    putField(machine, requireNonNull(machine, popReference(machine)), field, value);
}

void accessElement(Machine& machine, const Instruction& instruction) {
    const bool isStore = instruction.opcode == Opcode::StoreElement;
    const Operand value = isStore ? popTyped(machine, instruction.type) : Operand{};
    refuseStringBuilder(machine, value);
    const Value index = popValue(machine, Type::Int);
    const Operand array = requireNonNull(machine, popReference(machine));
    if (isStore) return storeElement(machine, array, instruction.type, index, value);
    push(machine, loadElement(machine, array, instruction.type, index));
}

void newArray(Machine& machine, const Instruction& instruction) {
    std::string className = std::string("[") + instruction.type;
    if (instruction.opcode != Opcode::NewPrimitiveArray)
        className = machine.frame().pool().className(instruction.index);
    if (instruction.opcode == Opcode::NewReferenceArray) className = "[" + classfile::descriptorOfClass(className);
    classfile::validateFieldDescriptor(className);
    std::vector<Value> lengths(instruction.opcode == Opcode::NewMultiArray ? instruction.number : 1);
    if (lengths.empty() || std::ssize(lengths) > classfile::arrayRank(className)) illTyped();
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) *length = popValue(machine, Type::Int);
    push(machine, allocateArray(machine, className, lengths));
}

void testType(Machine& machine, const Instruction& instruction) {
    const std::string className = machine.frame().pool().className(instruction.index);
    const Operand object = popReference(machine);
    if (instruction.opcode == Opcode::InstanceOf) return push(machine, isInstance(machine, object, className));
    push(machine, checkCast(machine, object, className));
    machine.frame().stack.back().producer = object.producer;
}

void recordProducers(Frame& frame) {
    const std::size_t size = frame.stack.size();
    frame.producers[frame.instruction] = {size > 0 ? frame.stack[size - 1].producer : -1,
                                          size > 1 ? frame.stack[size - 2].producer : -1};
}

}  // namespace

void requireNonZero(Machine& machine, Value divisor) {
    require(machine, machine.build().unary(Op::Not, machine.build().equals(divisor, 0)), [](std::vector<Value>&) {
        return exceptionRecipe("java/lang/ArithmeticException", {textRecipe("/ by zero")});
    });
}

void execute(Machine& machine) {
    ir::Builder& build = machine.build();
    const Instruction& instruction = machine.frame().current();
    if (instruction.opcode == Opcode::LoadElement || instruction.opcode == Opcode::GetField)
        recordProducers(machine.frame());
    switch (instruction.opcode) {
    case Opcode::Nop: return;
    case Opcode::PushNull: return push(machine, Machine::reference({}));
    case Opcode::PushNumber:
        return push(machine, build.convert(build.integer(instruction.number), typeOfLetter(instruction.type)));
    case Opcode::PushConstant: return pushConstant(machine, instruction.index);
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Increment: return accessLocal(machine, instruction);
    case Opcode::LoadElement:
    case Opcode::StoreElement: return accessElement(machine, instruction);
    case Opcode::Pop:
    case Opcode::Duplicate:
    case Opcode::Swap: return shuffle(machine, instruction);
    case Opcode::Negate:
        return push(machine, build.unary(Op::Negate, popValue(machine, typeOfLetter(instruction.type))));
    case Opcode::Convert: return convert(machine, instruction);
    case Opcode::Throw: throwObject(machine, requireNonNull(machine, popReference(machine)));
    case Opcode::GetStatic:
    case Opcode::PutStatic:
    case Opcode::GetField:
    case Opcode::PutField: return accessField(machine, instruction);
    case Opcode::InvokeVirtual:
    case Opcode::InvokeSpecial:
    case Opcode::InvokeStatic:
    case Opcode::InvokeInterface: return executeInvoke(machine);
    case Opcode::InvokeDynamic: return executeInvokeDynamic(machine);
    case Opcode::New:
        return push(machine, Machine::reference({.kind = Referent::Kind::Unbuilt, .id = machine.frame().instruction}));
    case Opcode::NewPrimitiveArray:
    case Opcode::NewReferenceArray:
    case Opcode::NewMultiArray: return newArray(machine, instruction);
    case Opcode::ArrayLength:
        return push(machine, arrayLength(machine, requireNonNull(machine, popReference(machine))));
    case Opcode::CheckCast:
    case Opcode::InstanceOf: return testType(machine, instruction);
    case Opcode::Monitor: return lock(machine, requireNonNull(machine, popReference(machine)));
    case Opcode::Subroutine:
        unsupported("jsr and ret belong to class files older than Java 7",
                    "Compile the class with a current compiler.");
    default: return arithmetic(machine, instruction);
    }
}

Value popBranchCondition(Machine& machine) {
    ir::Builder& build = machine.build();
    const Instruction& instruction = machine.frame().current();
    const bool withZero = instruction.opcode == Opcode::IfZero;
    if (instruction.type == 'A') {
        const Operand second = withZero ? Machine::reference({}) : popReference(machine);
        const Operand first = popReference(machine);
        noteCompared(machine, first);
        noteCompared(machine, second);
        const Value same = areSameObject(machine, first, second);
        return instruction.relation == Relation::Equal ? same : build.unary(Op::Not, same);
    }
    const Value b = withZero ? build.integer(0) : popValue(machine, Type::Int);
    const Value a = popValue(machine, Type::Int);
    switch (instruction.relation) {
    case Relation::Equal: return build.binary(Op::Equal, a, b);
    case Relation::NotEqual: return build.binary(Op::NotEqual, a, b);
    case Relation::Less: return build.binary(Op::Less, a, b);
    case Relation::LessOrEqual: return build.binary(Op::LessOrEqual, a, b);
    case Relation::Greater: return build.binary(Op::Less, b, a);
    default: return build.binary(Op::LessOrEqual, b, a);
    }
}

}  // namespace bytelift::lift
