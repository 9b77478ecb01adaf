#pragma once

#include <string>

#include "opencl/expressions.hpp"

namespace bytelift::opencl {

enum class BarrierStyle : std::uint8_t {
    Plain,
    /// A work item may not return while others wait at a barrier. So where items can fail or part ways, the kernel
    /// becomes a loop around one barrier: each item runs up to its next barrier, failure or end, notes where to
    /// resume, and meets the rest. The group leaves together once an item has failed or all have ended.
    Rendezvous,
};

/// The statements of a function, indented, without its braces. Parameters are named through `expressions`.
std::string writeBody(const ir::Module& module, const ir::Function& function, Symbols& symbols,
                      Expressions& expressions, BarrierStyle style);

}  // namespace bytelift::opencl
