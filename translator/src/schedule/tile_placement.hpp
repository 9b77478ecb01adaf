// Which items a thread runs.
//
// A tile at the edge moves back inside the range, so that all its items are real and its loads need no masks. The
// items that it then has in common with the tile before, the overlap, are not its own, and must store nothing.
#pragma once

#include <array>
#include <vector>

#include "analysis/variance.hpp"
#include "ir/builder.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// One value for each column and row of a thread's items.
using Copies = std::vector<ir::Value>;

struct TilePlacement {
    std::array<ir::Value, 2> start;
    std::array<ir::Value, 2> ownStart;
    std::array<Copies, 2> coordinates;
    Copies isOwn;
    ir::Value hasNoOverlap;
};

/// Opens a tiled kernel: padding threads return, and the others work out their items.
TilePlacement placeTile(ir::Builder& build, const Draft& draft);

/// The overlap does not read what the kernel writes. So it can run unmasked only if nothing from there steers it.
/// That goes for an element that is the same for all items too, since a guard may let only one of them write it.
bool canOverlapRunAlong(const Draft& draft, const analysis::Variance& variance);

/// Whether an item with this selector takes one body of an If or a Switch.
ir::Value takesBody(ir::Builder& build, const ir::Node& branch, ir::Value selector, std::size_t body);

}  // namespace bytelift::schedule
