//     loop { barrier;  check(i);  tile[i] = v; }   =>   loop { barrier;  check(i);  tile[i] = v;  barrier; }
//
// An item that fails goes straight to the next barrier. It cannot follow its group through a branch on the way, since
// it has skipped the code that works out the condition.
#include <utility>

#include "analysis/segments.hpp"
#include "lower/lower.hpp"

namespace bytelift::lower {
namespace {

void addTo(ir::Function& kernel, ir::Body& body, const analysis::Segments& segments) {
    ir::Body closed;
    bool mayHaveFailed = false;
    for (const ir::Value value : body) {
        if (!segments.isCollective(value)) {
            mayHaveFailed |= ir::anyNode(kernel, {value}, [](const ir::Node& node) { return ir::mayFail(node.op); });
        } else if (std::exchange(mayHaveFailed, false) && kernel[value].op != ir::Op::Barrier) {
            closed.push_back(kernel.add({.op = ir::Op::Barrier, .immediate = ir::kLocalFence}));
        }
        closed.push_back(value);
        if (!segments.isCollective(value)) continue;
        for (ir::Body& nested : kernel[value].bodies) addTo(kernel, nested, segments);
    }
    body = std::move(closed);
}

}  // namespace

void addMeetingPoints(ir::Function& kernel, const std::vector<ir::Memory>& memories) {
    addTo(kernel, kernel.body, analysis::Segments(kernel, memories));
}

}  // namespace bytelift::lower
