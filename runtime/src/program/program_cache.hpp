// Built programs and tuning results on disk. A driver may crash on a damaged binary, so nothing reaches it unchecked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bytelift {

/// Sixteen hexadecimal digits.
std::string checksum(std::string_view bytes);

/// Safe between threads and processes. No failure is an error: the program is just built again.
class ProgramCache {
public:
    static constexpr std::uintmax_t kDefaultCapacity = std::uintmax_t{128} << 20;

    explicit ProgramCache(std::filesystem::path folder, std::uintmax_t capacityBytes = kDefaultCapacity)
        : folder_(std::move(folder)), capacity_(capacityBytes) {}

    /// `key` holds everything that the binary depends on. An entry stores it whole, so a hash collision is a miss.
    [[nodiscard]] std::optional<std::vector<unsigned char>> load(std::string_view key) const;

    /// Creates the folder if need be. Exporting a binary is costly, so ask first.
    [[nodiscard]] bool isWritable() const;

    /// Then removes the entries unused longest, down to the capacity.
    void store(std::string_view key, std::span<const unsigned char> binary) const;

private:
    [[nodiscard]] std::filesystem::path fileFor(std::string_view key) const;
    void trim() const;

    std::filesystem::path folder_;
    std::uintmax_t capacity_;
};

}  // namespace bytelift
