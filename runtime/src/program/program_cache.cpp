#include "program/program_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <system_error>

#include "bytelift/runtime/log.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"

namespace bytelift {
namespace {

namespace fs = std::filesystem;

// An entry is: the format line, a checksum of the rest, the key's length, the key, the binary.
constexpr std::string_view kFormat = "bytelift program 1\n";
constexpr std::string_view kExtension = ".bytelift-program";
constexpr std::size_t kNumberLength = 16;

std::string keyPart(std::string_view key) {
    return fmt::format("{:016x}{}", key.size(), key);
}

/// A binary is code, so only a file that nobody else can have written is trusted.
std::optional<std::string> readOwnFile(const fs::path& path, std::uintmax_t mostBytes) {
    try {
        const std::optional<platform::File> file = platform::File::openOwn(path);
        const std::uintmax_t size = file ? file->size() : 0;
        if (!file || size > mostBytes) return std::nullopt;
        std::string bytes(static_cast<std::size_t>(size), '\0');
        file->read(0, std::as_writable_bytes(std::span(bytes)));
        return bytes;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

bool writeByRename(const fs::path& path, std::string_view bytes) {
    const fs::path draft = platform::uniquePath(fs::path(path) += ".");
    try {
        platform::File file = platform::File::createPrivate(draft);
        file.write(0, std::as_bytes(std::span(bytes)));
        file.close();
        fs::rename(draft, path);
        return true;
    } catch (const std::system_error&) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        return false;
    }
}

bool consume(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

}  // namespace

/// FNV-1a, by Fowler, Noll and Vo.
std::string checksum(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

fs::path ProgramCache::fileFor(std::string_view key) const {
    return folder_ / (checksum(key) + std::string(kExtension));
}

std::optional<std::vector<unsigned char>> ProgramCache::load(std::string_view key) const {
    const fs::path path = fileFor(key);
    const std::optional<std::string> entry = readOwnFile(path, capacity_);
    if (!entry) return std::nullopt;
    std::string_view rest = *entry;
    if (!consume(rest, kFormat) || rest.size() < kNumberLength ||
        !consume(rest, checksum(rest.substr(kNumberLength))) || !consume(rest, keyPart(key)) || rest.empty()) {
        logInfo("ignoring the damaged cache entry " + platform::textOf(path));
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return std::vector<unsigned char>(rest.begin(), rest.end());
}

bool ProgramCache::isWritable() const {
    std::error_code ignored;
    fs::create_directories((folder_ / "").parent_path().parent_path(), ignored);
    platform::createPrivateFolder(folder_);
    if (platform::isWritableFolder(folder_)) return true;
    logInfo("cannot write to the program cache " + platform::textOf(folder_));
    return false;
}

void ProgramCache::store(std::string_view key, std::span<const unsigned char> binary) const {
    std::string body = keyPart(key);
    body.append(binary.begin(), binary.end());
    if (isWritable() && writeByRename(fileFor(key), std::string(kFormat) + checksum(body) + body)) trim();
}

/// Drafts that a killed process left behind count as entries. Other files in the folder are not ours to remove.
void ProgramCache::trim() const {
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t bytes;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::uintmax_t total = 0;
    std::error_code error;
    for (fs::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
        if (platform::textOf(file->path().filename()).find(kExtension) != kNumberLength) continue;
        std::error_code gone;
        const std::uintmax_t bytes = file->file_size(gone);
        if (gone) continue;
        entries.push_back({file->last_write_time(gone), bytes, file->path()});
        total += bytes;
    }
    std::ranges::sort(entries, {}, &Entry::used);
    for (auto oldest = entries.begin(); oldest != entries.end() && total > capacity_; ++oldest) {
        fs::remove(oldest->path, error);
        total -= oldest->bytes;
    }
}

}  // namespace bytelift
