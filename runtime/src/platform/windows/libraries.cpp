#include "platform/libraries.hpp"

#include "platform/paths.hpp"
#include "platform/windows/windows.hpp"

namespace bytelift::platform {

Library::Library(const std::string& name) {
    // A damaged file would otherwise open a dialog.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    handle_ = LoadLibraryExW(pathOf(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    const std::error_code error = lastError();
    SetThreadErrorMode(mode, nullptr);
    if (handle_ == nullptr) problem_ = name + ": " + error.message();
}

void* Library::find(const char* symbol) const {
    if (handle_ == nullptr) return nullptr;
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

void keepOwnLibraryLoaded() {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<LPCWSTR>(keepOwnLibraryLoaded), &own);
}

}  // namespace bytelift::platform
