// Passes that fit a finished variant to one driver. They come last, since folding would undo them.
#pragma once

#include "ir/ir.hpp"
#include "opencl/barriers.hpp"

namespace bytelift::lower {

/// `-x` becomes `opaque(-x)` where it may wrap.
void hideNegation(ir::Function& function, bool fastMath);

/// `(long) x` becomes `(long) opaque(x)` where x may have wrapped. A wrapping sum with a large constant is hidden too.
void hideWidening(ir::Function& function, bool fastMath);

/// Keeps a driver from seeing the step of a counter that may wrap.
void hideCounters(ir::Function& function, bool fastMath);

/// Gives LoopMark::MixedCounter to the loops that need it.
void markMixedCounters(ir::Function& function);

/// `x + y` on floats becomes `x + (y | zero)`, with a zero that the driver cannot know, if y may be a constant zero.
void hideZeros(ir::Function& function, bool fastMath);

/// `a / b` on floats becomes `(float) (4.0 * a / (4.0 * b))`, and likewise for roots.
void divideInDouble(ir::Function& function, bool fastMath);

/// Computes on floats where doubles only hold floats. `(float) Math.f(x)` then keeps to OpenCL's bound for floats.
void narrowDoubles(ir::Function& function, bool fastMath);

/// Doubles become the longs that hold their bits, in memory too, and their operations become calls of the library.
void softenDoubles(ir::Module& module);

/// Quotients and roots of floats become calls of the library, which corrects the device's estimates.
void correctDivision(ir::Module& module);

/// Float operations that may meet a denormal get a test, and calls of the library as its other arm.
void keepDenormals(ir::Module& module);

/// Gives the library's functions their bodies.
void linkLibrary(ir::Module& module);

/// Whether the kernel has a 64-bit atomic that two of 32 bits cannot stand for. They can where all updates of an array
/// add, or do the same bit operation, and nothing looks at the elements meanwhile.
bool needsWholeLongAtomics(const ir::Module& module);

/// `while (c) ...` becomes `for (long trips = 1; c && trips != 0; trips++) ...`, unless the loop is counted or is the
/// barrier style's to write. It also drops each request that the driver unroll a loop.
void giveLoopsAWayOut(ir::Function& function, bool fastMath, opencl::BarrierStyle style);

/// Ends each segment that may fail with a barrier, for BarrierStyle::Voted.
void addMeetingPoints(ir::Function& kernel, const std::vector<ir::Memory>& memories);

}  // namespace bytelift::lower
