// The passes that fit a kernel to one kind of launch. None changes a result or an exception. schedule_pipeline.cpp has
// their order.
#pragma once

#include "analysis/id_space.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

/// Folds, and removes what the pass before has made needless.
void cleanUp(Draft& draft);

/// Remarks on the checks that remain.
void noteChecks(Draft& draft);

/// Makes the ids coordinates along axes, and drops the guards that their extents take care of. The kernel must still
/// have the nodes that `ids` names.
void mapIds(Draft& draft, const analysis::IdSpace& ids);

/// Makes loops count from zero where that lets all items count alike, and computes running indices from the count.
void normalizeCounters(Draft& draft);

/// Makes an axis of the loops that carry nothing and have one range. Returns whether there were any.
bool spreadLoops(Draft& draft);

/// Makes the schedule's axes x, y and z, and marks its loops.
void assignAxes(Draft& draft);

/// Makes all threads of a tile take one path to the loops with this mark and through them, with predicates in place of
/// branches. Without a mark, to the loads that the schedule transposes.
void convertBranches(Draft& draft, ir::LoopMark mark);

/// Distributes the iterations of the shared loops cyclically along an axis of the tile.
void shareLoops(Draft& draft);

/// Lets a tile's threads fetch the loads of the staged loops, and those that it transposes, through local memory.
void stageLoads(Draft& draft);

/// Adds a second version of the kernel for tiles away from the borders, without the clamps and tests that borders need.
void versionInterior(Draft& draft);

/// For estimates only: leaves nothing but that version. Gives the axes that have borders.
Causes assumeInterior(Draft& draft);

/// Fully unrolls short loops of fixed length, innermost first, and partly unrolls the loops that are marked for it.
void unrollLoops(Draft& draft);

/// Makes the group size a constant, and unrolls the short loops with barriers whose length it decides.
void fixGroupSize(Draft& draft, const std::array<int, 3>& size);

/// What stands in the way of serializeGroups, and what it needs. The group's size must be fixed.
GroupForm describeGroups(const Draft& draft);

/// Makes one thread run all items of a group, in a loop between each two barriers. Tiling must follow, and then
/// dropBarriers.
void serializeGroups(Draft& draft, const std::array<int, 3>& size);
void dropBarriers(ir::Function& function);

/// Turns division by a value that many items or iterations share into multiplication.
void reduceDivisions(Draft& draft);

/// Gives loops with index checks a version that checks a counter's whole range beforehand, and other indices without
/// a branch. The loop as written remains, for the items that fail.
void cheapenChecks(Draft& draft);

/// Moves hand-over points out of loops that have no effects. Every index must be checked or proved. Returns whether
/// there were any.
bool deferHandOvers(Draft& draft);

/// Adds a version of the kernel that a thread runs for as long as none of its items gets to a hand-over point. Returns
/// whether there are such points.
bool restartHandOvers(Draft& draft);

/// Makes each thread run its items of a tile in step. `accumulators` are the memories that get bins, if any do.
void tile(Draft& draft, const std::map<int, ir::AtomicKind>& accumulators);

/// Makes accesses to neighbouring elements contiguous, wide or transposed ones.
void combineAccesses(Draft& draft);

/// Lets a group run several tiles, and gather their atomics on `memories` in bins that it flushes at the end.
void privatizeAtomics(Draft& draft, const std::map<int, ir::AtomicKind>& memories);

}  // namespace bytelift::schedule
