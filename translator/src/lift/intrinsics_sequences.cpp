// Strings and NIO buffers, which the device sees as arrays, and the text that it leaves to the host.
#include <set>

#include "lift/arrays.hpp"
#include "lift/fields.hpp"
#include "lift/intrinsics.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// The host repeats the call to get the JVM's own exception for a bad index.
void requireIndex(const IntrinsicCall& call, const Referent& receiver, Value index, Value length) {
    ir::Builder& build = call.machine.build();
    if (call.machine.options.unchecked) return;
    std::vector<Operand> arguments = call.arguments;
    arguments[0] = Machine::reference(receiver);
    call.machine.require(build.binary(Op::And, build.binary(Op::LessOrEqual, build.integer(0), index),
                                      build.binary(Op::Less, index, length)),
                         failingCall(call.machine, call.method, arguments));
}

Operand charactersOf(Machine& machine, const Referent& string) {
    if (string.kind != Kind::Fixed && string.kind != Kind::Heap) {
        unsupported("a string that is built in a kernel can only be thrown or printed",
                    "Work on a char[] or on a string from the host.");
    }
    return requireNonNull(machine, getField(machine, Machine::reference(string), {classfile::kString, "chars", "[C"}));
}

Value lengthOfString(Machine& machine, const Referent& string) {
    if (string.kind == Kind::Text)
        return machine.build().integer(std::ssize(toUtf16(machine.knowledge.strings[string.id])));
    return arrayLength(machine, charactersOf(machine, string));
}

Operand characterAt(Machine& machine, const Referent& string, Value index) {
    if (string.kind != Kind::Text) return loadElement(machine, charactersOf(machine, string), 'C', index);
    const auto [entry, isNew] = machine.literalMemories.try_emplace(string.id, machine.module.memories.size());
    if (isNew) {
        const std::u16string units = toUtf16(machine.knowledge.strings[string.id]);
        machine.module.memories.push_back({.kind = ir::Memory::Kind::Table,
                                           .buffer = {.element = Primitive::Char, .name = "text"},
                                           .table = {units.begin(), units.end()}});
    }
    return machine.primitive(lookUp(machine, entry->second, index));
}

PathId pathOfBuffer(const Referent& buffer) {
    if (buffer.kind != Kind::Fixed)
        unsupported("this buffer is chosen from an array or a chain of objects",
                    "Hold each buffer in a field of its own.");
    return buffer.id;
}

/// The type that a call such as getInt(index) or putFloat(index, value) of a ByteBuffer moves, if it is one.
std::optional<Primitive> wideTypeOf(const IntrinsicCall& call) {
    using enum Primitive;
    if (call.method.owner != "java/nio/ByteBuffer" || call.isStatic()) return std::nullopt;
    for (const auto& [name, type] : std::map<std::string, Primitive>{
             {"Char", Char}, {"Short", Short}, {"Int", Int}, {"Long", Long}, {"Float", Float}, {"Double", Double}}) {
        const std::string letter = classfile::descriptorOf(type);
        if (call.is("get" + name, "(I)" + letter) || call.is("put" + name, "(I" + letter + ")Ljava/nio/ByteBuffer;"))
            return type;
    }
    return std::nullopt;
}

/// Byte by byte, because the index need not be aligned and the order is the buffer's to choose.
Operand accessWide(const IntrinsicCall& call, const Referent& buffer, Primitive element) {
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    const int size = byteSize(element);
    const Type type = ir::computationalType(element);
    const Type whole = size == 8 ? Type::Long : Type::Int;
    const auto as = [&](Type to, Value value) {
        return type == whole ? value : build.pure({Op::Bitcast, to, {value}});
    };
    const Value index = call.arguments[1].value;
    const Value limit = machine.host.read(build, {Input::Kind::Length, pathOfBuffer(buffer)});
    requireIndex(call, buffer, index, build.binary(Op::Subtract, limit, build.integer(size - 1)));
    const int memory = machine.host.storage(Buffer::Kind::Direct, {buffer.id}, Primitive::Byte);
    const Value isLittleEndian =
        build.equals(getField(machine, Machine::reference(buffer), {call.method.owner, "bigEndian", "Z"}).value, 0);
    const bool isPut = call.arguments.size() > 2;
    Value bits = isPut ? as(whole, call.arguments[2].value) : build.constant(whole, 0);
    for (int at = 0; at < size; ++at) {
        const Value place = build.binary(Op::Add, index, build.integer(at));
        const Value shift = build.select(isLittleEndian, build.integer(8 * at), build.integer(8 * (size - 1 - at)));
        if (isPut) {
            const Value part = build.convert(build.binary(Op::ShiftRight, bits, shift), Type::Int);
            build.store(memory, place, build.narrow(part, Primitive::Byte));
        } else {
            const Value part = build.binary(Op::And, build.load(memory, Type::Int, place), build.integer(0xFF));
            bits = build.binary(Op::Or, bits, build.binary(Op::ShiftLeft, build.convert(part, whole), shift));
        }
    }
    return isPut ? Machine::reference(buffer) : machine.primitive(build.narrow(as(type, bits), element));
}

}  // namespace

