#include "opencl/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "support/reversed.hpp"

namespace bytelift::opencl {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

// Bit operations and logic share one level, so they always get parentheses.
enum Precedence : std::uint8_t { kConditional, kLogic, kComparison, kAdditive, kMultiplicative, kUnary, kPrimary };

std::string realLiteral(double value, Type type, std::int64_t bits) {
    const bool isFloat = type == Type::Float;
    const bool isOrdinary = value == 0 || (isFloat ? std::isnormal(static_cast<float>(value)) : std::isnormal(value));
    if (!isOrdinary)
        return isFloat ? fmt::format("as_float({:#x}U)", static_cast<std::uint32_t>(bits))
                       : fmt::format("as_double({:#x}UL)", static_cast<std::uint64_t>(bits));
    std::string text = isFloat ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return isFloat ? text + "f" : text;
}

std::string literal(const Node& node) {
    if (node.type == Type::Bool) return node.immediate != 0 ? "true" : "false";
    if (ir::isFloating(node.type))
        return realLiteral(node.type == Type::Float ? ir::asFloat(node.immediate) : ir::asDouble(node.immediate),
                           node.type, node.immediate);
    const char* suffix = node.type == Type::Long ? "L" : "";
    if (node.immediate == ir::valuesOf(node.type).low) return fmt::format("({}{} - 1)", node.immediate + 1, suffix);
    return fmt::format("{}{}", node.immediate, suffix);
}

/// A lower bound on a float, as for a sum of squares and a constant. Negative if none is known.
float leastOf(const ir::Function& function, Value value, int depth) {
    const Node& node = function[value];
    if (node.op == Op::Constant) return ir::asFloat(node.immediate);
    if (node.op == Op::Abs || (node.op == Op::Multiply && node.args[0] == node.args[1])) return 0;
    if (depth == 0 || (node.op != Op::Add && node.op != Op::Max)) return -1;
    const float left = leastOf(function, node.args[0], depth - 1);
    const float right = leastOf(function, node.args[1], depth - 1);
    return node.op == Op::Max || (left >= 0 && right >= 0) ? std::max(left, right) : -1;
}

/// A comparison reads best with the more fixed operand on the right.
int fixedness(Op op) {
    return op == Op::Constant ? 2 : ir::isUnplaced(op) && !ir::has(op, ir::kQuery | ir::kBound) ? 1 : 0;
}

std::string_view spaceOf(const ir::Memory& memory) {
    return memory.kind == ir::Memory::Kind::Private                      ? "private"
           : memory.isLocal() || memory.kind == ir::Memory::Kind::Staged ? "local"
                                                                         : "global";
}

}  // namespace

std::string_view attributesOf(const ir::Function& function) {
    return function.staysOutOfLine ? "__attribute__((noinline)) " : "";
}

std::string_view storageType(Primitive element) {
    static constexpr std::array kTypes{"uchar", "char", "ushort", "short", "int", "long", "float", "double"};
    return kTypes.at(static_cast<std::size_t>(element));
}

Expressions::Expressions(const ir::Module& module, const ir::Function& function, Symbols& symbols)
    : module_(module), function_(function), symbols_(symbols), uses_(function), isInline_(function), names_(function) {
    countUses(function.body);
    chooseInline(function.body);
}

void Expressions::countUses(const ir::Body& body) {
    for (const Value value : Reversed(body)) {
        const Node& node = function_[value];
        for (const ir::Body& nested : node.bodies) countUses(nested);
        if (ir::isPure(node.op) && uses_[value] == 0) continue;
        // These spell their operands more than once.
        const int times = node.op == Op::CheckIndex || node.op == Op::Clear || node.op == Op::Print ? 2 : 1;
        for (const Value arg : node.args) uses_[arg] += times;
    }
}

/// Goes backwards, so that each value knows where its one user will be printed.
void Expressions::chooseInline(const ir::Body& body) {
    constexpr int kDeepestExpression = 8;
    struct Use {
        int effectsAfter = 0;
        int depth = 0;
        bool isAssignment = false;
    };
    std::map<Value, Use> pending;
    int effects = 0;
    for (const Value value : Reversed(body)) {
        const Node& node = function_[value];
        for (const ir::Body& nested : node.bodies) chooseInline(nested);
        isInline_[value] = ir::isPure(node.op) && uses_[value] == 0;
        if (isInline_[value]) continue;
        if (ir::has(node.op, ir::kWrites | ir::kSynchronizes) || ir::isRegion(node.op)) ++effects;
        Use mine{effects, 0, ir::isJump(node.op) || node.op == Op::Loop};
        if (const auto use = pending.find(value); use != pending.end() && uses_[value] == 1) {
            const bool mayMove = ir::isPure(node.op) || (node.op == Op::Load && use->second.effectsAfter == effects);
            // OpenCL fuses only within one expression.
            const bool mayFuse = module_.interface.fastMath && node.op == Op::Multiply && ir::isFloating(node.type);
            isInline_[value] = mayMove && use->second.depth < kDeepestExpression &&
                               (node.name.empty() || use->second.isAssignment || mayFuse);
            if (isInline_[value]) mine = {use->second.effectsAfter, use->second.depth + 1, false};
        }
        for (const Value arg : node.args) pending[arg] = mine;
    }
}

