// Objects and arrays that the kernel makes. An object that never changes is a tuple of
// values, one that does is a cell of variables, and a primitive array is a slot of private memory. An allocation has
// one more cell or slot than there are references to its earlier results, and takes one that none of them uses.
// Where their number has no bound, it moves to an arena: see arenas.hpp.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// `lengths` are for the outermost dimensions. `ordinal` tells apart several calls for one instruction.
Operand allocateArray(Machine& machine, const std::string& className, const std::vector<Value>& lengths,
                      int ordinal = 0);

/// Makes an object and runs its constructor.
Operand construct(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments);
/// The same, also for a class whose objects are otherwise left to the host.
Operand constructOnDevice(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments);
/// Object.clone() of a non-null object.
Operand cloneObject(Machine& machine, const Operand& original);
Operand box(Machine& machine, Primitive type, Value value);
/// A number that no other object of this work item has. It is only kept up if the kernel compares such objects.
Value freshIdentity(Machine& machine);
/// An object with an identity of its own, whose fields never change.
Operand snapshotOf(Machine& machine, const std::string& className, std::vector<Operand> fields);

}  // namespace bytelift::lift
