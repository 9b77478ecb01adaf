// One core copies at a fraction of the speed of a GPU's bus, so large copies are shared among helper threads.
#pragma once

#include <cstddef>
#include <span>

namespace bytelift {

struct MemoryCopy {
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
};

void copyInParallel(std::span<const MemoryCopy> copies);

}  // namespace bytelift
