//     if (done) { return; } else { f(); continue; }   =>   if (done) return;  f(); continue;
//
// And the other way round, where the early exit would need a goto.
#include <utility>

#include "ir/fall_through.hpp"
#include "passes/passes.hpp"
#include "support/errors.hpp"
#include "support/limits.hpp"

namespace bytelift::passes {
namespace {

using ir::Body;
using ir::FallThrough;
using ir::Node;
using ir::Op;
using ir::Value;

constexpr int kComfortableDepth = 24;

class BranchArranger {
public:
    explicit BranchArranger(ir::Function& function) : function_(function), jumps_(function) {}

    void arrange(Body& body, const FallThrough& natural, int depth) {
        if (depth > limits::kEmittedNesting) overLimit("branches and loops are nested too deeply", kNestingAdvice);
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Value value = body[at];
            Node& node = function_[value];
            if (node.op == Op::If && at + 1 == body.size()) {
                makeEarlyExit(body, natural, depth);
            } else if (node.op == Op::If && depth < kComfortableDepth) {
                makeElse(body, at, natural);
            }
            if (!ir::isRegion(node.op)) continue;
            const FallThrough inner =
                node.op == Op::Loop ? FallThrough::ofLoopBody(value) : natural.after(function_, body, at);
            for (Body& nested : node.bodies) arrange(nested, inner, node.op == Op::Block ? depth : depth + 1);
        }
    }

private:
    [[nodiscard]] bool endsNaturally(const Body& body, const FallThrough& natural) const {
        const Node& last = function_[body.back()];
        if (last.op == Op::Loop) return true;
        return natural.includes(last) ||
               std::ranges::any_of(last.bodies, [&](const Body& nested) { return endsNaturally(nested, natural); });
    }

    [[nodiscard]] int sizeOf(const Body& body) const {
        int size = 0;
        ir::forEachNode(function_, body, [&](Value) { ++size; });
        return size;
    }

    void makeEarlyExit(Body& body, const FallThrough& natural, int depth) {
        const Value fork = body.back();
        Node& node = function_[fork];
        const bool first = endsNaturally(node.bodies[0], natural);
        const bool second = endsNaturally(node.bodies[1], natural);
        if (first && second && depth < kComfortableDepth) return;
        const bool keepsFirst =
            first != second && depth < kComfortableDepth ? second : sizeOf(node.bodies[0]) <= sizeOf(node.bodies[1]);
        const Value passOn = function_.add({.op = Op::Break, .owner = fork, .position = node.position});
        const Body rest = std::exchange(node.bodies[keepsFirst ? 1 : 0], {passOn});
        body.insert(body.end(), rest.begin(), rest.end());
    }

    /// An early exit that would need a goto takes the rest of the body as its else.
    void makeElse(Body& body, std::size_t at, const FallThrough& natural) {
        Node& node = function_[body[at]];
        const std::vector<Value>& breaks = jumps_.breaks(body[at]);
        for (const int passing : {0, 1}) {
            const Node& exit = function_[node.bodies[1 - passing].back()];
            if (breaks != node.bodies[passing] || !node.results.empty() || exit.op != Op::Break ||
                !natural.includes(exit) || !endsNaturally(body, natural))
                continue;
            node.bodies[passing].assign(body.begin() + static_cast<std::ptrdiff_t>(at) + 1, body.end());
            body.resize(at + 1);
            return;
        }
    }

    ir::Function& function_;
    const ir::Jumps jumps_;
};

}  // namespace

void arrangeBranches(ir::Function& function) {
    BranchArranger(function).arrange(function.body, FallThrough::ofFunction(), 0);
}

}  // namespace bytelift::passes
