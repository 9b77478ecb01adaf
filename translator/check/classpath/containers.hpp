// The places that hold class files. Everything here throws InputError.
#pragma once

#include <map>
#include <optional>

#include "classpath/manifest.hpp"
#include "classpath/zip.hpp"

namespace bytelift::classpath {

/// Members are named by relative path: "a/b/C.class".
class Container {
public:
    virtual ~Container() = default;
    virtual std::optional<Bytes> read(const std::string& member) = 0;
    /// The class files, sorted.
    virtual std::vector<std::string> members() = 0;
    /// Where a member is, for messages.
    [[nodiscard]] virtual std::string locate(const std::string& member) const = 0;
};

/// An open jar, which may lie in another.
class Archive {
public:
    Archive(ZipOpener& opener, const std::filesystem::path& file);
    Archive(ZipOpener& opener, Archive& outer, const std::string& name);

    struct Entry {
        std::size_t index = 0;
        std::uint64_t size = 0;
    };
    [[nodiscard]] const std::map<std::string, Entry>& entries() const { return entries_; }
    /// The names that start with `prefix`, sorted.
    [[nodiscard]] std::vector<std::string> namesUnder(const std::string& prefix) const;
    [[nodiscard]] const Manifest& manifest() const { return manifest_; }
    [[nodiscard]] const std::string& location() const { return location_; }
    [[nodiscard]] std::string locate(const std::string& name) const;

    /// For class files and what is smaller.
    std::optional<Bytes> read(const std::string& name);

private:
    void listEntries();
    Bytes unpack(const std::string& name);

    std::string location_;
    std::unique_ptr<Zip> zip_;
    std::map<std::string, Entry> entries_;
    Manifest manifest_;
    std::uint64_t nestedBytes_ = 0;
};

/// The classes under `root` ("" or "a/b/") as a JVM of this feature release sees them.
std::unique_ptr<Container> classesOf(std::shared_ptr<Archive> archive, const std::string& root, int release);

/// The releases for which a multi-release jar has classes of their own, in rising order.
std::vector<int> releasesOf(const Archive& archive, const std::string& root);

/// `package` ("a/b/") is what lies in `root` itself, for class files that were copied out of their tree.
std::unique_ptr<Container> folderAt(std::filesystem::path root, std::string package = "");

std::unique_ptr<Container> singleFile(std::filesystem::path file, std::string member);

bool isClassFileName(const std::string& name);

}  // namespace bytelift::classpath
