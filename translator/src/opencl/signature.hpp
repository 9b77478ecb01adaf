#pragma once

#include "ir/ir.hpp"

namespace bytelift::opencl {

/// Gives the kernel's interface its function name and arguments.
void chooseSignature(ir::Module& module);

}  // namespace bytelift::opencl
