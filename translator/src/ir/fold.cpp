#include "ir/fold.hpp"

#include <algorithm>
#include <cmath>

namespace bytelift::ir {
namespace {

/// Algebraic identities that hold for every operand, NaN and overflow included.
class Folder {
public:
    Folder(Builder& builder, const Expression& expression)
        : build_(builder), expression_(expression), left_(expression.args.front()), right_(expression.args.back()) {}

    Value fold() {
        if (isComparison(expression_.op)) return comparison();
        switch (expression_.op) {
        case Op::Select: return select(left_, expression_.args[1], right_);
        case Op::Not: return negation();

        case Op::Any:
        case Op::Pick:
        case Op::Extract: return build_[right_].lanes == 1 ? right_ : Value{};
        case Op::Convert: return conversion();
        case Op::Narrow: return narrowing();
        case Op::Bitcast:
        case Op::Negate: return build_[left_].op == expression_.op ? build_[left_].args[0] : Value{};
        case Op::Builtin: return isSquare() ? build_.binary(Op::Multiply, left_, left_) : Value{};
        default: break;
        }
        if (infoOf(expression_.op).operands != Operands::Binary && infoOf(expression_.op).operands != Operands::Shift)
            return {};
        if (expression_.type == Type::Bool) return logic();
        return isInteger(expression_.type) ? integerArithmetic() : floatingArithmetic();
    }

private:
    [[nodiscard]] bool isConstant(Value value) const { return build_[value].op == Op::Constant; }
    [[nodiscard]] Value number(std::int64_t value) const { return build_.constant(expression_.type, value); }

    [[nodiscard]] std::optional<double> realOf(Value value) const {
        if (!isConstant(value) || !isFloating(build_[value].type)) return std::nullopt;
        const std::int64_t bits = build_[value].immediate;
        return build_[value].type == Type::Float ? asFloat(bits) : asDouble(bits);
    }

    [[nodiscard]] bool isSquare() const {
        return static_cast<Builtin>(expression_.immediate) == Builtin::Pow && realOf(right_) == 2.0;
    }

    /// The condition `c` of the int `c ? 1 : 0`.
    [[nodiscard]] Value flagOf(Value value) const {
        const Node& node = build_[value];
        if (node.op != Op::Select || node.type != Type::Int) return {};
        const auto then = build_.constantOf(node.args[1]);
        const auto otherwise = build_.constantOf(node.args[2]);
        if (then == 0 && otherwise == 1) return build_.unary(Op::Not, node.args[0]);
        return then == 1 && otherwise == 0 ? node.args[0] : Value{};
    }

    Value logic() {
        if (left_ == right_) return left_;
        const bool absorbing = expression_.op == Op::Or;
        if (const auto truth = build_.truthOf(left_)) return *truth == absorbing ? build_.boolean(absorbing) : right_;
        if (const auto truth = build_.truthOf(right_)) return *truth == absorbing ? build_.boolean(absorbing) : left_;
        return {};
    }

    Value integerArithmetic() {
        const Op op = expression_.op;
        if (const auto right = build_.constantOf(right_)) return withConstant(*right);
        if (left_ == right_) {
            if (op == Op::Subtract || op == Op::Xor) return number(0);
            if (op == Op::And || op == Op::Or || op == Op::Min || op == Op::Max) return left_;
        }
        if (op == Op::And || op == Op::Or) {
            const Value first = flagOf(left_);
            const Value second = first ? flagOf(right_) : Value{};
            if (second) return build_.select(build_.binary(op, first, second), number(1), number(0));
        }
        if (op == Op::Subtract && build_[left_].op == Op::Add) {
            const std::vector<Value>& terms = build_[left_].args;
            if (terms[0] == right_ || terms[1] == right_) return terms[terms[0] == right_ ? 1 : 0];
        }
        if (op == Op::Subtract) return asRemainder();
        if (op != Op::Add) return {};
        const Value whole = recombined(left_, right_);
        return whole ? whole : recombined(right_, left_);
    }

    /// x % n, for x - x / n * n.
    Value asRemainder() {
        const Node& product = build_[right_];
        for (int nth = 0; nth < 2 && product.op == Op::Multiply; ++nth) {
            const Node& quotient = build_[product.args[nth]];
            if (quotient.op == Op::Divide && quotient.args == std::vector{left_, product.args[1 - nth]})
                return build_.binary(Op::Remainder, left_, quotient.args[1]);
        }
        return {};
    }

    /// x, for x / n * n and x % n.
    [[nodiscard]] Value recombined(Value product, Value rest) const {
        if (build_[product].op != Op::Multiply || build_[rest].op != Op::Remainder) return {};
        const std::vector<Value>& factors = build_[product].args;
        const std::vector<Value>& division = build_[rest].args;
        for (const int nth : {0, 1}) {
            const Node& quotient = build_[factors[nth]];
            if (quotient.op == Op::Divide && quotient.args == division && factors[1 - nth] == division[1])
                return division[0];
        }
        return {};
    }

