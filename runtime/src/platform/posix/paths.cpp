#include "platform/paths.hpp"

namespace bytelift::platform {

std::filesystem::path pathOf(std::string_view text) {
    return text;
}

std::string textOf(const std::filesystem::path& path) {
    return path.native();
}

std::string genericTextOf(const std::filesystem::path& path) {
    return path.native();
}

}  // namespace bytelift::platform
