#include "device/driver_cache.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "platform/process.hpp"
#include "platform/system.hpp"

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
    using platform::pathOf;
    using platform::variable;
    if (const auto chosen = variable(kSetting)) return pathOf(*chosen);
    if constexpr (platform::kSystem == platform::System::Windows)
        return pathOf(variable("LOCALAPPDATA").value_or(variable("TEMP").value_or(""))) / "pocl";
    if (const auto cache = variable("XDG_CACHE_HOME"); cache && !cache->empty()) return pathOf(*cache) / "pocl/kcache";
    const auto home = variable("HOME");
    return pathOf(home ? *home + "/.cache/pocl/kcache" : "/tmp/pocl/kcache");
}

/// True also where the system does not tell.
bool hasRoom(const fs::path& folder, std::uintmax_t room) {
    return platform::freeBytes(folder).value_or(room) >= room;
}

/// Whether files can be made in `folder`, which need not exist yet, and then be loaded as code.
bool isUsable(const fs::path& folder) {
    std::error_code ignored;
    fs::path existing = fs::absolute(folder, ignored);
    while (existing.has_relative_path() && !fs::exists(existing, ignored)) existing = existing.parent_path();
    return folder.native().size() <= kLongestPath && platform::isWritableFolder(existing) &&
           !platform::forbidsCode(existing) && hasRoom(existing, kRoomToStart);
}

/// A quota shows only when something is written.
bool takesFiles(const fs::path& folder) {
    try {
        if (!fs::is_directory(folder)) return true;
        platform::File probe = platform::File::createTemporary(platform::uniquePath(folder / "bytelift-"));
        probe.write(0, std::array<std::byte, 4096>{});
        probe.close();
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

std::optional<fs::path> makeTemporaryFolder() {
    for (const fs::path& parent : platform::temporaryFolders()) {
        fs::path folder = platform::uniquePath(parent / "bytelift-pocl-");
        if (isUsable(parent) && platform::createPrivateFolder(folder)) return folder;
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
    logInfo("PoCL cannot build in " + platform::textOf(folderInUse()) + ", and gets " + platform::textOf(*temporary));
    folderInUse() = *temporary;
    static_cast<void>(std::atexit(removeFolderInUse));
    setting_ = platform::variable(kSetting);
    platform::setVariable(kSetting, platform::textOf(*temporary));
    isRedirected_ = true;
}

UsableDriverCache::~UsableDriverCache() {
    if (isRedirected_) platform::setVariable(kSetting, setting_);
}

void requireRoomToBuild(const std::string& platformName) {
    if (platformName != "Portable Computing Language" || hasRoom(folderInUse(), kRoomToBuild)) return;
    throw Refusal("PoCL builds in " + platform::textOf(folderInUse()) +
                  ", which is full; make room there, or set POCL_CACHE_DIR");
}

}  // namespace bytelift
