#include "analysis/dependence.hpp"

#include <algorithm>

namespace bytelift::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

bool isShortExpression(const ir::Function& function, Value value, int depth) {
    const Node& node = function[value];
    if (node.type != ir::Type::Int) return false;
    if (node.op == Op::Constant || node.op == Op::Input || node.op == Op::GlobalSize) return true;
    const bool isExact = (node.op >= Op::Add && node.op <= Op::Divide) || node.op == Op::Negate || node.op == Op::Min ||
                         node.op == Op::Max;
    return depth > 0 && isExact && function.isSpeculable(value) &&
           std::ranges::all_of(node.args, [&](Value arg) { return isShortExpression(function, arg, depth - 1); });
}

/// Whether a branch on data decides on a jump out of a loop. `regions` are those entered inside the innermost loop.
bool leavesOnData(const ir::Function& function, const ir::Body& body, const ir::PerValue<bool>& isData,
                  std::vector<Value>& regions, bool isInLoop, bool isUnderData) {
    for (const Value value : body) {
        const Node& node = function[value];
        if (ir::isExit(node.op) && node.op != Op::Fail && isInLoop && isUnderData &&
            std::ranges::count(regions, node.owner) == 0)
            return true;
        std::vector<Value> none;
        std::vector<Value>& inner = node.op == Op::Loop ? none : regions;
        const bool onData =
            node.op != Op::Loop && (isUnderData || (node.op >= Op::If && !node.bodies.empty() && isData[node.args[0]]));
        inner.push_back(value);
        for (const ir::Body& nested : node.bodies) {
            if (leavesOnData(function, nested, isData, inner, isInLoop || node.op == Op::Loop, onData)) return true;
        }
        inner.pop_back();
    }
    return false;
}

}  // namespace

ir::PerValue<bool> findDependents(const ir::Function& function, const std::function<bool(const Node&)>& isSource) {
    ir::PerValue<std::vector<Value>> users(function);
    std::vector<Value> pending;
    ir::forEachNode(function, function.body, [&](Value value) {
        const Node& node = function[value];
        if (isSource(node)) pending.push_back(value);
        for (std::size_t at = 0; at < node.args.size(); ++at) {
            users[node.args[at]].push_back(node.op == Op::Loop       ? node.carried[at]
                                           : node.op == Op::Break    ? function[node.owner].results[at]
                                           : node.op == Op::Continue ? function[node.owner].carried[at]
                                                                     : value);
        }
    });
    ir::PerValue<bool> depends(function);
    while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        if (depends[value]) continue;
        depends[value] = true;
        pending.insert(pending.end(), users[value].begin(), users[value].end());
    }
    return depends;
}

bool isLaunchExpression(const ir::Function& function, Value value) {
    constexpr int kDeepest = 4;
    return isShortExpression(function, value, kDeepest);
}

bool hasOpenLoops(const ir::Module& module) {
    bool hasLoops = false;
    for (const ir::Function& function : module.functions)
        ir::forEachNode(function, function.body, [&](Value value) { hasLoops |= function[value].op == Op::Loop; });
    const ir::Function& kernel = module.kernel;
    const ir::PerValue<bool> isData = findDependents(kernel, [&](const Node& node) {
        return ir::touchesMemory(node.op) || (ir::isPure(node.op) && std::ranges::any_of(node.args, [&](Value arg) {
                                                  return ir::isFloating(kernel[arg].type);
                                              }));
    });
    std::vector<Value> regions;
    return hasLoops || leavesOnData(kernel, kernel.body, isData, regions, false, false);
}

}  // namespace bytelift::analysis