std::optional<Operand> liftString(const IntrinsicCall& call) {
    const bool isEmptyTest = call.is("isEmpty", "()Z");
    if (call.isStatic() || !(call.is("length", "()I") || isEmptyTest || call.is("charAt", "(I)C"))) {
        unsupported(dotted(call.method.owner) + "." + call.method.name + "() has no translation",
                    "A kernel can read a string's characters, compare strings, and build messages with +.");
    }
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    return machine.forEachReferent(call.arguments[0], [&](const Referent& string) {
        const Value length = lengthOfString(machine, string);
        if (isEmptyTest)
            return machine.primitive(build.select(build.equals(length, 0), build.integer(1), build.integer(0)));
        if (call.arguments.size() == 1) return machine.primitive(length);
        requireIndex(call, string, call.arguments[1].value, length);
        return characterAt(machine, string, call.arguments[1].value);
    });
}

std::optional<Operand> liftFormatting(const IntrinsicCall& call) {
    static const std::set<std::string> kNames{"append",           "concat",      "format",        "formatted",
                                              "toBinaryString",   "toHexString", "toOctalString", "toString",
                                              "toUnsignedString", "valueOf"};
    const std::string resultClass = classfile::classOfDescriptor(call.signature.result);
    if (!kNames.contains(call.method.name) || (resultClass != classfile::kString && resultClass != kStringBuilder))
        return std::nullopt;
    if (resultClass == kStringBuilder && (call.isStatic() || call.arguments[0].sole(Kind::Deferred) == nullptr))
        return std::nullopt;
    return deferCall(call.machine, call.method, call.arguments);
}

std::optional<Operand> liftPrinting(const IntrinsicCall& call) {
    static const std::set<std::string> kNames{"flush", "format", "print", "printf", "println"};
    if (call.isStatic() || !kNames.contains(call.method.name)) return std::nullopt;
    print(call.machine, deferCall(call.machine, call.method, call.arguments));
    return call.signature.result == "V" ? Operand{} : call.arguments[0];
}

std::optional<Operand> liftDirectBuffer(const IntrinsicCall& call) {
    if (const std::optional<Primitive> wide = wideTypeOf(call)) {
        return call.machine.forEachReferent(call.arguments[0],
                                            [&](const Referent& buffer) { return accessWide(call, buffer, *wide); });
    }
    const std::string className = simpleName(call.method.owner);
    const std::string letter(1, className[0] == 'L' ? 'J' : className[0]);
    const Primitive element = classfile::primitiveOf(letter).value_or(Primitive::Byte);
    const bool isPut = call.is("put", "(I" + letter + ")L" + call.method.owner + ";");
    if (call.isStatic() ||
        !(isPut || call.is("get", "(I)" + letter) || call.is("limit", "()I") || call.is("capacity", "()I"))) {
        unsupported(className + "." + call.method.name + "() has no translation in this form",
                    "Use the forms of get and put that take an index, limit() and capacity().");
    }
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    return machine.forEachReferent(call.arguments[0], [&](const Referent& buffer) {
        const Value size = machine.host.read(
            build,
            {call.method.name == "capacity" ? Input::Kind::Capacity : Input::Kind::Length, pathOfBuffer(buffer)});
        if (call.arguments.size() == 1) return machine.primitive(size);
        const Value index = call.arguments[1].value;
        requireIndex(call, buffer, index, size);
        const int memory = machine.host.storage(Buffer::Kind::Direct, {buffer.id}, element);
        if (!isPut) return machine.primitive(build.load(memory, ir::computationalType(element), index));
        build.store(memory, index, build.narrow(call.arguments[2].value, element));
        return Machine::reference(buffer);
    });
}

}  // namespace bytelift::lift
