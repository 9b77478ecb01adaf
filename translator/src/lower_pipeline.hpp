// The order of the passes in lower/.
#pragma once

#include "bytelift/internal/compiler.hpp"
#include "ir/ir.hpp"
#include "opencl/barriers.hpp"

namespace bytelift::lower {

/// Runs the passes that the target needs, and says how the barriers are to be written.
opencl::BarrierStyle lower(ir::Module& module, const Target& target, const StageObserver& onStage);

}  // namespace bytelift::lower
