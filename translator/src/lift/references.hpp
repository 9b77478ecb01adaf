// References to the host's objects, and tests for null.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

Operand hostReference(Machine& machine, PathId fixed);
/// The same object as a member of the heap. `referent` is Fixed or Heap.
Referent inHeap(Machine& machine, const Referent& referent);
/// Loads from a buffer that never changes, at most once for each index.
Value loadInvariant(Machine& machine, int memory, Value index);

/// Gives `operand` without its null. The exception has the JVM's message for the current instruction, unless given.
Operand requireNonNull(Machine& machine, Operand operand, const MakeRecipe& exception = {});
/// Nobody else can see an object that the item made, so its lock needs no code. Any other is refused.
void lock(Machine& machine, const Operand& object);

/// Whether `test` holds for the referent that `operand` denotes. The test must be safe for the others too.
Value holdsFor(Machine& machine, const Operand& operand, const std::function<Value(const Referent&)>& test);
/// Without facts, a fixed path is assumed not to be null unless the program itself tests it.
Value isNull(Machine& machine, const Referent& referent, bool isTestedByProgram);

}  // namespace bytelift::lift
