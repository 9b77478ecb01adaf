// Exceptions as objects: comparing them, and adding suppressed ones, as try-with-resources does.
//
// In a kernel that does either, each exception carries a number that is unique within the item. Its parts are then the
// operands of its recipe, that number, its fields if it keeps any, and the exceptions that it has suppressed.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Empty unless both are exceptions that the kernel has made, or null.
std::optional<Value> areSameException(Machine& machine, const Operand& a, const Operand& b);

/// Throwable.addSuppressed(). Returns false unless `exception` is one that the kernel has made.
bool tryAddSuppressed(Machine& machine, const Operand& exception, const Operand& suppressed);

}  // namespace bytelift::lift
