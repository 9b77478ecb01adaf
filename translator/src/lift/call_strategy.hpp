// Which calls become subroutines: those of a recursion that nothing bounds, and repeated ones in a large kernel.
// All others are expanded in place, where proofs and schedules can see through them.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// In nodes. A smaller method is not worth a call.
inline constexpr int kSmallestFunction = 40;

Operand callSubroutineOrExpand(Machine& machine, const Member& method, std::vector<Operand> arguments);

// Each of these ends the round when it finds that expanding will not do.
void watchRecursion(Machine& machine, const Member& method);
void useSubroutinesIfLarge(Machine& machine);

}  // namespace bytelift::lift
