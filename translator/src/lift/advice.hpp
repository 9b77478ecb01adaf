#pragma once

#include <string_view>

#include "bytelift/translator/diagnostic.hpp"
#include "support/errors.hpp"

namespace bytelift::lift {

const char* adviceForCallerOf(std::string_view className);

/// The advice of a refusal is for whoever wrote the refused line. If that lies in a library, this replaces it with
/// what the library's caller can do, unless it is about the caller's own class.
void adviseCaller(Diagnostic& refusal);

// Advice that several refusals share. AdviceTest follows each piece, these and all others.
inline constexpr const char* kTextAdvice =
    "Read strings with charAt, and build text in a char[]. For a message, use + in one expression.";
inline constexpr const char* kCopyAdvice = "Copy the elements in a loop.";
inline constexpr const char* kAtomicsAdvice = "Use Atomics on a plain array, or an AtomicInteger or AtomicLong.";
inline constexpr const char* kHashAdvice = "Give its class a hashCode() and an equals(), or make it a record.";
inline constexpr const char* kNumbersAdvice = "Keep their numbers in an array, and go over that in a loop.";
inline constexpr const char* kOnHostAdvice =
    "Make this call before or after the launch, and pass its numbers in an array.";
inline constexpr const char* kOnlyThrowAdvice = "Only throw or print it, and decide by the numbers that it comes from.";
inline constexpr const char* kOwnFieldAdvice = "Keep what the handler needs in a field of your own.";
inline constexpr const char* kShortMessageAdvice = "Build the message from fewer values.";
inline constexpr const char* kRandomAdvice =
    "Draw from Philox, or from a new SplittableRandom(seed + id) that the work item makes.";

}  // namespace bytelift::lift
