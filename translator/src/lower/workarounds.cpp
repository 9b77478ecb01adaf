//     -x                 =>   opaque(-x)
//     (long) (x + y)     =>   (long) opaque(x + y)
//     a[x + 2000000000]  =>   a[opaque(x + 2000000000)]
//     i += 9, if tested  =>   i = (i + 9) ^ (id >> 31)
//     x * 0f             =>   x * as_float(0 | (id >> 31))
//     a / b, on floats   =>   (float) (4.0 * a / (4.0 * b))
//     while (c) f();     =>   for (long trips = 1; c && trips != 0; trips++) f();
#include <algorithm>
#include <set>

#include "analysis/barriers.hpp"
#include "analysis/counted_loop.hpp"
#include "ir/copier.hpp"
#include "lower/lower.hpp"

namespace bytelift::lower {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

/// No driver can tell that it is zero.
Value unknownZero(ir::Builder& build) {
    return build.binary(Op::ShiftRight, build.launchValue(Op::GlobalId, 2), build.integer(31));
}

class NegationHider : public ir::Copier {
public:
    using Copier::Copier;

private:
    bool rewrite(Value value) override {
        const Node& node = old()[value];
        const bool goesOn = copyNode(value);
        if (node.op == Op::Negate && ir::isInteger(node.type) && (node.proof != ir::kAlwaysProved || node.lanes > 1))
            define(value, build().opaque(lookUp(value), ir::Opacity::InMemory));
        return goesOn;
    }
};

class WideningHider : public ir::Copier {
public:
    using Copier::Copier;

private:
    static bool mayHaveWrapped(const Node& node) {
        return (!ir::isUnplaced(node.op) || node.op == Op::Parameter) && node.op != Op::Load &&
               node.proof != ir::kAlwaysProved;
    }

    /// An index is widened too. With a small constant, only one into the very longest arrays can have wrapped.
    [[nodiscard]] bool addsLargeConstant(const Node& node) const {
        constexpr std::int64_t kLarge = 1 << 24;
        const auto isLarge = [&](Value arg) { return std::abs(old().constantOf(arg).value_or(0)) >= kLarge; };
        return (node.op == Op::Add || node.op == Op::Subtract) && node.type == Type::Int && node.lanes == 1 &&
               mayHaveWrapped(node) && std::ranges::any_of(node.args, isLarge);
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (addsLargeConstant(node)) {
            copyNode(value);
            define(value, build().opaque(lookUp(value), ir::Opacity::InRegister));
            return true;
        }
        if (node.op != Op::Convert || node.type != Type::Long || node.lanes > 1) return copyNode(value);
        const Node& narrow = old()[node.args[0]];
        if (narrow.type != Type::Int || !mayHaveWrapped(narrow)) return copyNode(value);
        define(value, build().convert(build().opaque(lookUp(node.args[0]), ir::Opacity::InRegister), Type::Long));
        return true;
    }
};

/// The driver may find a zero where we see none, as in the first iteration of a loop that it unrolls.
class CounterHider : public ir::Copier {
public:
    CounterHider(const ir::Function& function, bool fastMath) : Copier(function, fastMath) {
        ir::forEachNode(function, function.body, [&](Value value) {
            const Node& node = function[value];
            if (ir::isComparison(node.op)) tested_.insert(node.args.begin(), node.args.end());
        });
    }

private:
    [[nodiscard]] bool isWrappingStep(Value value) const {
        const Node& node = old()[value];
        if ((node.op != Op::Add && node.op != Op::Subtract) || node.type != Type::Int || node.lanes > 1 ||
            node.proof == ir::kAlwaysProved || std::abs(old().constantOf(node.args[1]).value_or(0)) == 1)
            return false;
        return std::ranges::any_of(node.args, [&](Value arg) {
            const Node& counter = old()[arg];
            return counter.op == Op::Carried && (tested_.contains(arg) || tested_.contains(value)) &&
                   isNextOf(value, arg);
        });
    }

    /// Under a mask, the next value comes by way of a branch's result or a select.
    [[nodiscard]] bool isNextOf(Value value, Value carried) const {
        return ir::anyNode(old(), {old()[carried].owner}, [&](const Node& user) {
            return (ir::isJump(user.op) || user.op == Op::Select) && std::ranges::count(user.args, value) > 0;
        });
    }

    bool rewrite(Value value) override {
        const bool goesOn = copyNode(value);
        if (isWrappingStep(value)) define(value, build().binary(Op::Xor, lookUp(value), unknownZero(build())));
        return goesOn;
    }

    std::set<Value> tested_;
};

class ZeroHider : public ir::Copier {
public:
    using Copier::Copier;

private:
    static bool computes(const Node& node) {
        return ir::isFloating(node.type) &&
               (ir::has(node.op, ir::kPolynomial | ir::kDivision) || node.op == Op::Builtin);
    }

