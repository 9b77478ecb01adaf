// Fields of every kind of object. Objects passed here are not null, and `field` names the declaring class.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// `named` is the reference as the bytecode has it.
Operand getStatic(Machine& machine, const MemberRef& named);
void putStatic(Machine& machine, const MemberRef& field, const Operand& value);
Operand getField(Machine& machine, const Operand& object, const MemberRef& field);
void putField(Machine& machine, const Operand& object, const MemberRef& field, const Operand& value);

/// The value at a fixed path, as the launch found it.
Operand readPath(Machine& machine, const HostPath& path, const Member* field = nullptr);
/// The host's value of a field of the receiver, whether or not the kernel assigns it.
Operand readReceiverField(Machine& machine, const Member& field);
/// Notes that the kernel changes `field` of host objects, and gives its column.
int writableColumn(Machine& machine, const MemberRef& field);
/// The fields of an object that the kernel makes, in the order of their slots.
std::vector<MemberRef> fieldsOf(Machine& machine, const std::string& className);

}  // namespace bytelift::lift
