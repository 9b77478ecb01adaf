#pragma once

#include <string>

#include "lift/machine.hpp"

namespace bytelift::lift {

/// The message (JEP 358) for the current instruction meeting a null that the instruction `producer` pushed.
/// Empty where the JVM gives none.
std::string nullMessage(const Frame& frame, int producer);

}  // namespace bytelift::lift
