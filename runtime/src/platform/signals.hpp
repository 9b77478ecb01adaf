// Keeps libraries from taking the process's signal handlers. On Windows, handlers form a chain, so nothing is done.
#pragma once

#include <memory>
#include <string_view>

namespace bytelift::platform {

/// On Linux, redirects the calls to sigaction of the loaded libraries with such paths to a stub that installs nothing.
void forbidSignalHandlers(bool (*isForbidden)(std::string_view path));

/// Puts back the handlers that drivers replaced during its life. Drivers are the libraries that were loaded during the
/// life of one of these, and those that export `driverSymbol`. What the program itself installs meanwhile stays.
class SavedHandlers {
public:
    explicit SavedHandlers(const char* driverSymbol);
    ~SavedHandlers();
    SavedHandlers(const SavedHandlers&) = delete;
    SavedHandlers& operator=(const SavedHandlers&) = delete;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bytelift::platform
