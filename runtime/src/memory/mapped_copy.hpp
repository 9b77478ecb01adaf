// Copies to and from mapped files, which may have been shortened since.
#pragma once

#include "memory/parallel_copy.hpp"
#include "memory/pins.hpp"

namespace bytelift {

/// The source is the mapped side on the way up, and the target on the way down. Throws MemoryFault.
void copyMapped(MemoryCopy copy, Direction direction);

}  // namespace bytelift
