#include "analysis/escapes.hpp"

#include <algorithm>
#include <set>

namespace bytelift::analysis {
namespace {

using ir::Value;

std::vector<Value> findEscapes(const ir::Function& function, const ir::Body& nodes, Checks checks) {
    std::set<Value> regions;
    std::vector<Value> escapes;
    ir::forEachNode(function, nodes, [&](Value value) {
        const ir::Node& node = function[value];
        if (ir::isRegion(node.op)) regions.insert(value);
        const bool leaves = ir::isExit(node.op) || (checks == Checks::Escape && ir::mayFail(node.op));
        if (leaves && !regions.contains(node.owner)) escapes.push_back(value);
    });
    return escapes;
}

}  // namespace

std::vector<Value> escapesFrom(const ir::Function& function, const ir::Body& nodes) {
    return findEscapes(function, nodes, Checks::Ignored);
}

std::vector<JumpTarget> escapeTargetsOf(const ir::Function& function, Value region, Checks checks) {
    std::vector<JumpTarget> targets;
    for (const Value escape : findEscapes(function, {region}, checks)) {
        const ir::Node& node = function[escape];
        const JumpTarget target = ir::isJump(node.op) ? JumpTarget{node.op, node.owner} : kKernelEnd;
        if (std::ranges::count(targets, target) == 0) targets.push_back(target);
    }
    return targets;
}

}  // namespace bytelift::analysis
