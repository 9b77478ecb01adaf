#pragma once

#include <optional>
#include <string>

#include "ir/ir.hpp"

namespace bytelift::ir {

/// Raises an internal error unless: each node stands in one body; operands are visible and well typed, lanes included;
/// jumps target enclosing regions with matching values; every body ends in an exit or in a region that never completes,
/// and has neither earlier. It does not check that divisions and accesses are guarded.
void verify(const Module& module);
/// The same for a variant of the module's kernel.
void verify(const Module& module, const Function& function);

struct Fault {
    Value node;  ///< None for an empty body.
    std::string reason;
};

/// The first thing that verify() would complain of.
std::optional<Fault> findFault(const Module& module, const Function& function);

}  // namespace bytelift::ir
