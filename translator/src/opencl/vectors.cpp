#include "opencl/vectors.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "opencl/expressions.hpp"

namespace bytelift::opencl {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

}  // namespace

std::string forLanes(int lanes, std::string_view pattern, std::string_view separator) {
    std::vector<std::string> parts;
    parts.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane)
        parts.push_back(fmt::format(fmt::runtime(pattern), fmt::format("s{:x}", lane), lane));
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string typeName(Type type, int lanes) {
    if (lanes == 1) return std::string(ir::nameOf(type));
    return fmt::format("{}{}", ir::nameOf(type == Type::Bool ? Type::Int : type), lanes);
}

std::string Vectors::widened(Value value) {
    if (isVector(value)) return expressions_.operand(value);
    const Type type = function_[value].type;
    return type == Type::Bool ? fmt::format("({})({} ? -1 : 0)", typeName(type), expressions_.operand(value))
                              : fmt::format("({})({})", typeName(type), expressions_.text(value));
}

std::string Vectors::call(const std::string& function, const std::vector<Value>& args) {
    std::vector<std::string> texts;
    texts.reserve(args.size());
    for (const Value arg : args) texts.push_back(widened(arg));
    return fmt::format("{}({})", function, fmt::join(texts, ", "));
}

std::string Vectors::infix(const Node& node, std::string_view symbol) {
    const std::string left = widened(node.args[0]);
    const std::string text = fmt::format("({} {} {})", left, symbol, widened(node.args[1]));
    return ir::isComparison(node.op) && isWide(function_[node.args[0]].type) ? convert(Type::Int, text) : text;
}

std::string Vectors::convert(Type to, const std::string& operand) const {
    return convertTo(typeName(to), operand);
}

std::string Vectors::convertTo(std::string_view type, std::string_view operand) const {
    return symbols_.target.avoidsVectorLibrary ? fmt::format("__builtin_convertvector({}, {})", operand, type)
                                               : fmt::format("convert_{}({})", type, operand);
}

std::string Vectors::narrowed(Primitive element, std::string_view operand) const {
    return convertTo(fmt::format("{}{}", storageType(element), lanes_), operand);
}

std::string Vectors::helper(std::string_view operation, Type type) {
    return symbols_.helpers.use(operation, type, lanes_);
}

/// "any" or "all". The built-in ones may branch on each lane, so these pack the lanes into bytes and compare them at
/// once.
std::string Vectors::acrossLanes(std::string_view name) {
    const std::string type = typeName(Type::Bool);
    const bool isAll = name == "all";
    const char* eight = lanes_ == 8 ? "a" : isAll ? "(a.lo & a.hi)" : "(a.lo | a.hi)";
    const std::string bytes = convertTo("char8", fmt::format("{} >> 31", eight));
    return symbols_.helpers.define(
        fmt::format("{}_{}", type, name),
        fmt::format("bool $N({} a) {{ return as_long({}) {}; }}", type, bytes, isAll ? "== -1" : "!= 0"));
}

/// For what has no vector form: calls the scalar helper on each lane.
std::string Vectors::laneByLane(std::string_view operation, const Node& node) {
    const Type type = function_[node.args[0]].type;
    const std::string scalar = symbols_.helpers.use(operation, type);
    const bool isBinary = node.args.size() == 2;
    const std::string extra = node.op == Op::Compare ? fmt::format(", {}", node.immediate) : "";
    const std::string text =
        fmt::format("{0} $N({1} a{2}) {{ return ({0})({3}); }}", typeName(node.type), typeName(type),
                    isBinary ? ", " + typeName(type) + " b" : "",
                    forLanes(lanes_, scalar + (isBinary ? "(a.{0}, b.{0}" : "(a.{0}") + extra + ")", ", "));
    return call(symbols_.helpers.define(
                    fmt::format("{}_{}{}", typeName(type), operation, node.immediate < 0 ? "_low" : ""), text),
                node.args);
}

