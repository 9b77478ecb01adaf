// Reads whole files, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "platform/paths.hpp"

namespace bytelift::classpath {

using platform::pathOf;
using platform::textOf;

using Bytes = std::vector<std::uint8_t>;

/// Far beyond any real class file. It keeps a damaged jar from exhausting memory.
inline constexpr std::size_t kMaxClassFileBytes = std::size_t{64} << 20;

/// Something that the user named cannot be found, read or written.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Bytes readClassFile(const std::filesystem::path& file);

}  // namespace bytelift::classpath
