#include "platform/files.hpp"

#include <random>
#include <string_view>

namespace bytelift::platform {

std::filesystem::path uniquePath(std::filesystem::path start) {
    constexpr std::string_view kLetters = "0123456789abcdefghijklmnopqrstuv";
    constexpr int kLength = 12;
    std::random_device source;
    std::uint64_t bits = std::uniform_int_distribution<std::uint64_t>()(source);
    for (int i = 0; i < kLength; ++i, bits /= kLetters.size()) start += kLetters.substr(bits % kLetters.size(), 1);
    return start;
}

}  // namespace bytelift::platform
