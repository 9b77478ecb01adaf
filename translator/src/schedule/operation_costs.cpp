#include "schedule/operation_costs.hpp"

#include <algorithm>
#include <map>

namespace bytelift::schedule {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Value;

double weightOf(const ir::Function& function, const Node& node) {
    if (ir::has(node.op, ir::kDivision)) {
        if (ir::isFloating(node.type)) return node.op == Op::Divide ? 8 : 60;
        return function.constantOf(node.args[1]) ? 4 : 14;
    }
    if (ir::has(node.op, ir::kExtreme) && ir::isFloating(node.type)) return 4;
    if (node.op == Op::InverseSqrt) return 12;
    if (node.op == Op::Builtin) {
        const auto builtin = node.as<Builtin>();
        if (ir::isInteger(node.type) || builtin == Builtin::Fma || builtin == Builtin::CopySign) return 2;
        return builtin == Builtin::Sqrt ? 8 : ir::isRounding(builtin) ? 4 : 30;
    }
    if (ir::mayFail(node.op)) return 3;
    return ir::isPure(node.op) || ir::isBranch(node.op) ? 1 : 0;
}

double latencyOf(const ir::Function& function, const Node& node) {
    constexpr double kOfLoad = 8;
    constexpr double kOfReal = 4;
    if (node.op == Op::Load) return kOfLoad;
    const double weight = weightOf(function, node);
    return ir::isFloating(node.type) && node.op != Op::Select ? std::max(kOfReal, 2 * weight) : weight;
}

}  // namespace

Nest::Work costOf(const ir::Function& function, const Node& node) {
    const auto isWide = [](ir::Type type) { return type == ir::Type::Long || type == ir::Type::Double; };
    const double weight = weightOf(function, node);
    const bool isScalarOnly =
        (ir::has(node.op, ir::kDivision) && ir::isInteger(node.type) && !function.constantOf(node.args[1])) ||
        (node.op == Op::Builtin && (node.as<Builtin>() == Builtin::Pow || node.as<Builtin>() == Builtin::Cbrt ||
                                    node.as<Builtin>() == Builtin::Log10));
    if (isScalarOnly) return {.unvectored = weight};
    const bool isOnWide = isWide(node.type) || (!node.args.empty() && isWide(function[node.args.back()].type));
    return isOnWide ? Nest::Work{.wide = weight} : Nest::Work{.narrow = weight};
}

double chainOf(const ir::Function& function, Value loop) {
    std::map<Value, double> ready;
    for (const Value carried : function[loop].carried) ready[carried] = 0;
    double longest = 1;
    ir::forEachNode(function, function[loop].bodies[0], [&](Value value) {
        const Node& node = function[value];
        for (std::size_t at = 0; at < node.args.size(); ++at) {
            const auto operand = ready.find(node.args[at]);
            // A load whose index is ready this early, as a counter is, overlaps with earlier iterations.
            if (operand == ready.end() || (node.op == Op::Load && operand->second <= 3)) continue;
            if (node.op == Op::Continue && node.owner == loop) longest = std::max(longest, operand->second);
            if (node.op == Op::Loop || node.op == Op::Continue) continue;
            double& time = ready[node.op == Op::Break ? function[node.owner].results[at] : value];
            time = std::max(time, operand->second + latencyOf(function, node));
        }
    });
    return longest;
}

}  // namespace bytelift::schedule
