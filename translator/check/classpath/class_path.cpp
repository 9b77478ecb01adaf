#include "classpath/class_path.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "bytelift/translator/translator.hpp"
#include "platform/system.hpp"

namespace bytelift::classpath {
namespace {

namespace fs = std::filesystem;

/// Where Spring Boot's launchers and servlet containers look.
constexpr std::array kNestedClasses{"BOOT-INF/classes/", "WEB-INF/classes/"};
constexpr std::array kNestedLibraries{"BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"};
constexpr std::array kLibraryIndexes{"BOOT-INF/classpath.idx", "WEB-INF/classpath.idx"};

std::string memberName(const std::string& className) {
    return printable(className) + ".class";
}

/// Names come from class files, and a damaged one must not lead outside the class path.
bool isPlainName(const std::string& className) {
    return !className.empty() && !pathOf(className).has_root_path() && className.find('.') == std::string::npos;
}

std::vector<fs::path> jarsIn(const fs::path& folder) {
    std::vector<fs::path> jars;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".jar" || entry.path().extension() == ".JAR") {
            jars.push_back(entry.path());
        }
    }
    if (error) {
        throw InputError("cannot list " + textOf(folder) + ": " + error.message());
    }
    std::ranges::sort(jars);
    return jars;
}

std::string nameOf(const Bytes& classFile, const std::string& location) {
    try {
        return summarizeClass(classFile).name;
    } catch (const TranslationError& error) {
        throw InputError("cannot read " + location + ": " + error.diagnostic().reason);
    }
}

bool isJarName(const std::string& name) {
    return name.ends_with(".jar");
}

/// In the order of the index that Spring Boot writes, and else in that of the archive.
std::vector<std::string> nestedLibraries(Archive& archive) {
    std::string index;
    for (const char* name : kLibraryIndexes) {
        if (const std::optional<Bytes> bytes = archive.read(name)) index.append(bytes->begin(), bytes->end());
    }
    std::map<std::pair<std::size_t, std::size_t>, std::string> ordered;
    for (const char* folder : kNestedLibraries) {
        for (const std::string& name : archive.namesUnder(folder)) {
            if (isJarName(name)) ordered[{index.find('"' + name + '"'), archive.entries().at(name).index}] = name;
        }
    }
    std::vector<std::string> names;
    for (const auto& [place, name] : ordered) names.push_back(name);
    return names;
}

}  // namespace

void ClassPath::add(std::unique_ptr<Container> container, Role role) {
    entries_.push_back({std::move(container), role});
}

void ClassPath::appendList(const std::string& list, Role role) {
    std::istringstream entries(list + platform::kListSeparator);
    for (std::string entry; std::getline(entries, entry, platform::kListSeparator);)
        append(entry.empty() ? "." : entry, role);
}

void ClassPath::append(const std::string& entry, Role role) {
    const fs::path place = pathOf(entry);
    if (place.filename() == "*") {
        for (const fs::path& jar : jarsIn(place.parent_path() / ".")) appendJar(jar.lexically_normal(), role);
        return;
    }
    std::error_code error;
    const fs::file_status status = fs::status(place, error);
    if (error) {
        throw InputError("cannot read " + entry + ": " + error.message());
    }
    if (fs::is_directory(status)) {
        appendFolder(place, role);
    } else if (isClassFileName(entry)) {
        appendClassFile(place, role);
    } else {
        appendJar(place, role);
    }
}

bool ClassPath::isNew(const fs::path& place, Role role) {
    std::error_code ignored;
    const fs::path real = fs::canonical(place, ignored);
    const auto [known, isNew] = opened_.try_emplace(real.empty() ? place : real, role);
    if (!isNew && known->second <= role) return false;
    known->second = role;
    return true;
}

void ClassPath::appendFolder(const fs::path& folder, Role role) {
    if (!isNew(folder, role)) return;
    add(folderAt(folder), role);
    std::error_code ignored;
    for (const char* nested : kNestedClasses) {
        if (fs::is_directory(folder / nested, ignored)) add(folderAt(folder / nested), role);
    }
    for (const char* nested : kNestedLibraries) {
        if (!fs::is_directory(folder / nested, ignored)) continue;
        for (const fs::path& jar : jarsIn(folder / nested)) appendJar(jar, role);
    }
}

