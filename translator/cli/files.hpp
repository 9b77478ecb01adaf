// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace bytelift::cli {

using Bytes = std::vector<std::uint8_t>;

/// Far beyond any real class file. It keeps a damaged jar from exhausting memory.
inline constexpr std::size_t kMaxClassFileBytes = std::size_t{64} << 20;

/// Something that the user named cannot be found, read or written.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Bytes readClassFile(const std::filesystem::path& file);

/// Writes to standard output if `file` is empty.
void writeOutput(const std::string& file, const std::string& text);

}  // namespace bytelift::cli
