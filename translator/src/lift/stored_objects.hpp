// References that the kernel stores in the host's arrays, as in `out[i] = new Result(x, y)`.
//
// The device writes the values of what is stored into buffers beside the array, and the host makes the objects after
// the launch. One item owns each element that is assigned, and only that item sees the new reference. That is a legal
// order of events as long as nothing orders the items, so such a kernel may have no barriers and only one launch pass.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Whether the kernel assigns elements of this array of the host's, or of one that may be the same.
bool isStoredTo(Machine& machine, const Referent& array);
/// Ends the round unless the kernel was known to assign to arrays of this class.
void noteStoreTo(Machine& machine, const Referent& array);

// The array is in the heap, and `place` counts in the heap's elements.
Operand loadStored(Machine& machine, const Referent& array, Value place, const Operand& original);
void storeInHostArray(Machine& machine, const Referent& array, Value index, Value place, const Operand& element);

/// At the start of the kernel.
void requireLaunchFitsStores(Machine& machine);
void finishStoredObjects(Machine& machine);

}  // namespace bytelift::lift
