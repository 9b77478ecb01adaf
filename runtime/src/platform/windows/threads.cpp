#include "platform/threads.hpp"

#include <process.h>

#include <bit>
#include <cerrno>
#include <thread>

#include "platform/windows/windows.hpp"

namespace bytelift::platform {

void runOnStackOf(std::size_t bytes, const std::function<void()>& work, const std::function<void()>& meanwhile) {
    const std::function<void()>* job = &work;
    const auto start = [](void* argument) -> unsigned {
        (**static_cast<decltype(job)*>(argument))();
        return 0;
    };
    auto* const thread = reinterpret_cast<HANDLE>(
        _beginthreadex(nullptr, static_cast<unsigned>(bytes), start, &job, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
    if (thread == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start a thread");
    if (meanwhile) meanwhile();
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

std::size_t defaultStackBytes() {
    // It is in the program's PE header.
    const auto* image = reinterpret_cast<const std::byte*>(GetModuleHandleW(nullptr));
    const LONG headers = reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew;
    return reinterpret_cast<const IMAGE_NT_HEADERS*>(image + headers)->OptionalHeader.SizeOfStackReserve;
}

int usableCores() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    // A process that spans several groups of 64 has no mask.
    if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) != 0 && own != 0) return std::popcount(own);
    return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace bytelift::platform
