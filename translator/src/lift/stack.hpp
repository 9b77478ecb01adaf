// The operand stack and locals of the current frame, with the type checks of a bytecode verifier.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// For a descriptor letter of a primitive.
Type typeOfLetter(char letter);

void push(Machine& machine, Operand operand);
void push(Machine& machine, Value value);
Operand popAny(Machine& machine);
Value popValue(Machine& machine, Type type);
Operand popReference(Machine& machine);
Operand pop(Machine& machine, const std::string& descriptor);
/// In the order of the parameters.
std::vector<Operand> popArguments(Machine& machine, const std::string& methodDescriptor, bool hasReceiver);

/// Gives the contents of a local the name that the source has for it at `pc`.
void nameAfterLocal(Machine& machine, int slot, int pc);

}  // namespace bytelift::lift
