#include "variant/tile_placement.hpp"

#include <algorithm>
#include <bit>

namespace bytelift::variant {
namespace {

using ir::Op;
using ir::Value;

/// Where a thread's `copy`th vector or item lies in its tile, along one axis.
Value offsetOf(ir::Builder& build, const Tiling& tiling, int axis, int copy) {
    // A thread reads this many staged neighbours in one load.
    constexpr int kWidestLoad = 4;
    const int threads = tiling.threadsPerTile().at(axis);
    const int run =
        tiling.depth > 0 && tiling.rows > 1 ? std::min(axis == 0 ? tiling.columns : tiling.rows, kWidestLoad) : 1;
    const int lanes = axis == 0 ? tiling.lanes : 1;
    const Value thread = build.binary(Op::And, build.launchValue(Op::GlobalId, axis), build.integer(threads - 1));
    return build.exact(Op::Add, build.exact(Op::Multiply, thread, build.integer(run)),
                       build.integer(std::int64_t{copy / run * run * threads + copy % run} * lanes));
}

void returnIf(ir::Builder& build, Value condition) {
    const Value guard = build.open(Op::If, {condition});
    build.enter(guard);
    build.append({.op = Op::Return});
    build.leave();
    build.enter(guard);
    build.jump(Op::Break, guard);
    build.leave();
}

}  // namespace

TilePlacement placeTile(ir::Builder& build, const analysis::TileSpace& space) {
    const Tiling& tiling = space.tiling();
    const std::array<Value, 3> extents = space.extents(build);
    std::array<Value, 2> firstOwn;
    Value isPadding = build.binary(Op::LessOrEqual, extents[2], build.launchValue(Op::GlobalId, 2));
    for (const int axis : {0, 1}) {
        const Value shift = build.integer(std::countr_zero(static_cast<unsigned>(tiling.threadsPerTile().at(axis))));
        const Value tile = build.binary(Op::ShiftRight, build.launchValue(Op::GlobalId, axis), shift);
        firstOwn.at(axis) = build.exact(Op::Multiply, tile, build.integer(tiling.itemsPerTile().at(axis)));
        isPadding = build.binary(Op::Or, isPadding, build.binary(Op::LessOrEqual, extents.at(axis), firstOwn.at(axis)));
    }
    // A group that stages is one tile, so none is padding.
    if (tiling.depth == 0) returnIf(build, isPadding);

    TilePlacement placement{
        .isOwn = Copies(static_cast<std::size_t>(tiling.columns * tiling.rows), build.boolean(true)),
        .hasNoGuests = build.boolean(true)};
    for (const int axis : {0, 1}) {
        const int size = tiling.itemsPerTile().at(axis);
        const Value start = placement.start.at(axis) =
            size == 1 ? firstOwn.at(axis)
                      : build.binary(Op::Min, firstOwn.at(axis),
                                     build.exact(Op::Subtract, extents.at(axis), build.integer(size)));
        placement.hasNoGuests =
            build.binary(Op::And, placement.hasNoGuests, build.binary(Op::Equal, start, firstOwn.at(axis)));
        for (int copy = 0; copy < std::ssize(placement.isOwn); ++copy) {
            const Value offset =
                offsetOf(build, tiling, axis, axis == 0 ? copy % tiling.columns : copy / tiling.columns);
            Value id = build.exact(Op::Add, start, offset);
            if (axis == 0 && tiling.lanes > 1) id = build.binary(Op::Add, id, build.launchValue(Op::Lane, 0));
            placement.ids.at(axis).push_back(id);
            placement.isOwn[copy] =
                build.binary(Op::And, placement.isOwn[copy], build.binary(Op::LessOrEqual, firstOwn.at(axis), id));
        }
    }
    return placement;
}

}  // namespace bytelift::variant
