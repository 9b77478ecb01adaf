// PoCL builds in a folder under the user's home. If it cannot write there it offers no device, and if the disk is full
// its compiler ends the process.
#pragma once

#include <optional>
#include <string>

namespace bytelift {

/// While it lives, the environment names a temporary folder to PoCL if the usual one will not do. PoCL reads that once,
/// when it starts. The folder is removed when the process exits.
class UsableDriverCache {
public:
    UsableDriverCache();
    ~UsableDriverCache();
    UsableDriverCache(const UsableDriverCache&) = delete;
    UsableDriverCache& operator=(const UsableDriverCache&) = delete;

private:
    bool isRedirected_ = false;
    std::optional<std::string> setting_;
};

/// Call before a build on this platform. Throws Refusal if its folder has filled up since it started.
void requireRoomToBuild(const std::string& platformName);

}  // namespace bytelift