/// Helpers are printed before functions, so it declares the one that it calls.
std::string Vectors::callOnEachLane(const Node& node) {
    const ir::Function& callee = module_.functions[node.immediate];
    const std::string& scalar = symbols_.functions[node.immediate];
    std::vector<std::string_view> types;
    std::vector<std::string> parameters;
    std::vector<std::string> lanes;
    for (const Value parameter : callee.parameters) {
        types.push_back(ir::nameOf(callee[parameter].type));
        parameters.push_back(fmt::format("{} a{}", typeName(callee[parameter].type), lanes.size()));
        lanes.push_back(fmt::format("a{}.{{0}}", lanes.size()));
    }
    const std::string text = fmt::format(
        "{0} {1}({2});\n__attribute__((noinline)) {3} $N({4}) {{ return ({3})({5}); }}", ir::nameOf(node.type), scalar,
        fmt::join(types, ", "), typeName(node.type), fmt::join(parameters, ", "),
        forLanes(lanes_, fmt::format("{}({})", scalar, fmt::join(lanes, ", ")), ", "));
    return call(symbols_.helpers.define(fmt::format("{}_{}", typeName(node.type), scalar), text), node.args);
}

/// For sin, cos and tan. If one lane is large, some drivers use a range reduction for all lanes that is wrong for small
/// ones, so large and small lanes are computed separately.
std::string Vectors::periodic(const Node& node) {
    constexpr std::string_view kText = R"({0} $N({0} a) {{
    {1} is_small = fabs(a) < 0x1p23f;
    {0} result = {2}(is_small ? a : ({0})0);
    if ({3}(is_small)) return result;
    return is_small ? result : {2}(a);
}})";
    const std::string_view name = builtinName(node.as<Builtin>());
    const std::string text = fmt::format(kText, typeName(node.type), typeName(Type::Bool), name, acrossLanes("all"));
    return call(symbols_.helpers.define(fmt::format("{}_{}", typeName(node.type), name), text), node.args);
}

std::string Vectors::pick(const Node& node) {
    if (!isVector(node.args[1])) return expressions_.operand(node.args[1]);
    const std::string text =
        fmt::format("{} $N({} where, {} a) {{ return {} : 0; }}", ir::nameOf(node.type), typeName(Type::Bool),
                    typeName(node.type), forLanes(lanes_, "where.{0} ? a.{0}", " : "));
    return call(symbols_.helpers.define(typeName(node.type) + "_pick", text), node.args);
}

std::string Vectors::arithmetic(const Node& node) {
    const bool divides = node.op == Op::Divide || node.op == Op::Remainder;
    if (ir::isInteger(node.type) && !divides) return call(helper(ir::nameOf(node.op), node.type), node.args);
    if (ir::isInteger(node.type) && function_.constantOf(node.args[1]).value_or(-1) == -1)
        return laneByLane(ir::nameOf(node.op), node);
    // On some drivers, remainders of doubles mix up their lanes, and can hang.
    if (node.op == Op::Remainder && node.type == Type::Double) return laneByLane("fmod", node);
    switch (node.op) {
    case Op::Add: return infix(node, "+");
    case Op::Subtract: return infix(node, "-");
    case Op::Multiply: return infix(node, "*");
    case Op::Divide: return infix(node, "/");
    case Op::Remainder: return ir::isInteger(node.type) ? infix(node, "%") : call("fmod", node.args);
    case Op::Abs: return call("fabs", node.args);
    default: return "(-" + widened(node.args[0]) + ")";
    }
}

std::string Vectors::conversion(const Node& node) {
    const Type from = function_[node.args[0]].type;
    if (node.op == Op::Bitcast) return call("as_" + typeName(node.type), node.args);
    if (node.op == Op::Narrow) {
        if (node.as<Primitive>() == Primitive::Boolean) return "(" + widened(node.args[0]) + " & 1)";
        return convert(Type::Int, narrowed(node.as<Primitive>(), widened(node.args[0])));
    }
    if (ir::isFloating(from) && ir::isInteger(node.type)) {
        const std::string text = fmt::format("{0} $N({1} a) {{ return convert_{0}_sat(a) & convert_{0}(a == a); }}",
                                             typeName(node.type), typeName(from));
        return call(symbols_.helpers.define(fmt::format("{}_to_{}", typeName(from), ir::nameOf(node.type)), text),
                    node.args);
    }
    return convert(node.type, widened(node.args[0]));
}

