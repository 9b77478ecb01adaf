#pragma once

#include <string>

#include "bytelift/internal/schedule.hpp"
#include "bytelift/internal/target.hpp"
#include "ir/ir.hpp"
#include "opencl/barriers.hpp"

namespace bytelift::opencl {

/// An OpenCL C 1.2 program, from a module that has been scheduled and lowered.
std::string emit(const ir::Module& module, const VariantSpec& variant, const Target& target, BarrierStyle style);

}  // namespace bytelift::opencl
