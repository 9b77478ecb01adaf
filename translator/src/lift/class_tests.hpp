// The classes of references: instanceof, casts and getClass().
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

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
