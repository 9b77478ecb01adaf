#pragma once

#include <string>

#include "opencl/expressions.hpp"

namespace bytelift::opencl {

/// PoCL adds barriers of its own to loops that it finds every item of a group reaches. It cannot tell that this is
/// false.
constexpr std::string_view kNeverInGroup = "get_local_id(0) >= get_local_size(0)";

enum class BarrierStyle : std::uint8_t {
    Plain,
    /// PoCL miscompiles barriers that a group may branch round, even by running a loop no times. So here every item
    /// passes every barrier, and goes round each loop at least once. One that has jumped notes where to, and skips
    /// the code in between. This takes barriers that are simple and uniform, and no failures.
    Unskipped,
    /// A work item may not return while others wait at a barrier. So where items can fail or part ways, the kernel
    /// becomes a loop around one barrier: each item runs up to its next barrier, failure or end, notes where to
    /// resume, and meets the rest. The group leaves together once an item has failed or all have ended.
    Rendezvous,
};

/// The statements of a function, indented, without its braces. Parameters are named through `expressions`.
std::string writeBody(const ir::Module& module, const ir::Function& function, Symbols& symbols,
                      Expressions& expressions, BarrierStyle style);

}  // namespace bytelift::opencl
