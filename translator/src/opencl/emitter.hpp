#pragma once

#include <string>

#include "ir/ir.hpp"

namespace bytelift::opencl {

/// An OpenCL C 1.2 program. `kernel` is a variant of the module's kernel function.
std::string emit(const ir::Module& module, const ir::Function& kernel, const Variant& variant);

}  // namespace bytelift::opencl