    Value hidden(Value value) {
        const Node& node = old()[value];
        const bool isOtherConstant =
            node.op == Op::Constant && ir::isFloating(node.type) &&
            (node.type == Type::Float ? ir::asFloat(node.immediate) : ir::asDouble(node.immediate)) != 0;
        if (isOtherConstant || node.op == Op::Input || computes(node)) return lookUp(value);
        const Type whole = node.type == Type::Float ? Type::Int : Type::Long;
        const Value zero = unknownZero(build());
        const Value bits = build().pure({Op::Bitcast, whole, {lookUp(value)}});
        return build().pure({Op::Bitcast, node.type, {build().binary(Op::Or, bits, build().convert(zero, whole))}});
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (!computes(node)) return copyNode(value);
        ir::Values args;
        for (const Value arg : node.args) args.push_back(hidden(arg));
        define(value, build().pureLike(node, args));
        return true;
    }
};

/// Rounding twice is harmless here. The exact scaling keeps a compiler from narrowing the operation again.
class DoubleDivider : public ir::Copier {
public:
    using Copier::Copier;

private:
    Value times(Value wide, double factor) {
        return build().binary(Op::Multiply, wide, build().constant(Type::Double, ir::bitsOf(factor)));
    }

    Value widened(Value value) { return times(build().convert(value, Type::Double), 4); }

    Value quotient(Value dividend, Value divisor) {
        const Value wide = widened(dividend);
        return build().convert(build().binary(Op::Divide, wide, widened(divisor)), Type::Float);
    }

    Value root(Value square) {
        const Value wide =
            build().pure({Op::Builtin, Type::Double, {widened(square)}, static_cast<int>(ir::Builtin::Sqrt)});
        return build().convert(times(wide, 0.5), Type::Float);
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (node.type != Type::Float) return copyNode(value);
        if (node.op == Op::Divide) {
            define(value, quotient(lookUp(node.args[0]), lookUp(node.args[1])));
        } else if (node.op == Op::Builtin && node.as<ir::Builtin>() == ir::Builtin::Sqrt) {
            define(value, root(lookUp(node.args[0])));
        } else if (node.op == Op::InverseSqrt) {
            define(value, quotient(build().constant(Type::Float, ir::bitsOf(1.0F)), root(lookUp(node.args[0]))));
        } else {
            return copyNode(value);
        }
        return true;
    }
};

class WayOutAdder : public ir::Copier {
public:
    WayOutAdder(const ir::Function& function, bool fastMath, opencl::BarrierStyle style)
        : Copier(function, fastMath), isPlain_(style == opencl::BarrierStyle::Plain) {}

private:
    void openLoop(Value value, Value loop) override {
        // If the driver finds that the loop is shorter than it was asked to unroll, the unrolled part is endless.
        if (old()[value].as<ir::LoopMark>() == ir::LoopMark::DriverUnrolls)
            build()[loop].immediate = static_cast<int>(ir::LoopMark::None);
        if (analysis::asCountedLoop(old(), value) || (!isPlain_ && analysis::holdsBarrier(old(), value))) return;
        const Value trips = build().addCarried(loop, Type::Long, build().constant(Type::Long, 0));
        build()[trips].name = "trips";
        const Value next = trips_[value] = build().binary(Op::Add, trips, build().constant(Type::Long, 1));
        buildIf(build().equals(next, 0), [&] {
            const Type result = old().resultType;
            build().append({.op = Op::Return,
                            .args = result == Type::Void ? ir::Values{} : ir::Values{build().constant(result, 0)}});
            return false;
        });
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        const bool goesOn = copyNode(value);
        if (node.op == Op::Continue && trips_.contains(node.owner))
            build()[lookUp(value)].args.push_back(trips_.at(node.owner));
        return goesOn;
    }

    const bool isPlain_;
    std::map<Value, Value> trips_;  ///< By loop.
};

}  // namespace

void hideNegation(ir::Function& function, bool fastMath) {
    function = NegationHider(function, fastMath).run();
}

void hideWidening(ir::Function& function, bool fastMath) {
    function = WideningHider(function, fastMath).run();
}

void hideCounters(ir::Function& function, bool fastMath) {
    function = CounterHider(function, fastMath).run();
}

void hideZeros(ir::Function& function, bool fastMath) {
    function = ZeroHider(function, fastMath).run();
}

void divideInDouble(ir::Function& function, bool fastMath) {
    function = DoubleDivider(function, fastMath).run();
}

void giveLoopsAWayOut(ir::Function& function, bool fastMath, opencl::BarrierStyle style) {
    function = WayOutAdder(function, fastMath, style).run();
}

}  // namespace bytelift::lower
