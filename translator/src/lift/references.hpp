// Questions about references: null, identity and class.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

Operand hostReference(Machine& machine, PathId fixed);
/// The same object as a member of the heap. `referent` is Fixed or Heap.
Referent inHeap(Machine& machine, const Referent& referent);
/// Loads from a buffer that never changes, at most once for each index.
Value lookUp(Machine& machine, int memory, Value index);

/// Gives `operand` without its null. The exception has the JVM's message for the current instruction, unless given.
Operand requireNonNull(Machine& machine, Operand operand, const MakeRecipe& exception = {});
/// Nobody else can see an object that the item made, so its lock needs no code. Any other is refused.
void lock(Machine& machine, const Operand& object);
Value areSameObject(Machine& machine, const Operand& a, const Operand& b);

/// Empty for null.
std::vector<std::string> classesOf(Machine& machine, const Referent& referent);
/// Whether the non-null `referent` has one of `classNames`, which are among its classes.
Value hasClassAmong(Machine& machine, const Referent& referent, const std::vector<std::string>& classNames);
Operand classObject(Machine& machine, const std::string& className);
/// What getClass() gives for the non-null `operand`, or Enum.getDeclaringClass().
Operand classObjectOf(Machine& machine, const Operand& operand, bool declaringEnum);
Value isInstance(Machine& machine, const Operand& operand, const std::string& className);
Operand checkCast(Machine& machine, Operand operand, const std::string& className);
/// Fails with an ArrayStoreException unless `operand` may be an element of `arrayClass`.
/// Returns what is left of `operand` for an array of this class.
Operand checkArrayStore(Machine& machine, const Operand& operand, const std::string& arrayClass);

}  // namespace bytelift::lift
