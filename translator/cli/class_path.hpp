// Finds class files in folders and jars. Everything here throws InputError.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bytelift/translator/host_facts.hpp"
#include "files.hpp"

namespace bytelift::cli {

/// A folder, a jar or one class file. Members are named by relative path: "a/b/C.class".
class Container {
public:
    virtual ~Container() = default;
    virtual std::optional<Bytes> read(const std::string& member) = 0;
    /// The class files, sorted.
    virtual std::vector<std::string> members() = 0;
    /// Where a member is, for messages.
    [[nodiscard]] virtual std::string locate(const std::string& member) const = 0;
};

class ClassPath : public ClassSource {
public:
    /// Appends folders, jars and "folder/*", separated by colons.
    std::vector<Container*> appendList(const std::string& list);

    /// Appends a folder, a jar, "folder/*", or a class file with the tree around it. Returns what `entry` names.
    std::vector<Container*> append(const std::string& entry);

    /// Appends bytelift.jar and the drop-in, where the command was installed beside them.
    void appendInstalledJars();

    std::optional<Bytes> find(const std::string& name) override;

    /// The internal name of a class as a user might write it: "a.b.C$D", "a.b.C.D" or "a/b/C$D".
    std::string resolve(const std::string& userName);

private:
    Container* add(std::unique_ptr<Container> container);
    Container* appendClassFile(const std::filesystem::path& file);

    std::vector<std::unique_ptr<Container>> containers_;
};

bool isClassFileName(const std::string& name);

/// The internal name of the class in a file.
std::string classNameIn(const std::filesystem::path& file);

/// "a.b.C$D"
std::string displayName(const std::string& internalName);

}  // namespace bytelift::cli
