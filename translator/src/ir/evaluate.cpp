#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ir/fold.hpp"

namespace bytelift::ir {
namespace {

using Bits = std::optional<std::int64_t>;

template <typename Number>
Bits comparison(const Expression& expression, Number a, Number b) {
    switch (expression.op) {
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Less: return a < b;
    case Op::LessOrEqual: return a <= b;
    case Op::Compare: return a < b ? -1 : a > b ? 1 : a == b ? 0 : expression.immediate;
    default: return std::nullopt;
    }
}

template <typename Integer, typename Number>
Integer saturate(Number value) {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(value)) return 0;
    if (value >= static_cast<Number>(Limits::max())) return Limits::max();
    if (value <= static_cast<Number>(Limits::min())) return Limits::min();
    return static_cast<Integer>(value);
}

template <typename Number>
Bits conversion(Type to, Number value) {
    if (to == Type::Float) return bitsOf(static_cast<float>(value));
    if (to == Type::Double) return bitsOf(static_cast<double>(value));
    if constexpr (std::is_floating_point_v<Number>) {
        return to == Type::Int ? saturate<std::int32_t>(value) : saturate<std::int64_t>(value);
    } else {
        return value;
    }
}

std::int64_t narrowed(Primitive to, std::int64_t value) {
    const Interval values = valuesOf(to);
    return ((value - values.low) & (values.high - values.low)) + values.low;
}

template <typename Signed>
Bits integerOperation(const Expression& expression, Signed a, Signed b) {
    using Unsigned = std::make_unsigned_t<Signed>;
    const auto x = static_cast<Unsigned>(a);
    const auto y = static_cast<Unsigned>(b);
    const Unsigned distance = y % std::numeric_limits<Unsigned>::digits;
    switch (expression.op) {
    case Op::Add: return static_cast<Signed>(x + y);
    case Op::Subtract: return static_cast<Signed>(x - y);
    case Op::Multiply: return static_cast<Signed>(x * y);
    case Op::Divide: return b == 0 ? Bits{} : b == -1 ? static_cast<Signed>(-x) : a / b;
    case Op::Remainder: return b == 0 ? Bits{} : b == -1 ? 0 : a % b;
    case Op::Negate: return static_cast<Signed>(-x);
    case Op::Abs: return a < 0 ? static_cast<Signed>(-x) : a;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return a == 0;
    case Op::ShiftLeft: return static_cast<Signed>(x << distance);
    case Op::ShiftRight: return a >> distance;
    case Op::ShiftRightUnsigned: return static_cast<Signed>(x >> distance);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Convert: return conversion(expression.type, a);
    case Op::Narrow: return narrowed(static_cast<Primitive>(expression.immediate), a);
    case Op::Builtin:
        if (static_cast<Builtin>(expression.immediate) == Builtin::BitCount) return std::popcount(x);
        if (static_cast<Builtin>(expression.immediate) == Builtin::LeadingZeros) return std::countl_zero(x);
        return std::nullopt;
    default: return comparison(expression, a, b);
    }
}

template <typename Real>
Bits floatingOperation(const Expression& expression, Real a, Real b) {
    switch (expression.op) {
    case Op::Add: return bitsOf(a + b);
    case Op::Subtract: return bitsOf(a - b);
    case Op::Multiply: return bitsOf(a * b);
    case Op::Divide: return bitsOf(a / b);
    case Op::Remainder: return bitsOf(std::fmod(a, b));
    case Op::Negate: return bitsOf(-a);
    case Op::Abs: return bitsOf(std::fabs(a));
    case Op::Convert: return conversion(expression.type, a);
    case Op::Builtin:
        return static_cast<Builtin>(expression.immediate) == Builtin::Sqrt ? bitsOf(std::sqrt(a)) : Bits{};
    default: return comparison(expression, a, b);
    }
}

}  // namespace

std::optional<std::int64_t> evaluate(const Function& function, const Expression& expression) {
    const auto isConstant = [&](Value arg) { return function[arg].op == Op::Constant; };
    if (expression.args.empty() || !std::ranges::all_of(expression.args, isConstant)) return std::nullopt;
    const std::int64_t a = function[expression.args.front()].immediate;
    const std::int64_t b = function[expression.args.back()].immediate;
    if (expression.op == Op::Bitcast) return a;
    switch (function[expression.args.front()].type) {
    case Type::Float: return floatingOperation(expression, asFloat(a), asFloat(b));
    case Type::Double: return floatingOperation(expression, asDouble(a), asDouble(b));
    case Type::Long: return integerOperation(expression, a, b);
    default: return integerOperation(expression, static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
    }
}

}  // namespace bytelift::ir
