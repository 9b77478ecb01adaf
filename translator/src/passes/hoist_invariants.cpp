//     for (k = 0; k < n; k++) f(y * n + k);   =>   row = y * n;  for (k = 0; k < n; k++) f(row + k);
#include <algorithm>

#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Body;
using ir::Node;
using ir::Op;
using ir::Value;

class Hoister {
public:
    explicit Hoister(ir::Function& function) : function_(function), levelOf_(function) {}

    /// A level is a number of enclosing loops. `branchLevel` is that of the innermost enclosing If or Switch.
    void hoistFrom(Body& body, std::size_t branchLevel, bool isLoopBody) {
        const std::size_t level = beforeLoop_.size();
        Body kept;
        bool isOpening = isLoopBody;
        for (const Value value : body) {
            Node& node = function_[value];
            levelOf_[value] = function_.isSpeculable(value) ? lowestLevel(value, branchLevel) : level;
            if (levelOf_[value] < level) node.proof = ir::kNeverProved;
            if (isOpening && !function_.isSpeculable(value)) {
                isOpening = canPrecedeLoop(node, body, level);
                if (isOpening) levelOf_[value] = level - 1;
            }
            for (const Value result : node.results) levelOf_[result] = level;
            for (const Value carried : node.carried) levelOf_[carried] = level + 1;
            if (node.op == Op::Loop) beforeLoop_.emplace_back();
            for (Body& nested : node.bodies)
                hoistFrom(nested, ir::isBranch(node.op) ? level : branchLevel, node.op == Op::Loop);
            if (node.op == Op::Loop) {
                kept.insert(kept.end(), beforeLoop_.back().begin(), beforeLoop_.back().end());
                beforeLoop_.pop_back();
            }
            (levelOf_[value] < level ? beforeLoop_[levelOf_[value]] : kept).push_back(value);
        }
        body = std::move(kept);
    }

private:
    /// The opening of a loop runs at least once, so even its checks and loads can move, as in `k < ends[i]`.
    [[nodiscard]] bool canPrecedeLoop(const Node& node, const Body& loopBody, std::size_t level) const {
        bool can = (ir::isPure(node.op) || node.op == Op::Load || node.op == Op::Check || node.op == Op::CheckIndex) &&
                   std::ranges::all_of(node.args, [&](Value arg) { return levelOf_[arg] < level; });
        if (!can || node.op != Op::Load) return can;
        ir::forEachNode(function_, loopBody, [&](Value value) {
            const Node& other = function_[value];
            can = can && !ir::has(other.op, ir::kSynchronizes) &&
                  !(ir::writesMemory(other.op) && other.memory == node.memory);
        });
        return can;
    }

    /// Costly work stays in its branch, which may be the rare one.
    [[nodiscard]] std::size_t lowestLevel(Value value, std::size_t branchLevel) const {
        std::size_t level = function_.isCheap(value) ? 0 : branchLevel;
        for (const Value arg : function_[value].args) level = std::max(level, levelOf_[arg]);
        return level;
    }

    ir::Function& function_;
    ir::PerValue<std::size_t> levelOf_;
    std::vector<Body> beforeLoop_;  ///< For each open loop.
};

}  // namespace

void hoistInvariants(ir::Function& function) {
    Hoister(function).hoistFrom(function.body, 0, false);
}

}  // namespace bytelift::passes
