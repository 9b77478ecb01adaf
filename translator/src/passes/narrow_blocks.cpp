//     block { barrier;  if (x) break;  f(); }   =>   barrier;  block { if (x) break;  f(); }
//
// A method that returns early after its last barrier then no longer seems to branch round that barrier.
#include <algorithm>

#include "analysis/barriers.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Value;

void narrowBlocksIn(ir::Function& function, ir::Body& body) {
    ir::Body narrowed;
    for (const Value value : body) {
        ir::Node& node = function[value];
        for (ir::Body& nested : node.bodies) narrowBlocksIn(function, nested);
        if (node.op == ir::Op::Block) {
            ir::Body& inner = node.bodies[0];
            const auto leaves = [&](Value each) {
                return ir::anyNode(function, {each}, [&](const ir::Node& jump) { return jump.owner == value; });
            };
            const auto holdsBarrier = [&](Value each) { return analysis::holdsBarrier(function, each); };
            const auto firstToLeave = std::find_if(inner.begin(), inner.end() - 1, leaves);
            const auto end = std::find_if(std::make_reverse_iterator(firstToLeave), inner.rend(), holdsBarrier).base();
            narrowed.insert(narrowed.end(), inner.begin(), end);
            inner.erase(inner.begin(), end);
        }
        narrowed.push_back(value);
    }
    body = std::move(narrowed);
}

}  // namespace

void narrowBlocks(ir::Function& function) {
    narrowBlocksIn(function, function.body);
}

}  // namespace bytelift::passes
