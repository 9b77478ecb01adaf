// Ways to stop a translation. The lifter adds the Java call chain on the way out.
#pragma once

#include <string>

namespace bytelift {

[[noreturn]] void unsupported(std::string reason, std::string advice);
[[noreturn]] void overLimit(std::string reason, std::string advice);
[[noreturn]] void badInput(std::string reason, std::string advice = "Compile the class again.");
[[noreturn]] void internalError(std::string reason);

inline constexpr const char* kHostArraysAdvice =
    "Allocate an array of primitives on the host, and give each work item a part of it.";
inline constexpr const char* kNestingAdvice =
    "Use a table or a loop in place of nested tests and long chains of calls.";
inline constexpr const char* kSizeAdvice =
    "Split it into several kernels, or use loops and arrays in place of repeated calls and variables.";

}  // namespace bytelift
