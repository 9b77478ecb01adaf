#pragma once

#include <string_view>

#include "bytelift/translator/diagnostic.hpp"

namespace bytelift::lift {

const char* adviceForCallerOf(std::string_view className);

/// The advice of a refusal is for whoever wrote the refused line. If that lies in a library, this replaces it with
/// what the library's caller can do.
void adviseCaller(Diagnostic& refusal);

inline constexpr const char* kRandomAdvice =
    "Draw from Philox, or from a new SplittableRandom(seed + id) that the work item makes.";

}  // namespace bytelift::lift