void ClassPath::appendJar(const fs::path& file, Role role) {
    if (!isNew(file, role)) return;
    const auto archive = std::make_shared<Archive>(zips_, file);
    appendClasses(archive, "", role);
    for (const char* nested : kNestedClasses) {
        if (!archive->namesUnder(nested).empty()) appendClasses(archive, nested, role);
    }
    const std::vector<std::string> libraries = nestedLibraries(*archive);
    for (const std::string& name : libraries) appendClasses(std::make_shared<Archive>(zips_, *archive, name), "", role);
    for (const auto& [name, entry] : archive->entries()) {
        if (isJarName(name) && std::ranges::count(libraries, name) == 0)
            note(archive->locate(name) + " was not read, since neither the JVM nor Spring Boot loads it", role);
    }

    // The JVM follows a link before it looks for the neighbours.
    std::error_code ignored;
    const fs::path home = (fs::is_symlink(file, ignored) ? fs::canonical(file, ignored) : file).parent_path();
    for (const fs::path& named : archive->manifest().classPath(home))
        appendNamed(named, file, std::max(role, Role::Brought));
}

/// The JVM passes over what it cannot open, and takes only a name that ends with a slash for a folder.
void ClassPath::appendNamed(const fs::path& named, const fs::path& namer, Role role) {
    const std::string prefix = "the Class-Path of " + textOf(namer) + " names " + printable(textOf(named)) + ", but ";
    std::error_code ignored;
    try {
        if (!named.has_filename() && fs::is_directory(named, ignored)) {
            appendFolder(named, role);
        } else if (fs::is_regular_file(named, ignored)) {
            appendJar(named, role);
        } else {
            note(prefix + "there is no such " + (named.has_filename() ? "jar" : "folder"), role);
        }
    } catch (const InputError& error) {
        note(prefix + "the check " + error.what(), role);
    }
}

void ClassPath::appendClasses(const std::shared_ptr<Archive>& archive, const std::string& root, Role role) {
    add(classesOf(archive, root, release_), role);
    if (const std::vector<int> releases = releasesOf(*archive, root); !releases.empty() && releases.back() > release_) {
        note(archive->location() + " was read as by Java " + std::to_string(release_) +
                 ", and has other classes for Java " + std::to_string(releases.back()) + "; see --release",
             role);
    }
}

void ClassPath::appendClassFile(const fs::path& file, Role role) {
    const std::string member = memberName(classNameIn(file));
    add(singleFile(file, member), role);

    const std::string package = member.substr(0, member.rfind('/') + 1);
    const std::string folder = platform::genericTextOf(fs::absolute(file).lexically_normal().parent_path() / "");
    if (folder.ends_with("/" + package)) {
        add(folderAt(pathOf(folder.substr(0, folder.size() - package.size())).make_preferred()), Role::OnDemand);
    } else {
        add(folderAt(pathOf(folder).make_preferred(), package), Role::OnDemand);
    }
}

void ClassPath::appendInstalledJars(const fs::path& ownJar) {
    if (ownJar.empty()) return;
    std::error_code ignored;
    for (const fs::path& jar : {ownJar, ownJar.parent_path() / "bytelift-aparapi.jar"}) {
        if (fs::is_regular_file(jar, ignored)) appendJar(jar, Role::OnDemand);
    }
}

void ClassPath::note(std::string text, Role role) {
    if (role <= Role::Brought) notes_.push_back(std::move(text));
}

bool isOwnMember(const std::string& member) {
    return !member.starts_with("META-INF/") && !member.ends_with("module-info.class") &&
           std::ranges::none_of(kNestedClasses, [&](const char* folder) { return member.starts_with(folder); });
}

std::optional<Bytes> ClassPath::find(const std::string& name) {
    if (!isPlainName(name)) {
        return std::nullopt;
    }
    for (const auto& [container, role] : entries_) {
        if (std::optional<Bytes> bytes = container->read(memberName(name))) {
            return bytes;
        }
    }
    return std::nullopt;
}

std::string ClassPath::resolve(const std::string& userName) {
    std::string name = userName;
    std::ranges::replace(name, '.', '/');
    while (isPlainName(name)) {
        const std::string member = name + ".class";
        for (const auto& [container, role] : entries_) {
            if (const std::optional<Bytes> bytes = container->read(member)) {
                std::string actual = nameOf(*bytes, container->locate(member));
                if (memberName(actual) != member) {
                    throw InputError(container->locate(member) + " holds the class " + displayName(actual) +
                                     ". Give that name, with the root of its packages on the class path.");
                }
                return actual;
            }
        }
        const std::size_t slash = name.rfind('/');
        if (slash == std::string::npos) {
            break;
        }
        name[slash] = '$';
    }
    throw InputError("cannot find the class " + userName + ". Name its folder or jar with -cp.");
}

std::string classNameIn(const fs::path& file) {
    return nameOf(readClassFile(file), textOf(file));
}

std::string displayName(const std::string& internalName) {
    std::string name = printable(internalName);
    std::ranges::replace(name, '/', '.');
    return name;
}

}  // namespace bytelift::classpath