    /// x * 3, for x * 12 / 4 where the product does not overflow.
    Value cancelled(std::int64_t divisor) {
        const Node& product = build_[left_];
        if (product.op != Op::Multiply || product.proof != kAlwaysProved || divisor <= 0) return {};
        const std::optional<std::int64_t> factor = build_.constantOf(product.args[1]);
        if (!factor || *factor % divisor != 0) return {};
        return build_.exact(Op::Multiply, product.args[0], number(*factor / divisor));
    }

    Value withConstant(std::int64_t constant) {
        const Op op = expression_.op;
        const Node& left = build_[left_];
        const bool isAssociative = has(op, kCommutative);
        if (isAssociative && left.op == op && isConstant(left.args[1])) {
            return build_.binary(op, left.args[0], build_.binary(op, left.args[1], right_));
        }
        switch (op) {
        case Op::Subtract: return build_.binary(Op::Add, left_, build_.unary(Op::Negate, right_));
        case Op::Multiply:
            return constant == 0    ? right_
                   : constant == 1  ? left_
                   : constant == -1 ? build_.unary(Op::Negate, left_)
                                    : Value{};
        case Op::Divide:
            return constant == 1 || constant == -1 ? build_.binary(Op::Multiply, left_, right_) : cancelled(constant);
        case Op::Remainder: return constant == 1 || constant == -1 ? number(0) : Value{};
        case Op::And: return constant == 0 ? right_ : constant == -1 ? left_ : Value{};
        case Op::Add:
        case Op::Or:
        case Op::Xor: return constant == 0 ? left_ : Value{};
        case Op::ShiftLeft:
        case Op::ShiftRight:
        case Op::ShiftRightUnsigned: {
            const std::int64_t distance = constant & (expression_.type == Type::Int ? 31 : 63);
            return distance == 0          ? left_
                   : distance == constant ? Value{}
                                          : build_.binary(op, left_, build_.integer(distance));
        }
        default: return {};
        }
    }

    Value floatingArithmetic() {
        const Node& divisor = build_[right_];
        if (expression_.op == Op::Divide && expression_.type == Type::Float && divisor.op == Op::Builtin &&
            divisor.as<Builtin>() == Builtin::Sqrt && (build_.fastMath() || realOf(left_) == 1.0))
            return build_.binary(Op::Multiply, left_, build_.unary(Op::InverseSqrt, divisor.args[0]));
        const std::optional<double> right = realOf(right_);
        if (!right || (expression_.op != Op::Multiply && expression_.op != Op::Divide)) return {};
        if (*right == 1) return left_;
        const Node& left = build_[left_];
        if (build_.fastMath() && expression_.op == Op::Multiply && left.op == Op::Multiply && realOf(left.args[1])) {
            const Value factor = build_.binary(Op::Multiply, left.args[1], right_);
            if (std::isnormal(static_cast<float>(realOf(factor).value_or(0))))
                return build_.binary(Op::Multiply, left.args[0], factor);
        }
        // The reciprocal of a moderate power of two is exact.
        int exponent = 0;
        const double fraction = std::fabs(std::frexp(*right, &exponent));
        if (expression_.op == Op::Divide && (fraction == 0.5 || (build_.fastMath() && std::isnormal(fraction))) &&
            std::abs(exponent) < 100) {
            const Value one = build_.convert(build_.integer(1), expression_.type);
            return build_.binary(Op::Multiply, left_, build_.binary(Op::Divide, one, right_));
        }
        return {};
    }

    Value comparison() {
        const Op op = expression_.op;
        const Node& left = build_[left_];
        if (!isInteger(left.type)) return {};
        if (left_ == right_) return build_.boolean(op == Op::Equal || op == Op::LessOrEqual);
        if (left.op == Op::Compare && build_.constantOf(right_) == 0)
            return sign(left.args[0], left.args[1], left.immediate);
        const Node& right = build_[right_];
        if (right.op == Op::Compare && build_.constantOf(left_) == 0)
            return sign(right.args[1], right.args[0], -right.immediate);
        if ((op == Op::Equal || op == Op::NotEqual) && isConstant(right_) && choosesConstants(left_, 4)) {
            const Value then = build_.binary(op, left.args[1], right_);
            return build_.select(left.args[0], then, build_.binary(op, left.args[2], right_));
        }
        return {};
    }

    /// Whether `value` is a short chain of selects, as booleans and reference tags are.
    [[nodiscard]] bool choosesConstants(Value value, int depth) const {
        const Node& node = build_[value];
        if (node.op != Op::Select || depth == 0 || !(isConstant(node.args[1]) || isConstant(node.args[2])))
            return false;
        const Value other = node.args[isConstant(node.args[1]) ? 2 : 1];
        return build_[other].op != Op::Select || choosesConstants(other, depth - 1);
    }

