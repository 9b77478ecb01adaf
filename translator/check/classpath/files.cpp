#include "classpath/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace bytelift::classpath {

Bytes readClassFile(const std::filesystem::path& file) {
    const std::string prefix = "cannot read " + textOf(file) + ": ";
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) {
        throw InputError(prefix + error.message());
    }
    if (size > kMaxClassFileBytes) {
        throw InputError(prefix + "too large for a class file");
    }
    Bytes bytes(size);
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw InputError(prefix + std::generic_category().message(errno));
    }
    return bytes;
}

}  // namespace bytelift::classpath
