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

/// Items in the overlap skip loads of memory that the kernel writes, so they can run unmasked only if no branch or
/// check depends on such a load. Even a shared element counts, since a guard may let only one item write it.
bool canOverlapRunUnmasked(const Draft& draft, const analysis::Variance& variance);

/// Whether an item with this selector takes one body of an If or a Switch.
ir::Value takesBody(ir::Builder& build, const ir::Node& branch, ir::Value selector, std::size_t body);

}  // namespace bytelift::schedule
