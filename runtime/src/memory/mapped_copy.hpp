// Copies to and from mapped files. Touching a page past the end of a shortened file raises SIGBUS, which a JVM survives
// only in its own code. The operating system reports the same fault as an error when it does the copying.
#pragma once

#include "memory/parallel_copy.hpp"
#include "memory/pins.hpp"

namespace bytelift {

/// The source is the mapped side on the way up, and the target on the way down. Throws MemoryFault.
void copyMapped(MemoryCopy copy, Direction direction);

}  // namespace bytelift
