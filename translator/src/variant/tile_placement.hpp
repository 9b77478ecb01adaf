#pragma once

#include "variant/variant_passes.hpp"

namespace bytelift::variant {

/// One value for each column and row of a thread's items.
using Copies = std::vector<ir::Value>;

struct TilePlacement {
    std::array<ir::Value, 2> start;  ///< The tile's first item.
    std::array<Copies, 2> ids;
    Copies isOwn;
    ir::Value hasNoGuests;
};

/// Opens a tiled kernel: padding threads return, and the others work out their items.
/// A tile at the edge moves back inside the range, so that all its items are real and its loads need no masks.
/// The items that it then has in common with the tile before are not its own, and must store nothing.
TilePlacement placeTile(ir::Builder& build, const analysis::TileSpace& space);

}  // namespace bytelift::variant
