#pragma once

#include <string>

#include "opencl/barriers.hpp"
#include "opencl/expressions.hpp"

namespace bytelift::opencl {

/// The statements of a function, indented, without its braces. Parameters are named through `expressions`.
std::string writeBody(const ir::Module& module, const ir::Function& function, Symbols& symbols,
                      Expressions& expressions, BarrierStyle style);

}  // namespace bytelift::opencl
