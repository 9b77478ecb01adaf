#include "platform/pages.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <new>

namespace bytelift::platform {
namespace {

bool copyReportingFaults(std::byte* to, const std::byte* from, std::size_t bytes, [[maybe_unused]] bool readsFile) {
#ifdef __linux__
    while (bytes > 0) {
        const iovec target{to, bytes};
        const iovec source{const_cast<std::byte*>(from), bytes};  // NOLINT(*-const-cast): it is only read.
        // The file is passed as the remote memory, because the kernel rejects some of a driver's mappings in that role.
        const ssize_t done = readsFile ? process_vm_readv(getpid(), &target, 1, &source, 1, 0)
                                       : process_vm_writev(getpid(), &source, 1, &target, 1, 0);
        if (done < 0 && errno == EFAULT) return false;
        if (done <= 0) break;  // A sandbox may forbid these calls.
        to += done;
        from += done;
        bytes -= static_cast<std::size_t>(done);
    }
#endif
    std::memcpy(to, from, bytes);
    return true;
}

}  // namespace

std::size_t pageSize() {
    return static_cast<std::size_t>(getpagesize());
}

std::byte* mapPages(std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    return static_cast<std::byte*>(pages);
}

void unmapPages(std::span<std::byte> pages) {
    munmap(pages.data(), pages.size());
}

void adviseHugePages([[maybe_unused]] std::span<std::byte> pages) {
#ifdef __linux__
    madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
#endif
}

bool readMapped(std::span<const std::byte> file, std::byte* to) {
    return copyReportingFaults(to, file.data(), file.size(), true);
}

bool writeMapped(std::span<std::byte> file, const std::byte* from) {
    return copyReportingFaults(file.data(), from, file.size(), false);
}

}  // namespace bytelift::platform
