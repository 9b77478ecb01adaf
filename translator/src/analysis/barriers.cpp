#include "analysis/barriers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/escapes.hpp"
#include "analysis/variance.hpp"

namespace bytelift::analysis {
namespace {

using ir::Op;
using ir::Value;

bool isSimple(const ir::Function& function, const ir::Body& body, bool isLoopBody) {
    const auto holds = [&](Value value) { return holdsBarrier(function, value); };
    const auto last = std::find_if(body.rbegin(), body.rend(), holds);
    // A loop body may have just two exits: its test and its Continue.
    if (isLoopBody ? escapesFrom(function, body).size() != 2
                   : !escapesFrom(function, {body.begin(), last.base() - 1}).empty())
        return false;
    return std::ranges::all_of(body, [&](Value value) {
        const ir::Node& node = function[value];
        if (!ir::isRegion(node.op) || !holds(value)) return true;
        return !ir::isBranch(node.op) && isSimple(function, node.bodies[0], node.op == Op::Loop);
    });
}

}  // namespace

bool holdsBarrier(const ir::Function& function, Value value) {
    bool holds = false;
    ir::forEachNode(function, {value}, [&](Value inner) { holds = holds || function[inner].op == Op::Barrier; });
    return holds;
}

std::set<Value> liveAcrossBarriers(const ir::Function& function, const std::function<bool(Value)>& isInline) {
    std::set<Value> live;
    std::map<Value, int> barriersBefore;
    int barriers = 0;
    const std::function<void(Value)> read = [&](Value value) {
        const auto set = barriersBefore.find(value);
        if (set == barriersBefore.end()) return;
        if (isInline(value)) {
            std::ranges::for_each(function[value].args, read);
        } else if (set->second < barriers) {
            live.insert(value);
        }
    };
    ir::forEachNode(function, function.body, [&](Value value) {
        const ir::Node& node = function[value];
        if (!isInline(value)) std::ranges::for_each(node.args, read);
        barriersBefore[value] = barriers;
        for (const Value result : node.results) barriersBefore[result] = barriers;
        for (const Value carried : node.carried) barriersBefore[carried] = barriers;
        // Through the back edge, the top of a loop also follows the barriers in it.
        if (node.op == Op::Barrier || (node.op == Op::Loop && holdsBarrier(function, value))) ++barriers;
    });
    return live;
}

bool hasSimpleBarriers(const ir::Function& kernel) {
    return std::ranges::none_of(kernel.body, [&](Value value) { return holdsBarrier(kernel, value); }) ||
           isSimple(kernel, kernel.body, false);
}

bool hasUniformBarriers(const ir::Function& kernel, const std::vector<ir::Memory>& memories) {
    const Variance variance(kernel, memories);
    bool isUniform = true;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        if (kernel[value].op == Op::Loop && (variance.maskOf(value) & (Variance::kItem | Variance::kWritten)) != 0)
            isUniform = isUniform && !holdsBarrier(kernel, value);
    });
    return isUniform;
}

}  // namespace bytelift::analysis
