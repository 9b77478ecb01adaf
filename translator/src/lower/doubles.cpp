//     (int) Math.floor((double) x)   =>   (int) floor(x), on floats
//     a * b, on doubles              =>   SoftDoubles.multiply(a, b), on the longs that hold their bits
#include <algorithm>
#include <cmath>

#include "lower/library.hpp"
#include "lower/lower.hpp"

namespace bytelift::lower {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

class DoubleNarrower : public ir::Copier {
public:
    using Copier::Copier;

private:
    /// Whether it gives a float when it is given floats.
    static bool needsNoRounding(const Node& node) {
        if (node.op != Op::Builtin)
            return ir::has(node.op, ir::kExtreme) || node.op == Op::Negate || node.op == Op::Abs ||
                   node.op == Op::Remainder || node.op == Op::Select;
        return ir::isRounding(node.as<Builtin>()) || node.as<Builtin>() == Builtin::CopySign ||
               node.as<Builtin>() == Builtin::IeeeRemainder;
    }

    bool isWideFloat(Value value) {
        const Node& node = build()[value];
        if (node.op == Op::Convert) return build()[node.args[0]].type == Type::Float;
        const double real = ir::asDouble(node.immediate);
        const auto narrow = static_cast<float>(real);
        return node.op == Op::Constant && narrow == real && std::fpclassify(narrow) != FP_SUBNORMAL;
    }

    /// The operands with floats for their doubles. Empty unless floats hold them all, and not all are constants.
    Values narrowed(Values args) {
        const auto isDouble = [&](Value arg) { return build()[arg].type == Type::Double; };
        if (std::ranges::none_of(args, [&](Value arg) { return isDouble(arg) && !build().constantOf(arg); }) ||
            std::ranges::any_of(args, [&](Value arg) { return isDouble(arg) && !isWideFloat(arg); }))
            return {};
        for (Value& arg : args) arg = isDouble(arg) ? build().convert(arg, Type::Float) : arg;
        return args;
    }

    Value onFloats(const Node& node) {
        const Values args = lookUp(node.args);
        if (node.op == Op::Convert && node.type == Type::Float) {
            const Node& inner = build()[args[0]];
            if (inner.op != Op::Builtin || !ir::isApproximate(inner.as<Builtin>())) return {};
            const Values floats = narrowed(inner.args);
            return floats.empty() ? Value{} : build().pure({Op::Builtin, Type::Float, floats, inner.immediate});
        }
        const bool onlyReads = ir::isComparison(node.op) || node.op == Op::Compare || node.op == Op::Convert;
        const Values floats = onlyReads || needsNoRounding(node) ? narrowed(args) : Values{};
        if (floats.empty()) return {};
        const Value result = build().pure({node.op, onlyReads ? node.type : Type::Float, floats, node.immediate});
        return build().convert(result, node.type);
    }

    bool rewrite(Value value) override {
        const Value result = ir::isPure(old()[value].op) ? onFloats(old()[value]) : Value{};
        if (!result) return copyNode(value);
        define(value, result);
        return true;
    }
};

/// Copies a function whose doubles already have the type long, and asks the original which those are.
class DoubleSoftener : public ir::Copier {
public:
    DoubleSoftener(const ir::Function& original, const ir::Function& retyped, LibraryCalls& library)
        : Copier(retyped, false), original_(original), library_(library) {}

private:
    Value conversion(Type from, Type to, Value operand) {
        const auto call = [&](const char* method, Value arg) {
            return library_.call(build(), std::string("SoftDoubles.") + method, to == Type::Double ? Type::Long : to,
                                 {arg});
        };
        if (from == Type::Double)
            return call(to == Type::Float ? "toFloat" : to == Type::Int ? "toInt" : "toLong", operand);
        return from == Type::Float ? call("fromFloat", operand)
                                   : call("fromLong", build().convert(operand, Type::Long));
    }

    bool rewrite(Value value) override {
        const Node& node = original_[value];
        if (!ir::isPure(node.op) || node.args.empty()) return copyNode(value);
        const Type from = original_[node.args[0]].type;
        if (from != Type::Double && node.type != Type::Double) return copyNode(value);
        const bool computes = ir::has(node.op, ir::kArithmetic | ir::kExtreme | ir::kComparison) ||
                              node.op == Op::Abs || node.op == Op::Compare || node.op == Op::Builtin;
        if (node.op == Op::Bitcast) {
            define(value, lookUp(node.args[0]));
        } else if (node.op == Op::Convert) {
            define(value, conversion(from, node.type, lookUp(node.args[0])));
        } else if (computes) {
            define(value, library_.onDoubles(build(), node, lookUp(node.args)));
        } else {
            return copyNode(value);
        }
        return true;
    }

    const ir::Function& original_;
    LibraryCalls& library_;
};

ir::Function softened(const ir::Function& function, LibraryCalls& library) {
    const ir::Function original = expandAtomics(function, Type::Double);
    ir::Function retyped = original;
    const auto retype = [](Type& type) { type = type == Type::Double ? Type::Long : type; };
    retype(retyped.resultType);
    for (Value value{0}; value.id < retyped.size(); ++value.id) retype(retyped[value].type);
    return DoubleSoftener(original, retyped, library).run();
}

}  // namespace

void narrowDoubles(ir::Function& function, bool fastMath) {
    function = DoubleNarrower(function, fastMath).run();
}

void softenDoubles(ir::Module& module) {
    LibraryCalls::rewriteAll(module, softened);
    const auto retype = [](Primitive& type) { type = type == Primitive::Double ? Primitive::Long : type; };
    for (ir::Memory& memory : module.memories) retype(memory.buffer.element);
    for (Buffer& buffer : module.interface.buffers) retype(buffer.element);
    for (Input& input : module.interface.inputs) retype(input.type);
    module.interface.needs.doubles = false;
}

}  // namespace bytelift::lower
