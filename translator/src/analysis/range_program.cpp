#include "analysis/range_program.hpp"

namespace bytelift::analysis {

using ir::Op;

RangeId RangeProgram::apply(RangeOp op, RangeId left, RangeId right) {
    const auto isKnown = [&](RangeId range, bool empty) {
        return steps_[range].op == RangeOp::Constant && steps_[range].bounds.empty() == empty;
    };
    if (op == RangeOp::Hull && (left == right || isKnown(right, true))) return left;
    if (op == RangeOp::Hull && isKnown(left, true)) return right;
    if (op == RangeOp::When && isKnown(right, false)) return left;
    return add({.op = op, .left = left, .right = right});
}

RangeId RangeProgram::satisfying(RangeId left, Op comparison, RangeId right, bool isMirrored) {
    if (comparison == Op::Equal) return intersect(left, right);
    if (comparison == Op::NotEqual) return apply(RangeOp::Except, left, right);
    const RangeId limit = comparison == Op::Less ? plus(right, isMirrored ? 1 : -1) : right;
    return apply(isMirrored ? RangeOp::AtLeast : RangeOp::AtMost, left, limit);
}

RangeId RangeProgram::unwrapped(const ir::Node& node, const RangeOf& rangeOf) {
    const RangeId left = rangeOf(node.args[0]);
    return apply(node.op == Op::Add        ? RangeOp::Add
                 : node.op == Op::Subtract ? RangeOp::Subtract
                                           : RangeOp::Multiply,
                 left, rangeOf(node.args[1]));
}

RangeId RangeProgram::evaluate(const Affine& form, const RangeOf& rangeOf) {
    RangeId sum = -1;
    for (const auto& [product, coefficient] : form.terms) {
        RangeId term = coefficient == 1 && !product.empty() ? -1 : constant(coefficient);
        for (const ir::Value atom : product)
            term = term < 0 ? rangeOf(atom) : apply(RangeOp::Multiply, term, rangeOf(atom));
        sum = sum < 0 ? term : apply(RangeOp::Add, sum, term);
    }
    return sum < 0 ? constant(0) : sum;
}

RangeId RangeProgram::shift(const ir::Function& function, const ir::Node& node, const RangeOf& rangeOf) {
    const int width = node.type == ir::Type::Int ? 32 : 64;
    const RangeId operand = rangeOf(node.args[0]);
    const RangeId distance = wrap(rangeOf(node.args[1]), {0, width - 1});
    const RangeId signedResult = apply(RangeOp::ShiftRight, operand, distance);
    if (node.op == Op::ShiftRight) return signedResult;
    if (node.op == Op::ShiftLeft) {
        // Shifting 2^62 down gives the powers of two in reverse.
        constexpr int kTop = 62;
        const RangeId power = apply(RangeOp::ShiftRight, constant(std::int64_t{1} << kTop),
                                    apply(RangeOp::Subtract, constant(kTop), distance));
        const RangeId tooFar =
            apply(RangeOp::When, all(node.type), apply(RangeOp::AtLeast, distance, constant(kTop + 1)));
        return apply(RangeOp::Hull, wrap(apply(RangeOp::Multiply, operand, power), ir::valuesOf(node.type)), tooFar);
    }
    const std::int64_t fixed = function.constantOf(node.args[1]).value_or(0) % width;
    const RangeId ofNegatives = fixed > 0 ? constant({0, ir::valuesOf(node.type).high >> (fixed - 1)}) : all(node.type);
    return apply(RangeOp::Hull, apply(RangeOp::AtLeast, signedResult, constant(0)),
                 apply(RangeOp::When, ofNegatives, apply(RangeOp::AtMost, operand, constant(-1))));
}

RangeId RangeProgram::overflows(const ir::Node& node, const RangeOf& rangeOf) {
    // A range of longs that may overflow is all longs, so the limit for those must be narrower.
    constexpr std::int64_t kSafeLong = std::int64_t{1} << 62;
    const RangeId exact = unwrapped(node, rangeOf);
    return apply(RangeOp::Outside, exact,
                 node.type == ir::Type::Int ? all(node.type) : constant({-kSafeLong, kSafeLong}));
}

RangeId RangeProgram::transfer(const ir::Function& function, ir::Value value, const RangeOf& rangeOf) {
    const ir::Node& node = function[value];
    const Interval values = ir::valuesOf(node.type);
    const auto binary = [&](RangeOp op) {
        const RangeId left = rangeOf(node.args[0]);
        return apply(op, left, rangeOf(node.args[1]));
    };
    const auto negated = [&] { return wrap(apply(RangeOp::Subtract, constant(0), rangeOf(node.args[0])), values); };
    switch (node.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply: return wrap(unwrapped(node, rangeOf), values);
    case Op::Divide: return wrap(binary(RangeOp::Divide), values);
    case Op::Remainder: return binary(RangeOp::Remainder);
    case Op::Negate: return negated();
    case Op::Abs: {
        const RangeId operand = rangeOf(node.args[0]);
        const RangeId flipped = apply(RangeOp::Subtract, constant(0), apply(RangeOp::AtMost, operand, constant(-1)));
        return apply(RangeOp::Hull, apply(RangeOp::AtLeast, operand, constant(0)), wrap(flipped, values));
    }
    case Op::And: return binary(RangeOp::And);
    case Op::Or:
    case Op::Xor: return binary(RangeOp::Or);
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned: return shift(function, node, rangeOf);
    case Op::Min: return binary(RangeOp::Min);
    case Op::Max: return binary(RangeOp::Max);
    case Op::Compare: return constant({-1, 1});
    case Op::Select: {
        const RangeId then = rangeOf(node.args[1]);
        return apply(RangeOp::Hull, then, rangeOf(node.args[2]));
    }
    case Op::Convert:
        return ir::isInteger(function[node.args[0]].type) ? wrap(rangeOf(node.args[0]), values) : all(node.type);
    case Op::Narrow: return wrap(rangeOf(node.args[0]), ir::valuesOf(node.as<Primitive>()));
    case Op::Builtin:
        if (node.as<ir::Builtin>() == ir::Builtin::BitCount || node.as<ir::Builtin>() == ir::Builtin::LeadingZeros) {
            return constant({0, function[node.args[0]].type == ir::Type::Int ? 32 : 64});
        }
        return all(node.type);
    default: return all(node.type);
    }
}

}  // namespace bytelift::analysis
