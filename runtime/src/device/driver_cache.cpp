#include "device/driver_cache.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): a JVM never changes its environment, and discovery runs once.
namespace bytelift {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSetting = "POCL_CACHE_DIR";
constexpr std::uintmax_t kRoomToStart = std::uintmax_t{32} << 20;
constexpr std::uintmax_t kRoomToBuild = std::uintmax_t{8} << 20;
/// PoCL's paths hold 1,024 bytes, and it appends hashes and the kernel's name.
constexpr std::size_t kLongestPath = 512;

/// Where PoCL builds. Never destroyed, like the devices.
fs::path& folderInUse() {
    static auto* const folder = new fs::path();
    return *folder;
}

fs::path usualFolder() {
    if (const char* chosen = std::getenv(kSetting)) return chosen;
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0')
        return fs::path(cache) / "pocl/kcache";
    const char* home = std::getenv("HOME");
    return home == nullptr ? "/tmp/pocl/kcache" : std::string(home) + "/.cache/pocl/kcache";
}

/// True also where the system does not tell.
bool hasRoom(const fs::path& folder, std::uintmax_t room) {
    struct statvfs disk {};
    if (statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return true;
    return static_cast<std::uintmax_t>(geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize >= room;
}

/// Whether files can be made in `folder`, which need not exist yet, and then be loaded as code.
bool isUsable(const fs::path& folder) {
    std::error_code ignored;
    fs::path existing = fs::absolute(folder, ignored);
    while (existing.has_relative_path() && !fs::exists(existing, ignored)) existing = existing.parent_path();
    struct statvfs disk {};
    if (folder.native().size() > kLongestPath || !fs::is_directory(existing, ignored) ||
        access(existing.c_str(), W_OK | X_OK) != 0 || statvfs(existing.c_str(), &disk) != 0) {
        return false;
    }
#ifdef ST_NOEXEC
    if ((disk.f_flag & ST_NOEXEC) != 0) return false;
#endif
    return hasRoom(existing, kRoomToStart);
}

/// A quota shows only when something is written.
bool takesFiles(const fs::path& folder) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) return true;
    std::string probe = folder / "bytelift-XXXXXX";
    const int file = mkstemp(probe.data());
    if (file < 0) return false;
    unlink(probe.c_str());
    const std::string block(4096, '-');
    const bool isWritten = write(file, block.data(), block.size()) == std::ssize(block);
    return close(file) == 0 && isWritten;
}

std::optional<fs::path> makeTemporaryFolder() {
    const char* chosen = std::getenv("TMPDIR");
    for (const char* parent : {chosen == nullptr ? "/tmp" : chosen, "/tmp", "/var/tmp", "/dev/shm"}) {
        std::string folder = fs::path(parent) / "bytelift-pocl-XXXXXX";
        if (isUsable(parent) && mkdtemp(folder.data()) != nullptr) return folder;
    }
    return std::nullopt;
}

void removeFolderInUse() {
    std::error_code ignored;
    fs::remove_all(folderInUse(), ignored);
}

}  // namespace

UsableDriverCache::UsableDriverCache() {
    folderInUse() = usualFolder();
    if (isUsable(folderInUse()) && takesFiles(folderInUse())) return;
    const std::optional<fs::path> temporary = makeTemporaryFolder();
    if (!temporary) return;
    logInfo("PoCL cannot build in " + folderInUse().string() + ", and gets " + temporary->string());
    folderInUse() = *temporary;
    static_cast<void>(std::atexit(removeFolderInUse));
    if (const char* setting = std::getenv(kSetting)) setting_ = setting;
    isRedirected_ = setenv(kSetting, temporary->c_str(), 1) == 0;
}

UsableDriverCache::~UsableDriverCache() {
    if (!isRedirected_) return;
    if (setting_) {
        setenv(kSetting, setting_->c_str(), 1);
    } else {
        unsetenv(kSetting);
    }
}

void requireRoomToBuild(const std::string& platformName) {
    if (platformName != "Portable Computing Language" || hasRoom(folderInUse(), kRoomToBuild)) return;
    throw Refusal("PoCL builds in " + folderInUse().string() +
                  ", which is full; make room there, or set POCL_CACHE_DIR");
}

}  // namespace bytelift
// NOLINTEND(concurrency-mt-unsafe)
