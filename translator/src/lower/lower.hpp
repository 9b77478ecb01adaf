// Passes that fit a finished variant to one driver. They come last, since folding would undo them.
#pragma once

#include "bytelift/internal/compiler.hpp"
#include "ir/ir.hpp"
#include "opencl/barriers.hpp"

namespace bytelift::lower {

/// `-x` becomes `opaque(-x)` where it may wrap.
void hideNegation(ir::Function& function, bool fastMath);

/// `(long) x` becomes `(long) opaque(x)` where x may have wrapped.
void hideWidening(ir::Function& function, bool fastMath);

/// `a / b` on floats becomes `(float) (4.0 * a / (4.0 * b))`, and likewise for roots.
void divideInDouble(ir::Function& function, bool fastMath);

/// `while (c) ...` becomes `for (long turns = 1; c && turns != 0; turns++) ...`, unless the loop is counted or is the
/// barrier style's to write. No loop is left for the driver to unroll.
void giveLoopsAWayOut(ir::Function& function, bool fastMath, opencl::BarrierStyle style);

/// Runs the passes that the target needs, and says how the barriers are to be written.
opencl::BarrierStyle lower(ir::Module& module, const Target& target, const StageObserver& onStage);

}  // namespace bytelift::lower
