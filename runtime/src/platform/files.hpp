// Files and folders that belong to this user alone, and what a disk can take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bytelift::platform {

/// Child processes do not inherit it. Failures are std::system_errors.
class File {
public:
    /// A new file that only this user can read or write.
    static File createPrivate(const std::filesystem::path& path);

    /// Likewise, and it is gone once it is closed or the process ends.
    static File createTemporary(const std::filesystem::path& path);

    /// For reading. Nothing unless it is a plain file that no other user can have written.
    static std::optional<File> openOwn(const std::filesystem::path& path);

    File(File&& other) noexcept : handle_(std::exchange(other.handle_, kClosed)) {}
    File& operator=(File&&) = delete;
    ~File();

    [[nodiscard]] std::uintmax_t size() const;
    void read(std::int64_t offset, std::span<std::byte> bytes) const;
    void write(std::int64_t offset, std::span<const std::byte> bytes) const;

    /// Some network disks report a failed write only now.
    void close();

private:
    static constexpr std::intptr_t kClosed = -1;

    explicit File(std::intptr_t handle) : handle_(handle) {}

    std::intptr_t handle_;
};

/// `start` with random letters appended.
std::filesystem::path uniquePath(std::filesystem::path start);

/// Makes a folder that only this user can enter, in one that exists. False if it could not, or was there already.
bool createPrivateFolder(const std::filesystem::path& folder);

/// Whether this user may make files in it.
bool isWritableFolder(const std::filesystem::path& folder);

/// Whether its disk is mounted so that no code can be loaded from it.
bool forbidsCode(const std::filesystem::path& folder);

/// The room that this user has there, if the system tells.
std::optional<std::uintmax_t> freeBytes(const std::filesystem::path& folder);

/// The user's choice first. They need not exist.
std::vector<std::filesystem::path> temporaryFolders();

}  // namespace bytelift::platform
