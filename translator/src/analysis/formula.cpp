#include "analysis/formula.hpp"

namespace bytelift::analysis {
namespace {

using ir::Op;
using ir::Value;

std::optional<Formula> formulaOf(const ir::Function& function, Value value, int depth) {
    const ir::Node& node = function[value];
    if (node.type != ir::Type::Int) return std::nullopt;
    Formula formula{node.op, node.immediate};
    if (ir::has(node.op, ir::kLaunchWide) && !ir::has(node.op, ir::kSeesGroup)) return formula;
    const bool isKnownToHost =
        ir::has(node.op, ir::kArithmetic | ir::kExtreme) || node.op == Op::ShiftLeft || node.op == Op::ShiftRight;
    if (depth == 0 || !isKnownToHost) return std::nullopt;
    for (const Value arg : node.args) {
        std::optional<Formula> operand = formulaOf(function, arg, depth - 1);
        if (!operand) return std::nullopt;
        formula.args.push_back(std::move(*operand));
    }
    return formula;
}

RangeId rangeOfValue(const ir::Function& function, Value value, RangeProgram& program) {
    const ir::Node& node = function[value];
    const auto index = static_cast<int>(node.immediate);
    if (node.op == Op::Constant) return program.constant(node.immediate);
    if (node.op == Op::Input)
        return program.add({.op = RangeOp::Input, .index = index, .bounds = ir::valuesOf(node.type)});
    if (node.op == Op::GlobalSize) return program.add({.op = RangeOp::GlobalSize, .index = index});
    return program.transfer(function, value, [&](Value arg) { return rangeOfValue(function, arg, program); });
}

}  // namespace

std::optional<Formula> Formula::ofLaunchValue(const ir::Function& function, Value value) {
    constexpr int kDeepest = 5;
    return formulaOf(function, value, kDeepest);
}

Formula Formula::at(const std::vector<Formula>& axes) const {
    if (op == Op::Coordinate) return axes.at(immediate);
    Formula placed{op, immediate};
    for (const Formula& arg : args) placed.args.push_back(arg.at(axes));
    return placed;
}

Value Formula::spell(ir::Builder& build, bool isExact) const {
    std::vector<Value> operands;
    operands.reserve(args.size());
    for (const Formula& arg : args) operands.push_back(arg.spell(build, isExact));
    return build.pureLike({.op = op,
                           .type = ir::Type::Int,
                           .immediate = immediate,
                           .proof = isExact && !args.empty() ? ir::kAlwaysProved : ir::kNeverProved},
                          operands);
}

RangeId Formula::range(RangeProgram& program) const {
    ir::Function function;
    ir::Builder build(function, false);
    const Value value = spell(build);
    return rangeOfValue(function, value, program);
}

}  // namespace bytelift::analysis
