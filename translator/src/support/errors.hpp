// Ways to stop a translation. The lifter adds the Java call chain on the way out.
#pragma once

#include <string>

namespace bytelift {

[[noreturn]] void unsupported(std::string reason, std::string advice);
[[noreturn]] void overLimit(std::string reason, std::string advice);
[[noreturn]] void badInput(std::string reason, std::string advice = "Compile the class again.");
[[noreturn]] void internalError(std::string reason);

}  // namespace bytelift
