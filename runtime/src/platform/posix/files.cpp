#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "platform/process.hpp"

namespace bytelift::platform {
namespace {

[[noreturn]] void failWith(int error, const std::string& what) {
    throw std::system_error(error, std::generic_category(), what);
}

/// Calls pread or pwrite until all bytes have moved.
template <typename Byte, typename Call>
void transfer(std::intptr_t file, std::int64_t offset, std::span<Byte> bytes, Call call) {
    while (!bytes.empty()) {
        const ssize_t moved = call(static_cast<int>(file), bytes.data(), bytes.size(), offset);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) failWith(moved == 0 ? EIO : errno, "cannot use a temporary file");
        bytes = bytes.subspan(static_cast<std::size_t>(moved));
        offset += moved;
    }
}

}  // namespace

File File::createPrivate(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (const int error = errno; descriptor < 0) failWith(error, "cannot create " + path.native());
    return File(descriptor);
}

File File::createTemporary(const std::filesystem::path& path) {
    File file = createPrivate(path);
    unlink(path.c_str());
    return file;
}

std::optional<File> File::openOwn(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    File file(descriptor);
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        return std::nullopt;
    }
    return file;
}

File::~File() {
    if (handle_ != kClosed) ::close(static_cast<int>(handle_));
}

std::uintmax_t File::size() const {
    struct stat status {};
    if (fstat(static_cast<int>(handle_), &status) != 0) failWith(errno, "cannot measure a file");
    return static_cast<std::uintmax_t>(status.st_size);
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
    transfer(handle_, offset, bytes, pread);
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) const {
    transfer(handle_, offset, bytes, pwrite);
}

void File::close() {
    if (::close(static_cast<int>(std::exchange(handle_, kClosed))) != 0) failWith(errno, "cannot close a file");
}

bool createPrivateFolder(const std::filesystem::path& folder) {
    return mkdir(folder.c_str(), S_IRWXU) == 0;
}

bool isWritableFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

bool forbidsCode([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef __linux__
    struct statvfs disk {};
    return statvfs(folder.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0;
#else
    return false;
#endif
}

std::optional<std::uintmax_t> freeBytes(const std::filesystem::path& folder) {
    struct statvfs disk {};
    if (statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return std::nullopt;
    return static_cast<std::uintmax_t>(geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
}

std::vector<std::filesystem::path> temporaryFolders() {
    return {variable("TMPDIR").value_or("/tmp"), "/tmp", "/var/tmp", "/dev/shm"};
}

}  // namespace bytelift::platform
