#include "program/program_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <string>

#include "bytelift/runtime/log.hpp"

namespace bytelift {
namespace {

namespace fs = std::filesystem;

// An entry is: the format line, a checksum of the rest, the key's length, the key, the binary.
constexpr std::string_view kFormat = "bytelift program 1\n";
constexpr std::string_view kExtension = ".bytelift-program";
constexpr std::size_t kNumberLength = 16;

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string keyPart(std::string_view key) {
    return fmt::format("{:016x}{}", key.size(), key);
}

/// A binary is code, so only a file that nobody else can have written is trusted.
std::optional<std::string> readOwnFile(const fs::path& path, std::uintmax_t mostBytes) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    const File file(fdopen(descriptor, "rb"));
    struct stat status {};
    if (!file || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 || static_cast<std::uintmax_t>(status.st_size) > mostBytes) {
        return std::nullopt;
    }
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return std::nullopt;
    return bytes;
}

bool writeByRename(const fs::path& path, std::string_view bytes) {
    std::string draft = path.string() + ".XXXXXX";
    const int descriptor = mkstemp(draft.data());  // Readable by its owner alone.
    if (descriptor < 0) return false;
    const File file(fdopen(descriptor, "wb"));
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                         std::fflush(file.get()) == 0 && std::rename(draft.c_str(), path.c_str()) == 0;
    if (!written) unlink(draft.c_str());
    return written;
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
        logInfo("ignoring the damaged cache entry " + path.string());
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return std::vector<unsigned char>(rest.begin(), rest.end());
}

bool ProgramCache::isWritable() const {
    std::error_code ignored;
    if (fs::create_directories(folder_, ignored)) fs::permissions(folder_, fs::perms::owner_all, ignored);
    if (fs::is_directory(folder_, ignored) && access(folder_.c_str(), W_OK | X_OK) == 0) return true;
    logInfo("cannot write to the program cache " + folder_.string());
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
        if (file->path().filename().string().find(kExtension) != kNumberLength) continue;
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
