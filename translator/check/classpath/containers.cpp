#include "classpath/containers.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "bytelift/translator/diagnostic.hpp"

namespace bytelift::classpath {
namespace {

namespace fs = std::filesystem;

/// For the file, for its classes once unpacked, and for the jars in it.
constexpr std::uint64_t kMaxJarBytes = std::uint64_t{2} << 30;
constexpr int kFirstVersionedRelease = 8;

std::string versionsFolder(const std::string& root) {
    return root + "META-INF/versions/";
}

class Folder : public Container {
public:
    Folder(fs::path root, std::string package) : root_(std::move(root)), package_(std::move(package)) {}

    std::optional<Bytes> read(const std::string& member) override {
        std::error_code ignored;
        if (!member.starts_with(package_) || !fs::is_regular_file(fileOf(member), ignored)) {
            return std::nullopt;
        }
        return readClassFile(fileOf(member));
    }

    std::vector<std::string> members() override {
        std::vector<std::string> found;
        try {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) {
                if (isClassFileName(textOf(entry.path())) && entry.is_regular_file()) {
                    found.push_back(package_ + platform::genericTextOf(entry.path().lexically_relative(root_)));
                }
            }
        } catch (const fs::filesystem_error& error) {
            throw InputError("cannot list " + textOf(root_) + ": " + error.code().message());
        }
        std::ranges::sort(found);
        return found;
    }

    [[nodiscard]] std::string locate(const std::string& member) const override { return textOf(fileOf(member)); }

private:
    [[nodiscard]] fs::path fileOf(const std::string& member) const {
        return root_ / pathOf(member.substr(package_.size())).make_preferred();
    }

    fs::path root_;
    std::string package_;
};

class Jar : public Container {
public:
    Jar(std::shared_ptr<Archive> archive, const std::string& root, int release)
        : archive_(std::move(archive)), roots_{root} {
        for (const int version : releasesOf(*archive_, root)) {
            if (version <= release) roots_.insert(roots_.begin(), versionsFolder(root) + std::to_string(version) + "/");
        }
    }

    std::optional<Bytes> read(const std::string& member) override { return archive_->read(entryOf(member)); }

    std::vector<std::string> members() override {
        std::set<std::string> found;
        std::uint64_t unpacked = 0;
        for (const std::string& root : roots_) {
            for (const std::string& name : archive_->namesUnder(root)) {
                if (isClassFileName(name) && found.insert(name.substr(root.size())).second)
                    unpacked += std::min<std::uint64_t>(archive_->entries().at(name).size, kMaxClassFileBytes);
            }
        }
        if (unpacked > kMaxJarBytes) {
            throw InputError("cannot read " + archive_->location() + ": its classes unpack to more than 2 GiB");
        }
        return {found.begin(), found.end()};
    }

    [[nodiscard]] std::string locate(const std::string& member) const override {
        return archive_->locate(entryOf(member));
    }

private:
    [[nodiscard]] std::string entryOf(const std::string& member) const {
        for (const std::string& root : roots_) {
            if (archive_->entries().contains(root + member)) return root + member;
        }
        return roots_.back() + member;
    }

    std::shared_ptr<Archive> archive_;
    std::vector<std::string> roots_;  ///< The newest release first.
};

class SingleFile : public Container {
public:
    SingleFile(fs::path file, std::string member) : file_(std::move(file)), member_(std::move(member)) {}

    std::optional<Bytes> read(const std::string& member) override {
        return member == member_ ? std::optional(readClassFile(file_)) : std::nullopt;
    }
    std::vector<std::string> members() override { return {member_}; }
    [[nodiscard]] std::string locate(const std::string& /*member*/) const override { return textOf(file_); }

private:
    fs::path file_;
    std::string member_;
};

template <typename Open>
std::unique_ptr<Zip> openAsJar(const std::string& location, Open open) {
    try {
        return open();
    } catch (const InputError& error) {
        throw InputError("cannot read " + location + " as a jar: " + error.what());
    }
}

}  // namespace

Archive::Archive(ZipOpener& opener, const fs::path& file) : location_(textOf(file)) {
    std::error_code unknown;
    if (const std::uintmax_t size = fs::file_size(file, unknown); !unknown && size > kMaxJarBytes) {
        throw InputError("cannot read " + location_ + ": a jar may have at most 2 GiB");
    }
    zip_ = openAsJar(location_, [&] { return opener.openFile(file); });
    listEntries();
}

Archive::Archive(ZipOpener& opener, Archive& outer, const std::string& name) : location_(outer.locate(name)) {
    const std::uint64_t size = outer.entries_.at(name).size;
    if (size >= kMaxJarBytes - outer.nestedBytes_) {
        throw InputError("cannot read " + outer.location_ + ": the jars in it unpack to more than 2 GiB");
    }
    outer.nestedBytes_ += size;
    Bytes bytes = outer.unpack(name);
    zip_ = openAsJar(location_, [&] { return opener.openBytes(std::move(bytes)); });
    listEntries();
}

void Archive::listEntries() {
    std::size_t index = 0;
    std::string manifest;
    for (const ZipEntry& entry : zip_->entries()) {
        entries_[entry.name] = {index++, entry.size};
        if (lowerCase(entry.name) == "meta-inf/manifest.mf") manifest = entry.name;
    }
    if (!manifest.empty()) manifest_ = Manifest(read(manifest).value_or(Bytes{}));
}

std::vector<std::string> Archive::namesUnder(const std::string& prefix) const {
    std::vector<std::string> names;
    for (auto at = entries_.lower_bound(prefix); at != entries_.end() && at->first.starts_with(prefix); ++at)
        names.push_back(at->first);
    return names;
}

std::string Archive::locate(const std::string& name) const {
    return location_ + "!/" + printable(name);
}

std::optional<Bytes> Archive::read(const std::string& name) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) return std::nullopt;
    if (found->second.size > kMaxClassFileBytes) {
        throw InputError("cannot read " + locate(name) + ": too large for a class file");
    }
    return unpack(name);
}

Bytes Archive::unpack(const std::string& name) {
    try {
        return zip_->read(entries_.at(name).index);
    } catch (const InputError& error) {
        throw InputError("cannot read " + locate(name) + ": " + error.what());
    }
}

std::vector<int> releasesOf(const Archive& archive, const std::string& root) {
    if (!archive.manifest().isMultiRelease()) return {};
    const std::string folder = versionsFolder(root);
    std::set<int> releases;
    for (const std::string& name : archive.namesUnder(folder)) {
        int release = 0;
        const char* end = std::from_chars(name.data() + folder.size(), name.data() + name.size(), release).ptr;
        if (*end == '/' && release >= kFirstVersionedRelease && isClassFileName(name) &&
            !name.ends_with("module-info.class"))
            releases.insert(release);
    }
    return {releases.begin(), releases.end()};
}

std::unique_ptr<Container> classesOf(std::shared_ptr<Archive> archive, const std::string& root, int release) {
    return std::make_unique<Jar>(std::move(archive), root, release);
}

std::unique_ptr<Container> folderAt(fs::path root, std::string package) {
    return std::make_unique<Folder>(std::move(root), std::move(package));
}

std::unique_ptr<Container> singleFile(fs::path file, std::string member) {
    return std::make_unique<SingleFile>(std::move(file), std::move(member));
}

bool isClassFileName(const std::string& name) {
    return name.ends_with(".class");
}

}  // namespace bytelift::classpath
