#include "analysis/uniformity.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace bytelift::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Finds the values that may differ within a group, and the code that only a part of a group may be running.
class GroupSplit {
public:
    GroupSplit(const ir::Function& function, const std::vector<ir::Memory>& memories)
        : function_(function), memories_(memories), varies_(function), depthOf_(function), leftPiecemeal_(function) {}

    bool reachesBarrier() {
        do {
            changed_ = false;
            splitUntil_ = kTogether;
            walk(function_.body, 0);
        } while (changed_ && !reachesBarrier_);
        return reachesBarrier_;
    }

private:
    static constexpr int kTogether = std::numeric_limits<int>::max();

    [[nodiscard]] bool varies(Value value) const {
        return varies_[value] || function_[value].op == Op::LocalId || function_[value].op == Op::GlobalId;
    }

    void mark(bool& flag, bool holds) {
        if (holds && !std::exchange(flag, true)) changed_ = true;
    }

    void walk(const ir::Body& body, int depth) {
        for (const Value value : body) {
            const ir::Node& node = function_[value];
            const bool hasVaryingOperand = std::ranges::any_of(node.args, [&](Value arg) { return varies(arg); });
            const bool readsChangingMemory = ir::touchesMemory(node.op) && memories_[node.memory].buffer.mayWrite;
            if (node.type != ir::Type::Void) mark(varies_[value], hasVaryingOperand || readsChangingMemory);
            if (node.op == Op::Barrier && splitUntil_ != kTogether) reachesBarrier_ = true;
            if (ir::isRegion(node.op)) region(value, depth, hasVaryingOperand);
            if (ir::isJump(node.op) || node.op == Op::Return) jump(node);
        }
    }

    void region(Value value, int depth, bool hasVaryingOperand) {
        const ir::Node& node = function_[value];
        depthOf_[value] = depth;
        for (std::size_t index = 0; index < node.carried.size(); ++index)
            mark(varies_[node.carried[index]], varies(node.args[index]));
        const int atStart = (node.op == Op::Loop ? leftPiecemeal_[value] : hasVaryingOperand)
                                ? std::min(splitUntil_, depth)
                                : splitUntil_;
        int afterwards = atStart;
        if (node.op == Op::Loop) loops_.push_back(value);
        for (const ir::Body& nested : node.bodies) {
            splitUntil_ = atStart;
            walk(nested, depth + 1);
            afterwards = std::min(afterwards, splitUntil_);
        }
        if (node.op == Op::Loop) loops_.pop_back();
        for (const Value result : node.results) mark(varies_[result], afterwards != kTogether);
        splitUntil_ = afterwards < depth ? afterwards : kTogether;
    }

    void jump(const ir::Node& node) {
        const bool isSplit = splitUntil_ != kTogether;
        const int target = node.op == Op::Return ? -1 : depthOf_[node.owner];
        for (std::size_t index = 0; node.op != Op::Return && index < node.args.size(); ++index) {
            const ir::Node& region = function_[node.owner];
            mark(varies_[node.op == Op::Continue ? region.carried[index] : region.results[index]],
                 varies(node.args[index]) || (isSplit && node.op == Op::Continue));
        }
        if (!isSplit) return;
        splitUntil_ = std::min(splitUntil_, target);
        for (const Value loop : loops_)
            mark(leftPiecemeal_[loop], target < depthOf_[loop] || (loop == node.owner && node.op == Op::Break));
    }

    const ir::Function& function_;
    const std::vector<ir::Memory>& memories_;
    ir::PerValue<bool> varies_;
    ir::PerValue<int> depthOf_;
    ir::PerValue<bool> leftPiecemeal_;  ///< Loops that some work items may leave before others.
    std::vector<Value> loops_;
    int splitUntil_ = kTogether;  ///< The depth of the region at whose end the group is together again.
    bool changed_ = false;
    bool reachesBarrier_ = false;
};

/// The jumps and returns in `nodes` that lead out of them.
int exitsFrom(const ir::Function& function, const ir::Body& nodes) {
    std::set<Value> inside;
    int exits = 0;
    ir::forEachNode(function, nodes, [&](Value value) {
        inside.insert(value);
        exits += ir::isExit(function[value].op) && !inside.contains(function[value].owner) ? 1 : 0;
    });
    return exits;
}

bool isSimple(const ir::Function& function, const ir::Body& body, bool isLoopBody) {
    const auto holds = [&](Value value) { return holdsBarrier(function, value); };
    const auto last = std::find_if(body.rbegin(), body.rend(), holds);
    // A loop's two are its test and its Continue.
    if (isLoopBody ? exitsFrom(function, body) != 2 : exitsFrom(function, {body.begin(), last.base() - 1}) != 0)
        return false;
    return std::ranges::all_of(body, [&](Value value) {
        const ir::Node& node = function[value];
        if (!ir::isRegion(node.op) || !holds(value)) return true;
        return node.op <= Op::Loop && isSimple(function, node.bodies[0], node.op == Op::Loop);
    });
}

}  // namespace

bool holdsBarrier(const ir::Function& function, Value value) {
    bool holds = false;
    ir::forEachNode(function, {value}, [&](Value inner) { holds = holds || function[inner].op == Op::Barrier; });
    return holds;
}

bool hasSimpleBarriers(const ir::Function& kernel) {
    return std::ranges::none_of(kernel.body, [&](Value value) { return holdsBarrier(kernel, value); }) ||
           isSimple(kernel, kernel.body, false);
}

bool hasUniformBarriers(const ir::Function& kernel, const std::vector<ir::Memory>& memories) {
    return !GroupSplit(kernel, memories).reachesBarrier();
}

}  // namespace bytelift::analysis
