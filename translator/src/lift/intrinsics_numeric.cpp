#include "lift/allocation.hpp"
#include "lift/fields.hpp"
#include "lift/instructions.hpp"
#include "lift/intrinsics.hpp"

namespace bytelift::lift {
namespace {

using ir::Builtin;

std::size_t arityOf(Builtin builtin) {
    switch (builtin) {
    case Builtin::Fma: return 3;
    case Builtin::CopySign:
    case Builtin::IeeeRemainder:
    case Builtin::Atan2:
    case Builtin::Pow:
    case Builtin::Hypot:
    case Builtin::MultiplyHigh:
    case Builtin::UnsignedMultiplyHigh:
    case Builtin::DivideUnsigned:
    case Builtin::RemainderUnsigned: return 2;
    default: return 1;
    }
}

std::optional<Builtin> builtinNamed(const std::string& name) {
    for (int index = 0; index <= static_cast<int>(Builtin::RemainderUnsigned); ++index) {
        if (ir::nameOf(static_cast<Builtin>(index)) == name) return static_cast<Builtin>(index);
    }
    return std::nullopt;
}

/// The operation for a method whose operands all have `type`.
std::optional<ir::Expression> operationOf(const IntrinsicCall& call, Type type, std::vector<Value> args) {
    const std::string& name = call.method.name;
    if (name == "abs" && args.size() == 1) return ir::Expression{Op::Abs, type, std::move(args)};
    if ((name == "min" || name == "max") && args.size() == 2)
        return ir::Expression{name == "min" ? Op::Min : Op::Max, type, std::move(args)};
    if (call.is("floatToRawIntBits", "(F)I")) return ir::Expression{Op::Bitcast, Type::Int, std::move(args)};
    if (call.is("intBitsToFloat", "(I)F")) return ir::Expression{Op::Bitcast, Type::Float, std::move(args)};
    if (call.is("doubleToRawLongBits", "(D)J")) return ir::Expression{Op::Bitcast, Type::Long, std::move(args)};
    if (call.is("longBitsToDouble", "(J)D")) return ir::Expression{Op::Bitcast, Type::Double, std::move(args)};

    const std::optional<Builtin> builtin = builtinNamed(name);
    if (!builtin || args.size() != arityOf(*builtin) || ir::isInteger(type) != ir::takesIntegers(*builtin))
        return std::nullopt;
    if (call.method.owner == "java/lang/StrictMath" && ir::isApproximate(*builtin)) {
        unsupported("StrictMath." + name + "() promises bits that the device's " + name + " does not give",
                    "Use Math." + name + "().");
    }
    if (call.method.owner == "java/lang/StrictMath" && *builtin == Builtin::CopySign) {  // It takes NaN as positive.
        ir::Builder& build = call.machine.build();
        args[1] = build.select(build.binary(Op::Equal, args[1], args[1]), args[1], build.constant(type, 0));
    }
    const bool counts = *builtin == Builtin::BitCount || *builtin == Builtin::LeadingZeros;
    return ir::Expression{Op::Builtin, counts ? Type::Int : type, std::move(args), static_cast<int>(*builtin)};
}

}  // namespace

std::optional<Operand> liftNumeric(const IntrinsicCall& call) {
    if (!call.isStatic() || call.arguments.empty()) return std::nullopt;
    const Type type = call.arguments[0].type;
    std::vector<Value> args;
    for (const Operand& argument : call.arguments) {
        if (argument.isReference() || argument.type != type) return std::nullopt;
        args.push_back(argument.value);
    }
    std::optional<ir::Expression> operation = operationOf(call, type, std::move(args));
    if (!operation) return std::nullopt;
    if (operation->op == Op::Builtin && ir::isUnsignedDivision(static_cast<Builtin>(operation->immediate)))
        requireNonZero(call.machine, operation->args[1]);
    return call.machine.primitive(call.machine.build().pure(std::move(*operation)));
}

std::optional<Operand> liftBoxing(const IntrinsicCall& call) {
    const Primitive boxed = classfile::boxedPrimitive(call.method.owner).value_or(Primitive::Int);
    const std::string descriptor = classfile::descriptorOf(boxed);
    if (call.isStatic()) {
        if (!call.is("valueOf", "(" + descriptor + ")L" + call.method.owner + ";")) return std::nullopt;
        return box(call.machine, boxed, call.arguments[0].value);
    }
    const auto result = classfile::primitiveOf(call.signature.result);
    if (!result || call.arguments.size() != 1 ||
        call.method.name != classfile::sourceName(call.signature.result) + "Value")
        return std::nullopt;
    ir::Builder& build = call.machine.build();
    const Value value = getField(call.machine, call.arguments[0], {call.method.owner, "value", descriptor}).value;
    return call.machine.primitive(
        *result == boxed ? value : build.narrow(build.convert(value, ir::computationalType(*result)), *result));
}

}  // namespace bytelift::lift
