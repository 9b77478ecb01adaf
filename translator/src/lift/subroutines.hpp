// Lifts a method once for all calls whose arguments refer to the same things. linker.hpp joins it to the kernel.
//
// Its arguments, its results and the contents of the item's own objects travel in registers (registers.hpp).
#pragma once

#include <optional>

#include "lift/machine.hpp"

namespace bytelift::lift {

/// If the method cannot be a subroutine, gives nothing with `mayExpand`, and otherwise refuses the call.
std::optional<Operand> callSubroutine(Machine& machine, const Member& method, const std::vector<Operand>& arguments,
                                      bool mayExpand);

}  // namespace bytelift::lift
