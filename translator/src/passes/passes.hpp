// The transformations of the IR. None changes a result or an exception.
#pragma once

#include "bytelift/translator/host_facts.hpp"
#include "ir/ir.hpp"

namespace bytelift::passes {

/// Removes regions that nothing needs, joins short-circuit tests, and turns small branches into selects and checks.
void reduceRegions(ir::Function& function);

/// Rebuilds the function with folding, value numbering, known branches, and loads answered by earlier accesses.
void simplify(ir::Function& function, std::size_t memoryCount, bool fastMath);

/// Removes values that nothing uses, and stores to private or local memory that nothing reads.
void removeDeadCode(ir::Function& function, const std::vector<ir::Memory>& memories);

/// Moves computations out of the loops that they do not depend on.
void hoistInvariants(ir::Function& function);

/// Computes the final value of an induction variable before its loop, which makes it one of the outer loop too.
/// Returns whether there was any.
bool closeInductions(ir::Function& function, bool fastMath);

/// Makes a counter of what a loop tests, such as `i + 3`. Returns whether there was such a loop.
bool shiftCounters(ir::Function& function, bool fastMath);

/// Chooses between `if ... else` and an early exit, so that the code nests little and needs few jumps.
void arrangeBranches(ir::Function& function);

/// Rewrites the indices of buffers and segments, which come from byte offsets, as an array's would be written.
/// Returns whether there were any.
bool factorIndices(ir::Module& module);

/// Whether the node loads from, or stores to, a buffer or a segment.
bool isViewAccess(const ir::Module& module, const ir::Node& node);

/// Gives loops over buffers and segments an int counter, and computes their running offsets from it.
/// Returns whether it changed any. `facts` may be null.
bool countOffsets(ir::Module& module, HostFacts* facts);

/// Turns stable inputs into constants where that pays: loop bounds, divisors and the strides of indices.
/// Returns whether there were any.
bool specialize(ir::Module& module, HostFacts& facts);

/// Removes the checks that always pass or whose proof is in `proved`, and marks such arithmetic kAlwaysProved.
/// A proved branch gets a constant condition.
void applyProofs(ir::Function& function, const std::vector<bool>& proved);

/// Keeps an element that a loop reads or updates in a variable: one load before the loop, and one store after it.
void promoteToVariables(ir::Function& function);

/// Carries what a loop stores to the next few iterations, which then need not load it.
void forwardStores(ir::Function& function, bool fastMath);

/// Drops the zeroing of local elements that are stored before they are read, and if possible the barrier after it.
void trimLocalClears(ir::Function& kernel, const std::vector<ir::Memory>& memories, const std::array<int, 3>& group);

/// Expands calls of `functions` in place.
void inlineCalls(ir::Function& function, const std::vector<ir::Function>& functions);

/// Drops the inputs, buffers and sites that the kernel no longer uses, and fills in the rest of its interface.
void completeInterface(ir::Module& module);

/// Moves the barriers that come before all jumps out of a block in front of it.
void narrowBlocks(ir::Function& function);

}  // namespace bytelift::passes