std::string Vectors::builtin(const Node& node) {
    const auto function = node.as<Builtin>();
    const std::string type = typeName(function_[node.args[0]].type);
    const auto onUnsigned = [&](std::string_view before, std::string_view between) {
        const std::string left = widened(node.args[0]);
        return fmt::format("as_{0}({1}(as_u{0}({2}){3}as_u{0}({4})))", type, before, left, between,
                           widened(node.args[1]));
    };
    switch (function) {
    case Builtin::UnsignedMultiplyHigh: return onUnsigned("mul_hi", ", ");
    case Builtin::DivideUnsigned: return onUnsigned("", " / ");
    case Builtin::RemainderUnsigned: return onUnsigned("", " % ");
    case Builtin::BitCount:
    case Builtin::LeadingZeros: return convert(Type::Int, call(std::string(builtinName(function)), node.args));
    default: break;
    }
    if (function == Builtin::IeeeRemainder && node.type == Type::Double) return laneByLane("IEEEremainder", node);
    const bool isSineOrCosine = function == Builtin::Sin || function == Builtin::Cos;
    if (node.type == Type::Float && (function == Builtin::Tan || (isSineOrCosine && !module_.interface.fastMath)))
        return periodic(node);
    if (module_.interface.fastMath) return call(fastName(function, node.type), node.args);
    if (isRounding(function) && symbols_.target.roundsNatively)
        return call(std::string(builtinName(function)), node.args);
    if (isRounding(function)) return call(helper(ir::nameOf(function), node.type), node.args);
    if (needsHelper(function)) return laneByLane(ir::nameOf(function), node);
    return call(std::string(builtinName(function)), node.args);
}

std::string Vectors::compute(const Node& node) {
    static const std::map<Op, std::string_view> kSymbols{{Op::And, "&"},         {Op::Or, "|"},        {Op::Xor, "^"},
                                                         {Op::Equal, "=="},      {Op::NotEqual, "!="}, {Op::Less, "<"},
                                                         {Op::LessOrEqual, "<="}};
    if (const auto symbol = kSymbols.find(node.op); symbol != kSymbols.end()) return infix(node, symbol->second);
    if (ir::has(node.op, ir::kArithmetic) || node.op == Op::Abs) return arithmetic(node);
    switch (node.op) {
    case Op::Lane: return fmt::format("(int{})({})", lanes_, forLanes(lanes_, "{1}", ", "));
    case Op::Not: return "(~" + widened(node.args[0]) + ")";
    case Op::Any: return call(acrossLanes("any"), node.args);
    case Op::Pick: return pick(node);
    case Op::Extract: return fmt::format("{}.s{:x}", expressions_.primary(node.args[0]), node.immediate);
    case Op::Pack: {
        std::vector<std::string> parts;
        for (const Value arg : node.args) parts.push_back(expressions_.text(arg));
        return fmt::format("({})({})", typeName(node.type), fmt::join(parts, ", "));
    }
    case Op::Opaque: return call(helper("hidden", node.type), node.args);
    case Op::InverseSqrt:
        return module_.interface.fastMath ? call("native_rsqrt", node.args) : "(1 / " + call("sqrt", node.args) + ")";
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned: {
        const std::string operand = widened(node.args[0]);
        const std::string type = (node.op == Op::ShiftRight ? "" : "u") + typeName(node.type);
        return fmt::format("as_{}(as_{}({}) {} {})", typeName(node.type), type, operand,
                           node.op == Op::ShiftLeft ? "<<" : ">>", convertTo(type, widened(node.args[1])));
    }
    case Op::Min:
    case Op::Max:
        return call(
            ir::isFloating(node.type) ? helper(ir::nameOf(node.op), node.type) : std::string(ir::nameOf(node.op)),
            node.args);
    case Op::Compare: return laneByLane("compare", node);
    case Op::Select: {
        std::string condition = isVector(node.args[0]) ? widened(node.args[0]) : expressions_.operand(node.args[0]);
        if (isVector(node.args[0]) && isWide(node.type)) condition = convert(Type::Long, condition);
        const std::string then = widened(node.args[1]);
        return fmt::format("({} ? {} : {})", condition, then, widened(node.args[2]));
    }
    case Op::Builtin: return builtin(node);
    case Op::Call: return callOnEachLane(node);
    case Op::Load: return load(node);
    default: return conversion(node);
    }
}

}  // namespace bytelift::opencl
