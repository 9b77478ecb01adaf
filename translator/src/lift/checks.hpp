// Java's own checks. A failure goes to a handler if one takes it, and otherwise ends the item.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Whether the kernel has opted out of index checks, and no handler relies on them here.
bool isUnchecked(const Machine& machine);

void checkIndex(Machine& machine, Value index, Value length);
void checkIndex(Machine& machine, Value index, Value length, const MakeRecipe& exception);
void require(Machine& machine, Value condition, const MakeRecipe& exception);
[[noreturn]] void fail(Machine& machine, const MakeRecipe& exception);

}  // namespace bytelift::lift
