#include "platform/pages.hpp"

#include <algorithm>
#include <new>

#include "platform/windows/windows.hpp"

namespace bytelift::platform {

std::size_t pageSize() {
    static const std::size_t kBytes = [] {
        SYSTEM_INFO system{};
        GetSystemInfo(&system);
        return system.dwPageSize;
    }();
    return kBytes;
}

std::byte* mapPages(std::size_t bytes) {
    void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (pages == nullptr) throw std::bad_alloc();
    return static_cast<std::byte*>(pages);
}

void unmapPages(std::span<std::byte> pages) {
    VirtualFree(pages.data(), 0, MEM_RELEASE);
}

void adviseHugePages(std::span<std::byte> /*pages*/) {}

bool readMapped(std::span<const std::byte> file, std::byte* to) {
    std::ranges::copy(file, to);
    return true;
}

bool writeMapped(std::span<std::byte> file, const std::byte* from) {
    std::copy_n(from, file.size(), file.data());
    return true;
}

}  // namespace bytelift::platform
