#include "platform/process.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <climits>
#include <cstdlib>

namespace bytelift::platform {

std::optional<std::string> variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void setVariable(const char* name, const std::optional<std::string>& value) {
    if (value) {
        setenv(name, value->c_str(), 1);
    } else {
        unsetenv(name);
    }
}

std::vector<std::string> commandArguments(std::span<char*> given) {
    return {given.begin() + (given.empty() ? 0 : 1), given.end()};
}

std::filesystem::path programPath() {
    std::error_code ignored;
#ifdef __APPLE__
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = path.size();
    return _NSGetExecutablePath(path.data(), &size) == 0 ? std::filesystem::canonical(path.data(), ignored) : "";
#else
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
#endif
}

void atExitWhileThreadsRun(void (*hook)()) {
    static_cast<void>(std::atexit(hook));
}

}  // namespace bytelift::platform
