// The transformations that fit a kernel to one kind of launch. None changes a result or an exception.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/id_space.hpp"

namespace bytelift::variant {

/// A kernel on its way to becoming one variant.
struct Draft {
    ir::Function kernel;
    std::vector<ir::Memory> memories;
    Tiling tiling;
    bool fastMath = false;
    /// What was done or could not be done, each with the position in the Java that it is about.
    std::set<std::pair<int, std::string>> remarks;

    void remark(const ir::Node& about, std::string text) { remarks.emplace(about.position, std::move(text)); }
};

/// Folds, and removes what the pass before has made needless.
void cleanUp(Draft& draft);

/// Makes the ids the coordinates of `space`, and drops the guards that its extents take care of. The kernel must still
/// have the nodes that `space` names.
void remapIds(Draft& draft, const analysis::TileSpace& space);

/// Adds a second version of the kernel for tiles away from the borders, without the clamps and tests that borders need.
void versionInterior(Draft& draft);

/// Makes loops count from zero where that lets all items count alike, and computes other running sums from the count.
void normalizeCounters(Draft& draft);

/// Writes out short loops of fixed length, innermost first.
void unrollLoops(Draft& draft);

/// Makes the group size a constant, and writes out the short loops round barriers that it decides.
void fixGroupSize(Draft& draft, const std::array<int, 3>& size);

/// Lets a group of threads fetch what its items share in a loop into local memory, Tiling::depth iterations at a time.
void stageLoads(Draft& draft);
void noteStagedBytes(const Draft& draft, TilingTraits& traits);

/// Turns division by a value that many items or iterations share into multiplication.
void reduceDivisions(Draft& draft);

/// Gives loops with index checks a version that checks a counter's whole range beforehand, and other indices without
/// a branch. The loop as written remains, for the items that fail.
void cheapenChecks(Draft& draft);

/// Makes each thread run a tile of work items in step. The kernel's hints must allow it.
void tile(Draft& draft, const analysis::TileSpace& space);

/// Fills in the tiling hints of a kernel whose interface is otherwise complete.
void findTilingHints(ir::Module& module, const analysis::IdSpace& ids);

}  // namespace bytelift::variant
