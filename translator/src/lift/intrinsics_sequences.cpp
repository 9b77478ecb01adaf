// Strings, which the device sees as arrays, and the text that it leaves to the host.
#include <set>

#include "lift/advice.hpp"
#include "lift/arrays.hpp"
#include "lift/checks.hpp"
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
    if (isUnchecked(call.machine)) return;
    std::vector<Operand> arguments = call.arguments;
    arguments[0] = Machine::reference(receiver);
    require(call.machine,
            build.binary(Op::And, build.binary(Op::LessOrEqual, build.integer(0), index),
                         build.binary(Op::Less, index, length)),
            failingCall(call.machine, call.method, arguments));
}

Operand charactersOf(Machine& machine, const Referent& string) {
    if (string.kind != Kind::Fixed && string.kind != Kind::Heap) {
        unsupported("a string that is built in a kernel can only be thrown or printed", kTextAdvice);
    }
    return requireNonNull(machine, getField(machine, Machine::reference(string), {classfile::kString, "chars", "[C"}));
}

Value lengthOfString(Machine& machine, const Referent& string) {
    if (isSubstring(machine, string)) return machine.build().binary(Op::Subtract, string.part(2), string.part(1));
    if (string.kind == Kind::Text)
        return machine.build().integer(std::ssize(toUtf16(machine.numberings.strings[string.id])));
    return arrayLength(machine, charactersOf(machine, string));
}

Operand characterAt(Machine& machine, const Referent& string, Value index) {
    if (isSubstring(machine, string)) {
        const Value at = machine.build().binary(Op::Add, string.part(1), index);
        return machine.forEachReferent(string.parts[0],
                                       [&](const Referent& whole) { return characterAt(machine, whole, at); });
    }
    if (string.kind != Kind::Text) return loadElement(machine, charactersOf(machine, string), 'C', index);
    if (const auto known = machine.build().constantOf(index)) {
        const std::u16string units = toUtf16(machine.numberings.strings[string.id]);
        if (*known >= 0 && *known < std::ssize(units)) return machine.primitive(machine.build().integer(units[*known]));
    }
    return machine.primitive(loadInvariant(machine, machine.memories.ofLiteral(string.id), index));
}

Operand liftSubstring(const IntrinsicCall& call, const Referent& string) {
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    const Value length = lengthOfString(machine, string);
    const Value start = call.arguments[1].value;
    const Value end = call.arguments.size() > 2 ? call.arguments[2].value : length;
    std::vector<Operand> arguments = call.arguments;
    arguments[0] = Machine::reference(string);
    require(machine,
            build.both(build.both(build.binary(Op::LessOrEqual, build.integer(0), start),
                                  build.binary(Op::LessOrEqual, start, end)),
                       build.binary(Op::LessOrEqual, end, length)),
            failingCall(machine, call.method, arguments));
    return substringOf(machine, string, start, end);
}

}  // namespace

std::optional<Operand> liftString(const IntrinsicCall& call) {
    if (call.method.owner == classfile::kString && !call.isStatic() &&
        (call.is("substring", "(I)Ljava/lang/String;") || call.is("substring", "(II)Ljava/lang/String;") ||
         call.is("subSequence", "(II)Ljava/lang/CharSequence;"))) {
        return call.machine.forEachReferent(call.arguments[0],
                                            [&](const Referent& string) { return liftSubstring(call, string); });
    }
    // The bridge that Comparable's callers reach.
    if (call.is("compareTo", "(Ljava/lang/Object;)I")) return std::nullopt;
    const bool isEmptyTest = call.is("isEmpty", "()Z");
    if (call.isStatic() || !(call.is("length", "()I") || isEmptyTest || call.is("charAt", "(I)C"))) {
        unsupported(dotted(call.method.owner) + "." + call.method.name + "() has no translation", kTextAdvice);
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

std::optional<Operand> checkTextArgument(const IntrinsicCall& call) {
    static const std::set<std::string> kNames{
        "compareTo", "compareToIgnoreCase", "contains",  "contentEquals", "endsWith",
        "indexOf",   "lastIndexOf",         "startsWith"};
    const bool isBefore = call.is("codePointBefore", "(I)I");
    if (!call.isStatic() && (isBefore || call.is("codePointAt", "(I)I"))) {
        ir::Builder& build = call.machine.build();
        const Value index = build.binary(Op::Subtract, call.arguments[1].value, build.integer(isBefore ? 1 : 0));
        call.machine.forEachReferent(call.arguments[0], [&](const Referent& string) {
            requireIndex(call, string, index, lengthOfString(call.machine, string));
            return Operand{};
        });
    }
    if (call.arguments.size() == 2 && call.arguments[1].isReference() && kNames.contains(call.method.name)) {
        requireNonNull(call.machine, call.arguments[1],
                       failingCall(call.machine, call.method, {literal(call.machine, ""), Machine::reference({})}));
    }
    return std::nullopt;
}

std::optional<Operand> liftFormatting(const IntrinsicCall& call) {
    if (call.method.owner == classfile::kString && call.is("toString", "()Ljava/lang/String;"))
        return call.arguments.at(0);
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

}  // namespace bytelift::lift
