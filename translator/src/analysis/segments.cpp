#include "analysis/segments.hpp"

#include <algorithm>
#include <utility>

#include "analysis/escapes.hpp"

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

Segments::Segments(const ir::Function& kernel, const std::vector<ir::Memory>& memories)
    : kernel_(kernel),
      memories_(memories),
      variance_(kernel, memories),
      isCollective_(kernel),
      isRecomputed_(kernel),
      isSpilled_(kernel),
      isAvailable_(kernel),
      segmentOf_(kernel) {
    // After the last barrier, each item may leave when it likes.
    const ir::Body& body = kernel.body;
    cut(body,
        body.rend() - std::find_if(body.rbegin(), body.rend(), [&](Value node) { return isForWholeGroup(node); }));
}

bool Segments::isForWholeGroup(Value node) const {
    return ir::anyNode(kernel_, {node}, [&](const ir::Node& inner) {
        return inner.op == Op::Barrier || (inner.op == Op::Clear && memories_[inner.memory].isLocal());
    });
}

void Segments::cut(const ir::Body& body, std::size_t collectiveEnd) {
    for (std::size_t at = 0; at < body.size(); ++at) {
        const Value node = body[at];
        if (at < collectiveEnd && (isForWholeGroup(node) || !escapesFrom(kernel_, {node}).empty())) {
            addCollective(node);
        } else {
            addToSegment(node);
        }
    }
    ++segment_;
}

void Segments::addToSegment(Value node) {
    ir::forEachNode(kernel_, {node}, [&](Value inner) {
        for (const Value arg : kernel_[inner].args) {
            if (segmentOf_[arg] != segment_) keepAvailable(arg);
        }
        segmentOf_[inner] = segment_;
        for (const Value result : kernel_[inner].results) segmentOf_[result] = segment_;
        for (const Value carried : kernel_[inner].carried) segmentOf_[carried] = segment_;
    });
    const ir::Node& own = kernel_[node];
    const bool isCheap = kernel_.isCheap(node) || (ir::isPure(own.op) && own.op != Op::Call && isUniform(node));
    isRecomputed_[node] = isCheap && !ir::isFloating(own.type) && std::ranges::all_of(own.args, [&](Value arg) {
                              return ir::isUnplaced(kernel_[arg].op) || isUniform(arg) || isRecomputed_[arg];
                          });
}

void Segments::addCollective(Value node) {
    const ir::Node& own = kernel_[node];
    isCollective_[node] = true;
    for (std::size_t at = 0; at < own.args.size(); ++at) {
        // The segment before a jump hands on the values that differ between items.
        const bool isHandedOn = (own.op == Op::Loop || ir::isJump(own.op)) && !isUniform(ir::boundBy(kernel_, own)[at]);
        if (!isHandedOn || segmentOf_[own.args[at]] != segment_) keepAvailable(own.args[at]);
    }
    ++segment_;
    if (!ir::isRegion(own.op)) return;
    areInStep_ = areInStep_ && (variance_.maskOf(node) & (Variance::kItem | Variance::kWritten)) == 0;
    for (const std::vector<Value>* bound : {&own.carried, &own.results}) {
        for (const Value value : *bound) isSpilled_[value] = !isUniform(value);
    }
    for (const ir::Body& body : own.bodies) {
        cut(body, body.size());
        // A loop that only a failure ends leads to no barrier.
        areInStep_ = areInStep_ && isCollective_[body.back()];
    }
}

void Segments::keepAvailable(Value value) {
    if (segmentOf_[value] == 0 || std::exchange(isAvailable_[value], true)) return;
    isSpilled_[value] = !isRecomputed_[value];
    if (!isRecomputed_[value]) return;
    for (const Value arg : kernel_[value].args) keepAvailable(arg);
}

}  // namespace bytelift::analysis
