#include "lower/magnitudes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bytelift::lower {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;

constexpr int kFractionBits = 23;
constexpr int kBeyondFloats = 128;
/// Beside a term this large, a denormal one is lost in the rounding.
constexpr int kHidesDenormals = -100;

std::optional<Magnitude> provided(bool holds, Magnitude result) {
    return holds ? std::optional(result) : std::nullopt;
}

std::optional<Magnitude> sumOf(Magnitude a, Magnitude b) {
    return provided(a.isSummable() && b.isSummable(), Magnitude::multipleOf(std::min(a.grain, b.grain)));
}

Magnitude productOf(Magnitude a, Magnitude b) {
    return Magnitude::atLeast(a.least + b.least).andAlso(Magnitude::multipleOf(a.grain + b.grain));
}

/// Either the other term is less than half the constant, or it is a multiple of half the constant's last place.
std::optional<Magnitude> sumWithConstant(const ir::Function& function, const Node& node) {
    for (const ir::Value arg : node.args) {
        const float term = ir::asFloat(function.constantOf(arg).value_or(0));
        if (std::isnormal(term) && std::ilogb(term) >= kHidesDenormals)
            return Magnitude::multipleOf(std::ilogb(term) - kFractionBits - 1);
    }
    return std::nullopt;
}

std::optional<Magnitude> builtinOf(Builtin builtin, std::span<const Magnitude> operands) {
    const Magnitude first = operands.front();
    const bool areNormal = std::ranges::all_of(operands, &Magnitude::isNormal);
    if (ir::isRounding(builtin)) return provided(areNormal, Magnitude::multipleOf(0));
    switch (builtin) {
    case Builtin::Sqrt: return provided(areNormal, Magnitude::atLeast(first.least / 2 - 1));
    case Builtin::CopySign: return provided(areNormal, first);
    case Builtin::IeeeRemainder: return sumOf(first, operands[1]);
    case Builtin::Fma:
        return areNormal ? sumOf(Magnitude::multipleOf(first.grain + operands[1].grain), operands[2]) : std::nullopt;
    // A transcendental function's own steps need some room. Its caller looks at the result.
    default: return provided(std::ranges::all_of(operands, [](Magnitude each) { return each.least >= -63; }), {});
    }
}

}  // namespace

Magnitude Magnitude::atLeast(int least) {
    const int limited = std::clamp(least, -2 * kBeyondFloats, kBeyondFloats);
    return {limited, limited - kFractionBits};
}

Magnitude Magnitude::multipleOf(int grain) {
    const int limited = std::clamp(grain, -2 * kBeyondFloats, kBeyondFloats);
    return {limited, limited};
}

Magnitude Magnitude::of(float constant) {
    if (constant == 0 || !std::isfinite(constant)) return multipleOf(kBeyondFloats);
    const int exponent = std::ilogb(constant);
    const auto significand = static_cast<unsigned>(std::scalbn(std::fabs(constant), kFractionBits - exponent));
    return {exponent, exponent - kFractionBits + std::countr_zero(significand), exponent + 1};
}

Magnitude Magnitude::orElse(Magnitude other) const {
    return {std::min(least, other.least), std::min(grain, other.grain), std::max(most, other.most)};
}

Magnitude Magnitude::andAlso(Magnitude other) const {
    return {std::max(least, other.least), std::max(grain, other.grain), std::min(most, other.most)};
}

bool mindsFlushing(const ir::Function& function, const Node& node) {
    if (!ir::isPure(node.op) || node.args.empty()) return false;
    const Type from = function[node.args[0]].type;
    if (node.op == Op::Convert) return ir::isFloating(from) && ir::isFloating(node.type);
    return from == Type::Float &&
           (ir::has(node.op, ir::kArithmetic | ir::kExtreme | ir::kComparison) || node.op == Op::Abs ||
            node.op == Op::Compare || node.op == Op::InverseSqrt || node.op == Op::Builtin);
}

std::optional<Magnitude> magnitudeOf(const ir::Function& function, const Node& node,
                                     std::span<const Magnitude> operands) {
    const Magnitude first = operands.front();
    const Magnitude last = operands.back();
    const bool areNormal = first.isNormal() && last.isNormal();
    switch (node.op) {
    case Op::Add:
    case Op::Subtract: {
        const std::optional<Magnitude> sum = sumOf(first, last);
        const std::optional<Magnitude> hidden = sumWithConstant(function, node);
        return sum && hidden ? sum->andAlso(*hidden) : sum ? sum : hidden;
    }
    case Op::Remainder: return sumOf(first, last);
    case Op::Multiply: return provided(areNormal && productOf(first, last).isNormal(), productOf(first, last));
    case Op::Divide: {
        // A device may multiply by the inverse.
        const Magnitude quotient = Magnitude::atLeast(first.least - last.most);
        return provided(areNormal && quotient.isNormal() && -last.most >= Magnitude::kLeastNormal, quotient);
    }
    case Op::InverseSqrt: return provided(areNormal, Magnitude::atLeast(-kBeyondFloats / 2));
    case Op::Builtin: return builtinOf(node.as<Builtin>(), operands);
    case Op::Convert: return provided(areNormal || !mindsFlushing(function, node), first);
    case Op::Select:
    case Op::Pick: return operands[1].orElse(last);
    case Op::Extract:
    case Op::Opaque: return first;
    // Flushing affects even a comparison with a normal constant: a driver may join it and a select into a minimum,
    // which flushes.
    default: return mindsFlushing(function, node) ? provided(areNormal, first.orElse(last)) : Magnitude{};
    }
}

}  // namespace bytelift::lower
