// Shared libraries that are opened at run time.
#pragma once

#include <string>

namespace bytelift::platform {

/// It is never closed.
class Library {
public:
    /// Searches where the system does for a bare name, but on Windows neither the current folder nor the PATH.
    explicit Library(const std::string& name);

    /// Null if there is none. A preloaded library comes first, as it would for the linker.
    [[nodiscard]] void* find(const char* symbol) const;

    /// Why it could not be opened, or nothing.
    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    void* handle_ = nullptr;
    std::string problem_;
};

/// Keeps the library that holds this code in the process, whoever closes it.
void keepOwnLibraryLoaded();

}  // namespace bytelift::platform
