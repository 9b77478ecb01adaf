#include "schedule/tile_placement.hpp"

#include <algorithm>
#include <bit>

namespace bytelift::schedule {
namespace {

using ir::Op;
using ir::Value;

void returnIf(ir::Builder& build, Value condition) {
    const Value guard = build.open(Op::If, {condition});
    build.enter(guard);
    build.append({.op = Op::Return});
    build.leave();
    build.enter(guard);
    build.jump(Op::Break, guard);
    build.leave();
}

void placeAlong(ir::Builder& build, const Schedule& schedule, int dimension, Value extent, TilePlacement& placement) {
    const int size = schedule.tileSize(dimension);
    const int threads = schedule.threads.at(dimension);
    const int run = schedule.runs.at(dimension);
    const int lanes = dimension == 0 ? schedule.lanes : 1;
    const Value own = placement.ownStart.at(dimension);
    // Wide accesses are only ranked for extents of whole runs, so a run is all overlap or all not.
    const int unit = schedule.alignment > 0 ? run : 1;
    const Value latest =
        build.binary(Op::And, build.exact(Op::Subtract, extent, build.integer(size)), build.integer(-unit));
    const bool mayOverlap = size > 1 && build.constantOf(extent).value_or(1) % size != 0;
    const Value start = placement.start.at(dimension) = mayOverlap ? build.binary(Op::Min, own, latest) : own;
    placement.hasNoOverlap = build.both(placement.hasNoOverlap, build.binary(Op::Equal, start, own));
    const Value thread = build.binary(Op::And, build.launchValue(Op::GlobalId, dimension), build.integer(threads - 1));
    const auto placeOf = [&](int nth) {
        const Value first =
            build.scaled(thread, run, build.integer(std::int64_t{nth / run * run * threads + nth % run} * lanes));
        return lanes == 1 ? first : build.exact(Op::Add, first, build.launchValue(Op::Lane, lanes));
    };
    for (int copy = 0; copy < schedule.copyCount(); ++copy) {
        const int nth = dimension == 0 ? copy % schedule.copies[0] : copy / schedule.copies[0];
        placement.coordinates.at(dimension).push_back(build.exact(Op::Add, start, placeOf(nth)));
        if (!mayOverlap) continue;
        const Value isOwn = build.binary(Op::LessOrEqual, own, build.exact(Op::Add, start, placeOf(nth / unit * unit)));
        placement.isOwn[copy] = build.both(placement.isOwn[copy], isOwn);
    }
}

}  // namespace

TilePlacement placeTile(ir::Builder& build, const Draft& draft) {
    const Schedule& schedule = draft.schedule;
    if (schedule.runsGroups) {
        const Value lane = schedule.lanes > 1 ? build.launchValue(Op::Lane, schedule.lanes) : build.integer(0);
        return {.coordinates = {{{lane}}}, .isOwn = {build.boolean(true)}, .hasNoOverlap = build.boolean(true)};
    }
    std::array<Value, 3> extents;
    for (const int dimension : {0, 1, 2}) extents.at(dimension) = draft.space.axes[dimension].extent.spell(build, true);
    TilePlacement placement{.isOwn = Copies(schedule.copyCount(), build.boolean(true)),
                            .hasNoOverlap = build.boolean(true)};
    Value isPadding = build.binary(Op::LessOrEqual, extents[2], build.launchValue(Op::GlobalId, 2));
    for (const int dimension : {0, 1}) {
        const Value shift = build.integer(std::countr_zero(static_cast<unsigned>(schedule.threads.at(dimension))));
        const Value tile = build.binary(Op::ShiftRight, build.launchValue(Op::GlobalId, dimension), shift);
        const Value first = build.exact(Op::Multiply, tile, build.integer(schedule.tileSize(dimension)));
        isPadding = build.either(isPadding, build.binary(Op::LessOrEqual, extents.at(dimension), first));
        placement.ownStart.at(dimension) = schedule.axes.at(dimension) < 0 ? build.integer(0) : first;
    }
    // Threads that cooperate are a group of their own, so none is padding.
    if (!schedule.cooperates() || schedule.threadCount() == 1) returnIf(build, isPadding);
    for (const int dimension : {0, 1}) placeAlong(build, schedule, dimension, extents.at(dimension), placement);
    return placement;
}

bool canOverlapRunUnmasked(const Draft& draft, const analysis::Variance& variance) {
    return !ir::anyNode(draft.kernel, draft.kernel.body, [&](const ir::Node& node) {
        return ir::has(node.op, ir::kBranch | ir::kMayFail) && std::ranges::any_of(node.args, [&](Value arg) {
                   return variance.differs(arg, analysis::Variance::kWritten);
               });
    });
}

Value takesBody(ir::Builder& build, const ir::Node& branch, Value selector, std::size_t body) {
    if (branch.op == Op::If) return body == 0 ? selector : build.unary(Op::Not, selector);
    Value matches = build.boolean(false);
    for (std::size_t index = 0; index < branch.cases.size(); ++index) {
        if (index != body && body < branch.cases.size()) continue;
        for (const int key : branch.cases[index]) matches = build.either(matches, build.equals(selector, key));
    }
    return body < branch.cases.size() ? matches : build.unary(Op::Not, matches);
}

}  // namespace bytelift::schedule