bool Expressions::mentions(Value value, Value variable) const {
    if (value == variable || (!names_[value].empty() && names_[value] == names_[variable])) return true;
    return isInline_[value] &&
           std::ranges::any_of(function_[value].args, [&](Value arg) { return mentions(arg, variable); });
}

const std::string& Expressions::variable(Value value) {
    std::string& name = names_[value];
    if (name.empty() && function_[value].name.empty() && ir::has(function_[value].op, ir::kQuery))
        name = fmt::format("{}{}", ir::nameOf(function_[value].op), function_[value].immediate);
    if (name.empty())
        name = symbols_.names.fresh(function_[value].name.empty() ? fmt::format("t{}", ++temporaries_)
                                                                  : function_[value].name);
    return name;
}

std::string Expressions::text(Value value) {
    return spell(value).text;
}
std::string Expressions::operand(Value value) {
    return above(kMultiplicative, value);
}
std::string Expressions::primary(Value value) {
    return above(kUnary, value);
}

std::string Expressions::definition(Value value) {
    return compute(value).text;
}

std::string Expressions::above(int precedence, Value value) {
    Spelling spelling = spell(value);
    return spelling.precedence > precedence ? std::move(spelling.text) : "(" + spelling.text + ")";
}

std::string Expressions::negation(Value condition) {
    const Node& node = function_[condition];
    if (!isInline_[condition]) return "!" + operand(condition);
    if (node.op == Op::Not) return text(node.args[0]);
    if (node.op == Op::Equal || node.op == Op::NotEqual)
        return comparison(node.op == Op::Equal ? Op::NotEqual : Op::Equal, node.args[0], node.args[1]).text;
    if (ir::isComparison(node.op) && ir::isInteger(function_[node.args[0]].type)) {
        return comparison(node.op == Op::Less ? Op::LessOrEqual : Op::Less, node.args[1], node.args[0]).text;
    }
    return "!" + operand(condition);
}

std::string Expressions::assignedTo(Value variable, Value value) {
    const int lanes = function_[variable].lanes;
    return lanes > 1 ? vectorsOf(lanes).widened(value) : text(value);
}

std::string Expressions::typeName(Value value) const {
    return opencl::typeName(function_[value].type, function_[value].lanes);
}

std::string Expressions::store(const Node& node) {
    if (node.lanes > 1) return vectorsOf(node.lanes).store(node);
    const std::string condition = node.args.size() > 2 ? fmt::format("if ({}) ", text(node.args[2])) : "";
    const std::string index = text(node.args[0]);
    // Any item's value will do there, but plain stores of different values would be a race.
    if (module_.memories[node.memory].buffer.kind == Buffer::Kind::HandOverRecord)
        return fmt::format("{}atomic_xchg(&{}[{}], {});", condition, symbols_.memories[node.memory], index,
                           text(node.args[1]));
    return fmt::format("{}{}[{}] = {};", condition, symbols_.memories[node.memory], index, text(node.args[1]));
}

std::string Expressions::bits(Value value) {
    const Type type = function_[value].type;
    return ir::isFloating(type) ? fmt::format("as_{}({})", type == Type::Float ? "int" : "long", text(value))
                                : text(value);
}

Expressions::Spelling Expressions::spell(Value value) {
    const Node& node = function_[value];
    if (node.op == Op::Constant) {
        std::string text = literal(node);
        const int precedence = text[0] == '-' ? kUnary : kPrimary;
        return {std::move(text), precedence};
    }
    if (node.op == Op::Input) return {symbols_.inputs[node.immediate], kPrimary};
    if (node.op == Op::PassId) return {"pass_id", kPrimary};
    if (node.op == Op::GlobalSize) return {fmt::format("global_size{}", node.immediate), kPrimary};
    return isInline_[value] ? compute(value) : Spelling{variable(value), kPrimary};
}

Expressions::Spelling Expressions::infix(const Node& node, std::string_view symbol, int precedence) {
    const bool isChain = function_[node.args[0]].op == node.op && ir::has(node.op, ir::kBitwise);
    const int needed = precedence != kLogic ? precedence : node.type == Type::Bool ? kLogic : kMultiplicative;
    const std::string left = above(precedence > kComparison || isChain ? precedence - 1 : needed, node.args[0]);
    return {fmt::format("{} {} {}", left, symbol, above(needed, node.args[1])), precedence};
}

