// Which byte offsets are multiples of an element's size, so that memory can be indexed by whole elements.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// The greatest power of two, up to `most`, that divides `value` in every launch that meets the assumptions.
/// It guesses that a loop keeps a value as divisible as it starts.
std::int64_t knownFactor(Machine& machine, Value value, std::int64_t most);

/// Spoils the round if a loop does not. Call it once the kernel is complete.
void checkGuessedFactors(Machine& machine);

}  // namespace bytelift::lift
