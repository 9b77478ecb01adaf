// Elements of every kind of array. Arrays passed here are not null; `letter` is the instruction's type.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// One element of a primitive array, whose index has been checked.
struct Place {
    int memory = -1;
    Value index;
};

Value arrayLength(Machine& machine, const Operand& array);
Operand loadElement(Machine& machine, const Operand& array, char letter, Value index);
void storeElement(Machine& machine, const Operand& array, char letter, Value index, const Operand& value);
Place checkedPlace(Machine& machine, const Referent& array, char letter, Value index);

/// The group's memory for the local array at `path`.
int localMemory(Machine& machine, PathId path);
/// Zeroes the local arrays that earlier rounds found. Comes first in the kernel.
void clearLocalArrays(Machine& machine);
/// A scratch array with the first `length` elements of `array`.
Operand copyOf(Machine& machine, const Operand& array, Value length, int ordinal = 0);

}  // namespace bytelift::lift