Expressions::Spelling Expressions::call(const std::string& function, const std::vector<Value>& args) {
    std::vector<std::string> texts;
    texts.reserve(args.size());
    for (const Value arg : args) texts.push_back(text(arg));
    return {fmt::format("{}({})", function, fmt::join(texts, ", ")), kPrimary};
}

Expressions::Spelling Expressions::arithmetic(const Node& node) {
    const bool divides = node.op == Op::Divide || node.op == Op::Remainder;
    const std::optional<std::int64_t> right = function_.constantOf(node.args.back());
    const bool isPlain =
        ir::isFloating(node.type) || node.proof == ir::kAlwaysProved || (divides && right && *right != -1);
    if (!isPlain) return call(symbols_.helpers.use(ir::nameOf(node.op), node.type), node.args);
    switch (node.op) {
    case Op::Add:
        if (node.type != Type::Int || !right || *right >= 0 || *right == ir::valuesOf(Type::Int).low)
            return infix(node, "+", kAdditive);
        return {fmt::format("{} - {}", above(kComparison, node.args[0]), -*right), kAdditive};
    case Op::Subtract: return infix(node, "-", kAdditive);
    case Op::Multiply: return infix(node, "*", kMultiplicative);
    case Op::Divide:
        return node.type == Type::Float && module_.interface.fastMath ? call("native_divide", node.args)
                                                                      : infix(node, "/", kMultiplicative);
    case Op::Remainder: return ir::isFloating(node.type) ? call("fmod", node.args) : infix(node, "%", kMultiplicative);
    case Op::Abs: return call("fabs", node.args);
    default: return {"-" + above(kUnary, node.args[0]), kUnary};
    }
}

Expressions::Spelling Expressions::comparison(Op op, Value left, Value right) {
    const bool isMirrored = ir::isOrdering(op) && fixedness(function_[left].op) > fixedness(function_[right].op);
    const std::string_view symbol = op == Op::Equal      ? "=="
                                    : op == Op::NotEqual ? "!="
                                    : op == Op::Less     ? (isMirrored ? ">" : "<")
                                    : isMirrored         ? ">="
                                                         : "<=";
    const std::string first = above(kComparison, isMirrored ? right : left);
    return {fmt::format("{} {} {}", first, symbol, above(kComparison, isMirrored ? left : right)), kComparison};
}

Expressions::Spelling Expressions::conversion(const Node& node) {
    const Type from = function_[node.args[0]].type;
    if (node.op == Op::Bitcast) return call(fmt::format("as_{}", ir::nameOf(node.type)), node.args);
    if (node.op == Op::Narrow && node.as<Primitive>() == Primitive::Boolean)
        return {operand(node.args[0]) + " & 1", kLogic};
    if (node.op == Op::Narrow)
        return {fmt::format("(int)({}){}", storageType(node.as<Primitive>()), operand(node.args[0])), kUnary};
    if (ir::isFloating(from) && ir::isInteger(node.type))
        return call(symbols_.helpers.use(node.type == Type::Int ? "to_int" : "to_long", from), node.args);
    return {fmt::format("({}){}", ir::nameOf(node.type), operand(node.args[0])), kUnary};
}

Expressions::Spelling Expressions::builtin(const Node& node) {
    const auto function = node.as<Builtin>();
    const std::string_view type = ir::nameOf(function_[node.args[0]].type);
    const auto onUnsigned = [&](std::string_view before, std::string_view between, std::string_view after) {
        const std::string left = text(node.args[0]);
        return Spelling{fmt::format("as_{0}({1}as_u{0}({2}){3}as_u{0}({4}){5})", type, before, left, between,
                                    text(node.args[1]), after),
                        kPrimary};
    };
    switch (function) {
    case Builtin::UnsignedMultiplyHigh: return onUnsigned("mul_hi(", ", ", ")");
    case Builtin::DivideUnsigned: return onUnsigned("", " / ", "");
    case Builtin::RemainderUnsigned: return onUnsigned("", " % ", "");
    case Builtin::BitCount:
    case Builtin::LeadingZeros: return {call("(int)" + std::string(builtinName(function)), node.args).text, kUnary};
    default: break;
    }
    if (module_.interface.fastMath) return call(fastName(function, node.type), node.args);
    const bool isNative = ir::isRounding(function) && symbols_.target.roundsNatively;
    return call(needsHelper(function) && !isNative ? symbols_.helpers.use(ir::nameOf(function), node.type)
                                                   : std::string(builtinName(function)),
                node.args);
}

