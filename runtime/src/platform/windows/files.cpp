#include "platform/files.hpp"

#include <algorithm>

#include "platform/paths.hpp"
#include "platform/windows/access.hpp"

namespace bytelift::platform {
namespace {

/// As on POSIX, an open file can be renamed and removed.
constexpr DWORD kSharing = FILE_SHARE_READ | FILE_SHARE_DELETE;
constexpr std::size_t kLongestTransfer = std::size_t{1} << 30;

HANDLE asHandle(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

std::intptr_t createNew(const std::filesystem::path& path, DWORD flags) {
    HANDLE file =
        CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, kSharing, privateToUser(), CREATE_NEW, flags, nullptr);
    if (const std::error_code error = lastError(); file == INVALID_HANDLE_VALUE)
        throw std::system_error(error, "cannot create " + textOf(path));
    return reinterpret_cast<std::intptr_t>(file);
}

/// Calls ReadFile or WriteFile until all bytes have moved.
template <typename Byte, typename Call>
void transfer(std::intptr_t file, std::int64_t offset, std::span<Byte> bytes, Call call) {
    while (!bytes.empty()) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(offset);
        place.OffsetHigh = static_cast<DWORD>(offset >> 32);
        const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kLongestTransfer));
        DWORD moved = 0;
        if (call(asHandle(file), bytes.data(), wanted, &moved, &place) == 0 || moved == 0)
            throw std::system_error(lastError(), "cannot use a temporary file");
        bytes = bytes.subspan(moved);
        offset += moved;
    }
}

}  // namespace

File File::createPrivate(const std::filesystem::path& path) {
    return File(createNew(path, FILE_ATTRIBUTE_NORMAL));
}

File File::createTemporary(const std::filesystem::path& path) {
    return File(createNew(path, FILE_FLAG_DELETE_ON_CLOSE));
}

std::optional<File> File::openOwn(const std::filesystem::path& path) {
    HANDLE handle = CreateFileW(path.c_str(), GENERIC_READ, kSharing, nullptr, OPEN_EXISTING,
                                FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return std::nullopt;
    File file(reinterpret_cast<std::intptr_t>(handle));
    BY_HANDLE_FILE_INFORMATION status{};
    if (GetFileInformationByHandle(handle, &status) == 0 ||
        (status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 || !onlyUserCanWrite(handle)) {
        return std::nullopt;
    }
    return file;
}

File::~File() {
    if (handle_ != kClosed) CloseHandle(asHandle(handle_));
}

std::uintmax_t File::size() const {
    LARGE_INTEGER bytes{};
    if (GetFileSizeEx(asHandle(handle_), &bytes) == 0) throw std::system_error(lastError(), "cannot measure a file");
    return static_cast<std::uintmax_t>(bytes.QuadPart);
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
    transfer(handle_, offset, bytes, ReadFile);
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) const {
    transfer(handle_, offset, bytes, WriteFile);
}

void File::close() {
    if (CloseHandle(asHandle(std::exchange(handle_, kClosed))) == 0)
        throw std::system_error(lastError(), "cannot close a file");
}

bool createPrivateFolder(const std::filesystem::path& folder) {
    return CreateDirectoryW(folder.c_str(), privateToUser()) != 0;
}

bool isWritableFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored)) return false;
    HANDLE handle = CreateFileW(folder.c_str(), FILE_ADD_FILE, kSharing | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return handle != INVALID_HANDLE_VALUE && CloseHandle(handle) != 0;
}

bool forbidsCode(const std::filesystem::path& /*folder*/) {
    return false;
}

std::optional<std::uintmax_t> freeBytes(const std::filesystem::path& folder) {
    ULARGE_INTEGER bytes{};
    if (GetDiskFreeSpaceExW(folder.c_str(), &bytes, nullptr, nullptr) == 0) return std::nullopt;
    return bytes.QuadPart;
}

std::vector<std::filesystem::path> temporaryFolders() {
    std::error_code ignored;
    return {std::filesystem::temp_directory_path(ignored)};
}

}  // namespace bytelift::platform
