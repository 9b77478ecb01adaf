#include "memory/saved_bytes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

namespace bytelift {
namespace {

constexpr std::int64_t kMostBytesInMemory = std::int64_t{64} << 20;

std::atomic<std::int64_t> bytesInMemory{0};

[[noreturn]] void failWith(int error, const std::string& what) {
    throw std::system_error(error, std::generic_category(), what);
}

int openNamelessFile() {
    std::string name = std::filesystem::temp_directory_path() / "bytelift-XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);  // Readable by its owner alone.
    if (file < 0) failWith(errno, "cannot create " + name);
    unlink(name.c_str());
    return file;
}

/// Calls pread or pwrite until all bytes have moved.
template <typename Byte, typename Call>
void transfer(int file, std::int64_t offset, std::span<Byte> bytes, Call call) {
    while (!bytes.empty()) {
        const ssize_t moved = call(file, bytes.data(), bytes.size(), offset);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) failWith(moved == 0 ? EIO : errno, "cannot use a temporary file");
        bytes = bytes.subspan(static_cast<std::size_t>(moved));
        offset += moved;
    }
}

}  // namespace

SavedBytes::SavedBytes(std::int64_t length) {
    if (bytesInMemory + length > kMostBytesInMemory) {
        file_ = openNamelessFile();
        return;
    }
    memory_.resize(static_cast<std::size_t>(length));
    bytesInMemory += length;
}

SavedBytes::~SavedBytes() {
    bytesInMemory -= std::ssize(memory_);
    if (file_ >= 0) close(file_);
}

void SavedBytes::write(std::int64_t offset, std::span<const std::byte> bytes) {
    if (file_ >= 0) {
        transfer(file_, offset, bytes, pwrite);
    } else {
        std::ranges::copy(bytes, memory_.begin() + offset);
    }
}

void SavedBytes::read(std::int64_t offset, std::span<std::byte> bytes) const {
    if (file_ >= 0) {
        transfer(file_, offset, bytes, pread);
    } else {
        std::copy_n(memory_.begin() + offset, bytes.size(), bytes.begin());
    }
}

}  // namespace bytelift