Expressions::Spelling Expressions::inverseSqrt(const Node& node) {
    constexpr float kTiny = 0x1p-100F;
    constexpr int kDeepestSum = 6;
    if (module_.interface.fastMath) return call("native_rsqrt", node.args);
    const std::string plain = symbols_.helpers.use("inverse_sqrt", node.type);
    const bool mayBeTiny = leastOf(function_, node.args[0], kDeepestSum) < kTiny;
    return call(mayBeTiny ? symbols_.helpers.use("scaled_inverse_sqrt", node.type) : plain, node.args);
}

Expressions::Spelling Expressions::compute(Value value) {
    const Node& node = function_[value];
    int lanes = node.lanes;
    for (const Value arg : node.args) lanes = std::max(lanes, function_[arg].lanes);
    if (lanes > 1) return {vectorsOf(lanes).compute(node), kUnary};
    if (node.op == Op::InverseSqrt) return inverseSqrt(node);
    if (ir::has(node.op, ir::kArithmetic) || node.op == Op::Abs) return arithmetic(node);
    if (ir::isComparison(node.op)) return comparison(node.op, node.args[0], node.args[1]);
    const auto helper = [&] { return symbols_.helpers.use(ir::nameOf(node.op), function_[node.args[0]].type); };
    switch (node.op) {
    case Op::And: return infix(node, node.type == Type::Bool ? "&&" : "&", kLogic);
    case Op::Or: return infix(node, node.type == Type::Bool ? "||" : "|", kLogic);
    case Op::Xor: return infix(node, "^", kLogic);
    case Op::Not: return {"!" + operand(node.args[0]), kUnary};
    case Op::ShiftRight: return infix(node, ">>", kLogic);
    case Op::ShiftLeft:
    case Op::ShiftRightUnsigned: return call(helper(), node.args);
    case Op::Min:
    case Op::Max: return call(ir::isFloating(node.type) ? helper() : std::string(ir::nameOf(node.op)), node.args);
    case Op::Compare: {
        std::string text = call(helper(), node.args).text;
        return {text.insert(text.size() - 1, fmt::format(", {}", node.immediate)), kPrimary};
    }
    case Op::Select: {
        const std::string condition = above(kConditional, node.args[0]);
        const std::string then = above(kConditional, node.args[1]);
        return {fmt::format("{} ? {} : {}", condition, then, text(node.args[2])), kConditional};
    }
    // OpenCL counts groups within the slice.
    case Op::GroupCount:
        return {fmt::format(fmt::runtime(symbols_.isWindowed ? "(global_size{0} / (int)get_local_size({0}))"
                                                             : "get_num_groups({})"),
                            node.immediate),
                kPrimary};
    case Op::GroupId:
        return {fmt::format(fmt::runtime(symbols_.isWindowed ? "((uint)get_global_id({0}) / (uint)get_local_size({0}))"
                                                             : "get_group_id({})"),
                            node.immediate),
                kPrimary};
    case Op::LocalId:
        return {fmt::format("{}({})", symbols_.helpers.useLocalId(symbols_.target.guardsMixedCounters), node.immediate),
                kPrimary};
    case Op::LocalSize:
    case Op::GlobalId: return {fmt::format("get_{}({})", ir::nameOf(node.op), node.immediate), kPrimary};
    case Op::Opaque:
        return call(
            symbols_.helpers.use(node.as<ir::Opacity>() == ir::Opacity::InMemory ? "hidden" : "held", node.type),
            node.args);
    case Op::Builtin: return builtin(node);
    case Op::Call: return call(symbols_.functions[node.immediate], node.args);
    case Op::Load: {
        if (node.args.size() > 1) {
            const std::string condition = above(kConditional, node.args[1]);
            return {fmt::format("{} ? {}[{}] : 0", condition, symbols_.memories[node.memory], text(node.args[0])),
                    kConditional};
        }
        const bool isNarrow = byteSize(module_.memories[node.memory].buffer.element) < 4;
        return {fmt::format("{}{}[{}]", isNarrow ? "(int)" : "", symbols_.memories[node.memory], text(node.args[0])),
                isNarrow ? kUnary : kPrimary};
    }
    case Op::Atomic: {
        const std::string_view space = spaceOf(module_.memories[node.memory]);
        const bool isShared = space == "global" || (space == "local" && !symbols_.isAloneInGroup);
        std::string text = fmt::format("{}(&{}[{}]",
                                       symbols_.helpers.useAtomic(node.as<ir::AtomicKind>(), node.type, space, isShared,
                                                                  symbols_.target.lacksLongAtomics),
                                       symbols_.memories[node.memory], this->text(node.args[0]));
        for (const Value arg : std::span(node.args).subspan(1)) text += ", " + this->text(arg);
        return {text + ")", kPrimary};
    }
    default: return conversion(node);
    }
}

}  // namespace bytelift::opencl
