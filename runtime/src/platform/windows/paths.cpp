#include "platform/paths.hpp"

#include <algorithm>

#include "platform/windows/windows.hpp"

namespace bytelift::platform {

std::filesystem::path pathOf(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), wide.data(),
                                    static_cast<int>(wide.size())));
    return wide;
}

std::string textOf(const std::filesystem::path& path) {
    constexpr std::size_t kMostBytesPerUnit = 3;
    const std::wstring& wide = path.native();
    std::string text(wide.size() * kMostBytesPerUnit, '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

std::string genericTextOf(const std::filesystem::path& path) {
    std::string text = textOf(path);
    std::ranges::replace(text, '\\', '/');
    return text;
}

}  // namespace bytelift::platform
