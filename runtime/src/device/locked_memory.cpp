#include "device/locked_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace bytelift {
namespace {

std::byte* mapPages(std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    return static_cast<std::byte*>(pages);
}

}  // namespace

cl::Buffer lockPages(const cl::Context& context, std::span<std::byte> pages) {
    return {context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, pages.size(), pages.data()};
}

std::size_t pageSize() {
    return static_cast<std::size_t>(getpagesize());
}

LockedMemory::LockedMemory(const cl::Context& context, const DeviceInfo& device, std::size_t bytes)
    : bytes_(bytes),
      pages_(mapPages(bytes), Unmap{bytes}),
      lock_(device.pageLocksPay ? lockPages(context, {pages_.get(), (bytes + pageSize() - 1) / pageSize() * pageSize()})
                                : cl::Buffer()) {}

void LockedMemory::Unmap::operator()(std::byte* pages) const {
    munmap(pages, bytes);
}

}  // namespace bytelift
