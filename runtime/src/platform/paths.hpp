// Paths as text: the system's own bytes on POSIX, and UTF-8 on Windows. The conversions that std::filesystem makes by
// itself go through Windows's code page, which loses most letters.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bytelift::platform {

std::filesystem::path pathOf(std::string_view text);

std::string textOf(const std::filesystem::path& path);

/// With '/' between the parts, as in a jar.
std::string genericTextOf(const std::filesystem::path& path);

}  // namespace bytelift::platform