    /// The comparison of compare(a, b) with zero.
    Value sign(Value a, Value b, std::int64_t forNan) {
        const Op op = expression_.op;
        if (op == Op::Equal || op == Op::NotEqual || forNan > 0) return build_.binary(op, a, b);
        return build_.unary(Op::Not, build_.binary(op == Op::Less ? Op::LessOrEqual : Op::Less, b, a));
    }

    Value negation() {
        const Node& inner = build_[left_];
        if (inner.op == Op::Not) return inner.args[0];
        if (inner.op == Op::Equal || inner.op == Op::NotEqual) {
            return build_.binary(inner.op == Op::Equal ? Op::NotEqual : Op::Equal, inner.args[0], inner.args[1]);
        }
        if (isComparison(inner.op) && isInteger(build_[inner.args[0]].type)) {
            return build_.binary(inner.op == Op::Less ? Op::LessOrEqual : Op::Less, inner.args[1], inner.args[0]);
        }
        if ((inner.op == Op::And || inner.op == Op::Or) && isShortChain(left_, 6)) {
            const Value first = build_.unary(Op::Not, inner.args[0]);
            return build_.binary(inner.op == Op::And ? Op::Or : Op::And, first, build_.unary(Op::Not, inner.args[1]));
        }
        return {};
    }

    [[nodiscard]] bool isShortChain(Value condition, int depth) const {
        const Node& node = build_[condition];
        if (node.op != Op::And && node.op != Op::Or) return true;
        return depth > 0 && isShortChain(node.args[0], depth - 1) && isShortChain(node.args[1], depth - 1);
    }

    Value select(Value condition, Value then, Value otherwise) {
        if (const auto truth = build_.truthOf(condition)) return *truth ? then : otherwise;
        if (then == otherwise) return then;
        if (build_[condition].op == Op::Not) return build_.select(build_[condition].args[0], otherwise, then);
        if (expression_.type != Type::Bool) return {};
        if (const auto truth = build_.constantOf(then)) {
            return *truth != 0 ? build_.binary(Op::Or, condition, otherwise)
                               : build_.binary(Op::And, build_.unary(Op::Not, condition), otherwise);
        }
        if (const auto truth = build_.constantOf(otherwise)) {
            return *truth != 0 ? build_.binary(Op::Or, build_.unary(Op::Not, condition), then)
                               : build_.binary(Op::And, condition, then);
        }
        return {};
    }

    Value narrowing() {
        const Node& inner = build_[left_];
        const bool fits = (inner.op == Op::Narrow && inner.immediate == expression_.immediate) || flagOf(left_);
        return fits ? left_ : Value{};
    }

    Value conversion() {
        const Node& inner = build_[left_];
        if (inner.type == expression_.type) return left_;
        const bool undoesWidening = (expression_.type == Type::Int && inner.type == Type::Long) ||
                                    (expression_.type == Type::Float && inner.type == Type::Double);
        if (!undoesWidening) return {};
        if (inner.op == Op::Convert && build_[inner.args[0]].type == expression_.type) return inner.args[0];
        if (expression_.type != Type::Float || !roundsOnce(inner)) return {};
        if (!std::ranges::all_of(inner.args, [&](Value arg) { return holdsFloat(arg); })) return {};
        Expression narrow{inner.op, Type::Float, {}, inner.immediate};
        for (const Value arg : inner.args) narrow.args.push_back(build_.convert(arg, Type::Float));
        return build_.pure(std::move(narrow));
    }

    /// Whether doing `node` on floats gives the same float as doing it on doubles and rounding. Double has enough
    /// digits for that to hold for the basic operations (Figueroa, "When is double rounding innocuous?", 1995).
    [[nodiscard]] bool roundsOnce(const Node& node) const {
        if (node.op == Op::Builtin)
            return node.as<Builtin>() == Builtin::Sqrt || isRounding(node.as<Builtin>()) || build_.fastMath();
        return has(node.op, kArithmetic | kExtreme) || node.op == Op::Abs;
    }

    [[nodiscard]] bool holdsFloat(Value value) const {
        const Node& node = build_[value];
        if (const auto real = realOf(value)) return static_cast<float>(*real) == *real;
        return node.op == Op::Convert && build_[node.args[0]].type == Type::Float;
    }

    Builder& build_;
    const Expression& expression_;
    Value left_;
    Value right_;
};

}  // namespace

Value fold(Builder& builder, Expression& expression) {
    if (expression.args.empty() || expression.op == Op::Call || expression.op == Op::Pack) return {};
    if (const auto bits = evaluate(builder.function(), expression)) return builder.constant(expression.type, *bits);
    if (has(expression.op, kCommutative)) {
        if (builder.constantOf(expression.args[0])) std::swap(expression.args[0], expression.args[1]);
        Expression mirrored = expression;
        std::swap(mirrored.args[0], mirrored.args[1]);
        if (const Value same = builder.recall(mirrored)) return same;
    }
    return Folder(builder, expression).fold();
}

}  // namespace bytelift::ir
