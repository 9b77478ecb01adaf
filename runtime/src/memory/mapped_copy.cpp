#include "memory/mapped_copy.hpp"

#include "bytelift/runtime/errors.hpp"
#include "platform/pages.hpp"

namespace bytelift {

void copyMapped(MemoryCopy copy, Direction direction) {
    const bool isCopied = direction == Direction::Up ? platform::readMapped({copy.from, copy.bytes}, copy.to)
                                                     : platform::writeMapped({copy.to, copy.bytes}, copy.from);
    if (isCopied) return;
    throw MemoryFault(
        "a fault occurred in an unsafe memory access operation: a mapped file has been shortened, or cannot be read or "
        "written");
}

}  // namespace bytelift
