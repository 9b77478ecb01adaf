#include "memory/mapped_copy.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {

void copyMapped(MemoryCopy copy, [[maybe_unused]] Direction direction) {
#ifdef __linux__
    while (copy.bytes > 0) {
        const iovec to{copy.to, copy.bytes};
        const iovec from{const_cast<std::byte*>(copy.from), copy.bytes};  // NOLINT(*-const-cast): it is only read.
        // The file is the remote side, because a driver's memory may be of a kind that cannot be.
        const ssize_t done = direction == Direction::Up ? process_vm_readv(getpid(), &to, 1, &from, 1, 0)
                                                        : process_vm_writev(getpid(), &from, 1, &to, 1, 0);
        if (done < 0 && errno == EFAULT) {
            throw MemoryFault(
                "a fault occurred in an unsafe memory access operation: a mapped file has been shortened, or cannot be "
                "read or written");
        }
        if (done <= 0) break;  // A sandbox may forbid these calls.
        copy = {copy.to + done, copy.from + done, copy.bytes - static_cast<std::size_t>(done)};
    }
#endif
    std::memcpy(copy.to, copy.from, copy.bytes);
}

}  // namespace bytelift
