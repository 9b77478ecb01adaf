// Arrays of objects in private memory. Each value in the shape of the elements has an array of its own.
//
// A cell needs a fixed length, and code for each element at each access. These need neither. But the lifter cannot
// see which of their elements are alive, so the arrays and changing objects among those move to arenas.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Makes `count` elements from `offset` on null, once the allocation's length has been set.
void clearObjects(Machine& machine, int allocation, Value offset, Value count);
/// The index has been checked.
Operand loadObject(Machine& machine, const Referent& array, Value index);
void storeObject(Machine& machine, const Referent& array, Value index, const Operand& element);

}  // namespace bytelift::lift
