#include "ir/ir.hpp"

#include <array>
#include <limits>

#include "support/errors.hpp"
#include "support/limits.hpp"

namespace bytelift::ir {
namespace {

template <typename Integer>
constexpr Interval kValuesOf{std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()};

}  // namespace

Primitive primitiveOf(Type type) {
    switch (type) {
    case Type::Long: return Primitive::Long;
    case Type::Float: return Primitive::Float;
    case Type::Double: return Primitive::Double;
    default: return Primitive::Int;
    }
}

Type computationalType(Primitive type) {
    switch (type) {
    case Primitive::Long: return Type::Long;
    case Primitive::Float: return Type::Float;
    case Primitive::Double: return Type::Double;
    default: return Type::Int;
    }
}

Interval valuesOf(Primitive type) {
    switch (type) {
    case Primitive::Boolean: return {0, 1};
    case Primitive::Byte: return {-128, 127};
    case Primitive::Char: return kValuesOf<std::uint16_t>;
    case Primitive::Short: return kValuesOf<std::int16_t>;
    case Primitive::Int: return kValuesOf<std::int32_t>;
    default: return kValuesOf<std::int64_t>;
    }
}

Interval valuesOf(Type type) {
    return valuesOf(type == Type::Int ? Primitive::Int : Primitive::Long);
}

std::string_view nameOf(Type type) {
    static constexpr std::array kNames{"void", "bool", "int", "long", "float", "double"};
    return kNames.at(static_cast<std::size_t>(type));
}

std::string_view nameOf(Builtin builtin) {
    static constexpr std::array kNames{"sqrt",
                                       "floor",
                                       "ceil",
                                       "rint",
                                       "fma",
                                       "copySign",
                                       "IEEEremainder",
                                       "sin",
                                       "cos",
                                       "tan",
                                       "asin",
                                       "acos",
                                       "atan",
                                       "atan2",
                                       "sinh",
                                       "cosh",
                                       "tanh",
                                       "exp",
                                       "expm1",
                                       "log",
                                       "log10",
                                       "log1p",
                                       "pow",
                                       "hypot",
                                       "cbrt",
                                       "multiplyHigh",
                                       "unsignedMultiplyHigh",
                                       "bitCount",
                                       "numberOfLeadingZeros",
                                       "divideUnsigned",
                                       "remainderUnsigned"};
    static_assert(kNames.size() == static_cast<std::size_t>(Builtin::RemainderUnsigned) + 1);
    return kNames.at(static_cast<std::size_t>(builtin));
}

std::string_view nameOf(AtomicKind kind) {
    static constexpr std::array kNames{"get", "exchange", "compareAndExchange", "add", "min", "max", "and",
                                       "or",  "xor"};
    return kNames.at(static_cast<std::size_t>(kind));
}

Value Function::add(Node node) {
    if (size() >= limits::kIrNodes) overLimit("the kernel is too large once its calls are expanded", kSizeAdvice);
    nodes_.push_back(std::move(node));
    return {size() - 1};
}

std::optional<std::int64_t> Function::constantOf(Value value) const {
    const Node& node = (*this)[value];
    if (node.op != Op::Constant) return std::nullopt;
    return node.immediate;
}

bool Function::isSpeculable(Value value) const {
    const Node& node = (*this)[value];
    const bool divides = has(node.op, kDivision) || (node.op == Op::Builtin && isUnsignedDivision(node.as<Builtin>()));
    if (divides && isInteger(node.type)) return constantOf(node.args[1]).value_or(0) != 0;
    return isPure(node.op) && node.op != Op::Call;  // A call may not terminate on arguments that Java avoids.
}

bool Function::isCheap(Value value) const {
    const Node& node = (*this)[value];
    const bool divides = has(node.op, kDivision);
    return isSpeculable(value) && node.op != Op::Builtin && node.op != Op::InverseSqrt &&
           !(divides && isFloating(node.type));
}

Jumps::Jumps(const Function& function) : breaks_(function), continues_(function) {
    forEachNode(function, function.body, [&](Value value) {
        const Node& node = function[value];
        if (isJump(node.op)) (node.op == Op::Break ? breaks_ : continues_)[node.owner].push_back(value);
    });
}

}  // namespace bytelift::ir
