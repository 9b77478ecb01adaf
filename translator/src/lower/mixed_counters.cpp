// Marks the loops in which one counter may be both an index and a value:
//
//     for (k = 0; k < n; k++) out[row + k] = in[row + k] * k;
//
// The driver finds counters that we do not, and merges equal ones. So a counter here is any carried integer that
// nothing loaded in the loop flows into, and the two uses may be those of different counters.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/counted_loop.hpp"
#include "lower/lower.hpp"

namespace bytelift::lower {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

struct Use {
    Value user;
    std::size_t operand;
};

/// Where some values go within one iteration of a loop.
struct Flow {
    bool reachesIndex = false;
    bool reachesEffect = false;  ///< Other than an index or the loop's test.
    std::vector<Value> loads;
    std::set<Value> carried;  ///< The loop's, for the next iteration.
};

class LoopFlows {
public:
    LoopFlows(const ir::Function& function, Value loop) : function_(function), loop_(loop) {
        const ir::Body& body = function[loop].bodies[0];
        const auto topTested = analysis::asTopTestedLoop(function, loop);
        const Value test = topTested ? body[topTested->opening.size()] : Value{};
        ir::forEachNode(function, body, [&](Value value) {
            const Node& node = function[value];
            for (std::size_t at = 0; at < node.args.size() && value != test; ++at)
                uses_[node.args[at]].push_back({value, at});
        });
    }

    [[nodiscard]] Flow from(std::vector<Value> pending) const {
        Flow flow;
        std::set<Value> seen;
        while (!pending.empty()) {
            const auto found = uses_.find(pending.back());
            pending.pop_back();
            if (found == uses_.end() || !seen.insert(found->first).second) continue;
            for (const Use& use : found->second) {
                if (const Value next = follow(use, flow)) pending.push_back(next);
            }
        }
        return flow;
    }

private:
    /// The value that an operand goes into, if there is one.
    Value follow(const Use& use, Flow& flow) const {
        const Node& user = function_[use.user];
        if (ir::has(user.op, ir::kPure)) return use.user;
        if (user.op == Op::Continue && user.owner == loop_) {
            flow.carried.insert(function_[loop_].carried[use.operand]);
        } else if (user.op == Op::Loop || ir::isJump(user.op)) {
            return ir::boundBy(function_, user)[use.operand];
        } else if (ir::isAccess(user.op) && use.operand == 0) {
            flow.reachesIndex = true;
            if (user.op == Op::Load) flow.loads.push_back(use.user);
        } else {
            flow.reachesEffect = true;
        }
        return {};
    }

    const ir::Function& function_;
    const Value loop_;
    std::map<Value, std::vector<Use>> uses_;
};

bool mixesUses(const ir::Function& function, Value loop) {
    // The driver leaves a loop alone that moves vectors already.
    const auto movesVector = [](const Node& node) { return ir::isAccess(node.op) && node.lanes > 1; };
    if (ir::anyNode(function, function[loop].bodies[0], movesVector)) return false;
    const LoopFlows flows(function, loop);
    const Flow all = flows.from(function[loop].carried);
    const std::set<Value> loaded = flows.from(all.loads).carried;
    const auto isUsedAsValue = [&](Value counter) {
        if (!ir::isInteger(function[counter].type) || loaded.contains(counter)) return false;
        const Flow flow = flows.from({counter});
        return flow.reachesEffect || flow.carried.size() > flow.carried.count(counter);
    };
    return all.reachesIndex && std::ranges::any_of(function[loop].carried, isUsedAsValue);
}

}  // namespace

void markMixedCounters(ir::Function& function) {
    ir::forEachNode(function, function.body, [&](Value value) {
        if (function[value].op == Op::Loop && mixesUses(function, value))
            function[value].immediate = static_cast<int>(ir::LoopMark::MixedCounter);
    });
}

}  // namespace bytelift::lower
