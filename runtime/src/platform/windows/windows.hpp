// The Windows API, which no other folder may see: its macros take names such as `interface` and `near`.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

namespace bytelift::platform {

struct FreeLocal {
    void operator()(void* memory) const { LocalFree(memory); }
};

/// What the API has allocated for its caller.
template <typename T>
using Local = std::unique_ptr<T, FreeLocal>;

inline std::error_code lastError() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

}  // namespace bytelift::platform
