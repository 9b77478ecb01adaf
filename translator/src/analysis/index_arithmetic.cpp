#include "analysis/index_arithmetic.hpp"

#include <algorithm>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

bool isLoopTest(const ir::Function& function, const ir::Node& node) {
    const auto isCarriedInteger = [&](Value arg) {
        return function[arg].op == Op::Carried && ir::isInteger(function[arg].type);
    };
    return ir::isComparison(node.op) && std::ranges::any_of(node.args, isCarriedInteger);
}

std::optional<CancellingDivision> asCancellingDivision(const ir::Function& function, Value value) {
    const ir::Node& node = function[value];
    if (node.op != Op::Divide || !ir::isInteger(node.type) || function[node.args[0]].op != Op::Multiply)
        return std::nullopt;
    const std::vector<Value>& factors = function[node.args[0]].args;
    const std::int64_t divisor = function.constantOf(node.args[1]).value_or(0);
    const std::optional<std::int64_t> multiplier = function.constantOf(factors[1]);
    if (divisor <= 0 || !multiplier || *multiplier % divisor != 0) return std::nullopt;
    return CancellingDivision{node.args[0], factors[0], *multiplier / divisor};
}

ir::PerValue<bool> findIndexArithmetic(const ir::Function& function, const ir::Jumps& jumps) {
    ir::PerValue<bool> isIndex(function);
    std::vector<Value> pending;
    ir::forEachNode(function, function.body, [&](Value value) {
        const ir::Node& node = function[value];
        if (ir::touchesMemory(node.op) && node.op != Op::Print) pending.push_back(node.args[0]);
        if (isLoopTest(function, node)) pending.insert(pending.end(), node.args.begin(), node.args.end());
    });
    while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        const ir::Node& node = function[value];
        if (isIndex[value] || !ir::isInteger(node.type)) continue;
        isIndex[value] = true;
        // What goes into a hash or a mask may well overflow, and gains nothing from a proof that it does not.
        const bool isArithmetic =
            ir::has(node.op, ir::kArithmetic | ir::kExtreme) || node.op == Op::Select || node.op == Op::Convert;
        if (isArithmetic) pending.insert(pending.end(), node.args.begin(), node.args.end());
        if (node.op == Op::Carried) pending.push_back(function[node.owner].args[node.immediate]);
        if (node.op != Op::Carried && node.op != Op::Result) continue;
        for (const Value jump : node.op == Op::Carried ? jumps.continues(node.owner) : jumps.breaks(node.owner))
            pending.push_back(function[jump].args[node.immediate]);
    }
    return isIndex;
}

}  // namespace bytelift::analysis
