// Lambdas and method references that the kernel makes.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Whether calling `method` on the lambda runs its body, rather than a default method.
bool implementsMethod(Machine& machine, const Referent& lambda, const MemberRef& method);
Operand invokeLambda(Machine& machine, const MemberRef& method, std::vector<Operand> arguments);

}  // namespace bytelift::lift
