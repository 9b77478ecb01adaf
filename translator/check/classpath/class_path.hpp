// Finds class files as the JVM and its launchers do. Everything here throws InputError.
#pragma once

#include <map>

#include "bytelift/translator/host_facts.hpp"
#include "classpath/containers.hpp"

namespace bytelift::classpath {

enum class Role : std::uint8_t {
    Target,    ///< What is being checked.
    Brought,   ///< Checked too, as part of a target's Class-Path, but only the classes that lie where they should.
    Library,   ///< Its code may launch a target's kernels.
    OnDemand,  ///< Only read where a class is named.
};

class ClassPath : public ClassSource {
public:
    struct Entry {
        std::unique_ptr<Container> container;
        Role role;
    };

    /// `release` picks among the classes of multi-release jars.
    ClassPath(ZipOpener& zips, int release) : zips_(zips), release_(release) {}

    /// Appends folders, jars and "folder/*", separated as on the system's PATH.
    void appendList(const std::string& list, Role role = Role::Library);

    /// Appends a folder, a jar, "folder/*", or a class file with the tree around it. A jar brings along the classes and
    /// jars nested in it, and those of its manifest's Class-Path.
    void append(const std::string& entry, Role role = Role::Library);

    /// Appends bytelift.jar and the drop-in beside it, if they are there.
    void appendInstalledJars(const std::filesystem::path& ownJar);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// What was passed over in the targets.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    std::optional<Bytes> find(const std::string& name) override;

    /// The internal name of a class as a user might write it: "a.b.C$D", "a.b.C.D" or "a/b/C$D".
    std::string resolve(const std::string& userName);

private:
    void add(std::unique_ptr<Container> container, Role role);
    bool isNew(const std::filesystem::path& place, Role role);
    void appendFolder(const std::filesystem::path& folder, Role role);
    void appendJar(const std::filesystem::path& file, Role role);
    void appendNamed(const std::filesystem::path& named, const std::filesystem::path& namer, Role role);
    void appendClasses(const std::shared_ptr<Archive>& archive, const std::string& root, Role role);
    void appendClassFile(const std::filesystem::path& file, Role role);
    void note(std::string text, Role role);

    ZipOpener& zips_;
    int release_;
    std::vector<Entry> entries_;
    std::map<std::filesystem::path, Role> opened_;
    std::vector<std::string> notes_;
};

/// False for a container's member that is no class of its own: a module's descriptor, or part of another container.
bool isOwnMember(const std::string& member);

/// The internal name of the class in a file.
std::string classNameIn(const std::filesystem::path& file);

/// "a.b.C$D"
std::string displayName(const std::string& internalName);

}  // namespace bytelift::classpath
