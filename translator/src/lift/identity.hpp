// Java's == on references.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

Value areSameObject(Machine& machine, const Operand& a, const Operand& b);

}  // namespace bytelift::lift
