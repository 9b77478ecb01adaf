#include "platform/process.hpp"

#include <cstdlib>

#include "platform/paths.hpp"
#include "platform/windows/windows.hpp"
// It needs the header above.
#include <shellapi.h>

namespace bytelift::platform {
namespace {

/// The limit for both a path and a variable.
constexpr DWORD kLongestText = 32'768;

}  // namespace

std::optional<std::string> variable(const char* name) {
    std::wstring value(kLongestText, L'\0');
    const DWORD length = GetEnvironmentVariableW(pathOf(name).c_str(), value.data(), kLongestText);
    if (length == 0 || length >= kLongestText) return std::nullopt;
    return textOf(value.substr(0, length));
}

void setVariable(const char* name, const std::optional<std::string>& value) {
    // This changes the C library's copy too, which is the one that getenv reads.
    _wputenv_s(pathOf(name).c_str(), pathOf(value.value_or("")).c_str());
}

std::vector<std::string> commandArguments(std::span<char*> /*given*/) {
    int count = 0;
    const Local<wchar_t*> words(CommandLineToArgvW(GetCommandLineW(), &count));
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(textOf(words.get()[i]));
    return arguments;
}

std::filesystem::path programPath() {
    std::wstring path(kLongestText, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestText));
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(path, error);
    return error ? std::filesystem::path(path) : real;
}

void atExitWhileThreadsRun(void (* /*hook*/)()) {}

}  // namespace bytelift::platform
