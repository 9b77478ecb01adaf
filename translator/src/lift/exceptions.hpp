// Exceptions that the kernel makes, throws and catches.
//
// An exception is a recipe with its operands. The device knows its class, which is enough to choose the handler while
// lifting, so a throw is a jump. Only the host builds the object, if no handler takes it.
#pragma once

#include <optional>

#include "lift/machine.hpp"

namespace bytelift::lift {

inline constexpr const char* kThrowable = "java/lang/Throwable";

/// Whether some handler guards the current instruction.
bool isInTry(const Machine& machine);

/// What those handlers take. An empty name stands for everything.
std::set<std::string> caughtClasses(const Machine& machine);

/// For what a subroutine gives back beside its result. Null is among its referents.
void throwUnlessNull(Machine& machine, const Operand& exception);
/// Jumps to the handler of the recipe's exception unless `condition` holds. Returns false if it has none.
bool requireOrCatch(Machine& machine, Value condition, const Recipe& recipe, const std::vector<Value>& operands);
[[noreturn]] void throwObject(Machine& machine, const Operand& exception);

Operand constructException(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments);
/// The methods of the JDK's own exceptions. Empty for any other.
std::optional<Operand> tryExceptionMethod(Machine& machine, const MemberRef& method,
                                          const std::vector<Operand>& arguments, bool isExact);

}  // namespace bytelift::lift
