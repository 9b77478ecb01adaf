#include "files.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

namespace bytelift::cli {
namespace {

std::string lastError() {
    return std::generic_category().message(errno);
}

}  // namespace

Bytes readClassFile(const std::filesystem::path& file) {
    const std::string prefix = "cannot read " + file.string() + ": ";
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
        throw InputError(prefix + lastError());
    }
    return bytes;
}

void writeOutput(const std::string& file, const std::string& text) {
    std::ofstream fileStream;
    if (!file.empty()) {
        fileStream.open(file, std::ios::binary);
    }
    std::ostream& stream = file.empty() ? std::cout : fileStream;
    if (!(stream << text << std::flush)) {
        throw InputError("cannot write " + (file.empty() ? "the output" : file) + ": " + lastError());
    }
}

}  // namespace bytelift::cli
