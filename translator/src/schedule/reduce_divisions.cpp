//     for (...) f(x / d);   =>   m = (2^w - 1) / d;  for (...) f(high(x * m), plus 1 if the rest is d or more);
//
// Barrett's method: with m = (2^w - 1) / d, the high half of x * m is x / d or one less, for all x up to 2^(w - 1).

#include "analysis/variance.hpp"
#include "ir/copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Value;

class DivisionReducer : public ir::Copier {
public:
    explicit DivisionReducer(Draft& draft)
        : Copier(draft.kernel, draft.fastMath), draft_(draft), variance_(draft.kernel, draft.memories, kInTile) {}

private:
    [[nodiscard]] bool isCandidate(const Node& node) const {
        const bool divides = ir::isInteger(node.type) ? node.op == Op::Divide || node.op == Op::Remainder
                                                      : node.op == Op::Divide && draft_.fastMath;
        return divides && !old().constantOf(node.args[1]);
    }

    Value builtin(Builtin function, Value left, Value right) {
        return build().pure({Op::Builtin, build()[left].type, {left, right}, static_cast<int>(function)});
    }

    /// Harmless for a zero divisor, since it is worked out ahead of the check.
    Value reciprocalOf(Value divisor) {
        const ir::Type type = build()[divisor].type;
        const Value one = build().convert(build().integer(1), type);
        if (ir::isFloating(type)) return build().binary(Op::Divide, one, divisor);
        const Value magnitude = build().unary(Op::Abs, divisor);
        const Value size = build().select(build().equals(divisor, 0), one, magnitude);
        return builtin(Builtin::DivideUnsigned, build().constant(type, -1), size);
    }

    Value divide(Op op, Value dividend, Value divisor) {
        const ir::Type type = build()[dividend].type;
        if (ir::isFloating(type)) return build().binary(Op::Multiply, dividend, reciprocalOf(divisor));
        const Value zero = build().constant(type, 0);
        const Value whole = build().unary(Op::Abs, dividend);
        const Value size = build().unary(Op::Abs, divisor);
        const Value guess = builtin(Builtin::UnsignedMultiplyHigh, whole, reciprocalOf(divisor));
        const Value rest = build().binary(Op::Subtract, whole, build().binary(Op::Multiply, guess, size));
        const Value excess = build().binary(Op::Subtract, rest, size);
        const Value isRight = build().binary(Op::Less, excess, zero);
        const Value result =
            op == Op::Remainder
                ? build().select(isRight, rest, excess)
                : build().select(isRight, guess, build().binary(Op::Add, guess, build().constant(type, 1)));
        const Value sign = op == Op::Remainder ? dividend : build().binary(Op::Xor, dividend, divisor);
        const Value negated = build().unary(Op::Negate, result);
        return build().select(build().binary(Op::Less, sign, zero), negated, result);
    }

    /// Works out the reciprocals of the divisors that come from outside.
    void prepareFor(Value loop) {
        std::set<Value> inside;
        ir::forEachNode(old(), {loop}, [&](Value value) {
            const Node& node = old()[value];
            inside.insert(value);
            inside.insert(node.carried.begin(), node.carried.end());
            inside.insert(node.results.begin(), node.results.end());
            if (!isCandidate(node) || inside.contains(node.args[1]) || !inside.contains(node.args[0])) return;
            reciprocalOf(lookUp(node.args[1]));
            prepared_.insert(value);
        });
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (node.op == Op::Loop) prepareFor(value);
        if (!isCandidate(node)) return copyNode(value);
        const auto hasLanes = [&](Value arg) { return variance_.differs(arg, kAlongX); };
        const bool isSharedByLanes = draft_.schedule.lanes > 1 && hasLanes(node.args[0]) && !hasLanes(node.args[1]);
        if (!isSharedByLanes && !prepared_.contains(value)) return copyNode(value);
        draft_.remark(node, Remark::Kind::DivisionReduced);
        define(value, divide(node.op, lookUp(node.args[0]), lookUp(node.args[1])));
        return true;
    }

    Draft& draft_;
    const analysis::Variance variance_;
    std::set<Value> prepared_;
};

}  // namespace

void reduceDivisions(Draft& draft) {
    draft.kernel = DivisionReducer(draft).run();
}

}  // namespace bytelift::schedule
