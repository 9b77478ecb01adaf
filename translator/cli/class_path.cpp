#include "class_path.hpp"

#include <zip.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "bytelift/translator/translator.hpp"

namespace bytelift::cli {
namespace {

namespace fs = std::filesystem;

/// For the file, and for its classes once unpacked.
constexpr std::uint64_t kMaxJarBytes = std::uint64_t{2} << 30;

class Folder : public Container {
public:
    /// `package` ("a/b/") is what lies in `root` itself, for class files that were copied out of their tree.
    explicit Folder(fs::path root, std::string package = "") : root_(std::move(root)), package_(std::move(package)) {}

    std::optional<Bytes> read(const std::string& member) override {
        std::error_code ignored;
        if (!member.starts_with(package_) || !fs::is_regular_file(locate(member), ignored)) {
            return std::nullopt;
        }
        return readClassFile(locate(member));
    }

    std::vector<std::string> members() override {
        std::vector<std::string> found;
        try {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) {
                if (isClassFileName(entry.path()) && entry.is_regular_file()) {
                    found.push_back(package_ + entry.path().lexically_relative(root_).string());
                }
            }
        } catch (const fs::filesystem_error& error) {
            throw InputError("cannot list " + root_.string() + ": " + error.code().message());
        }
        std::ranges::sort(found);
        return found;
    }

    [[nodiscard]] std::string locate(const std::string& member) const override {
        return root_ / member.substr(package_.size());
    }

private:
    fs::path root_;
    std::string package_;
};

class Jar : public Container {
public:
    explicit Jar(fs::path file) : file_(std::move(file)) {
        std::error_code unknown;
        if (const std::uintmax_t size = fs::file_size(file_, unknown); !unknown && size > kMaxJarBytes) {
            throw InputError("cannot read " + file_.string() + ": a jar may have at most 2 GiB");
        }
        int code = 0;
        archive_.reset(zip_open(file_.c_str(), ZIP_RDONLY, &code));
        if (!archive_) {
            zip_error_t error;
            zip_error_init_with_code(&error, code);
            const std::string cause = zip_error_strerror(&error);
            zip_error_fini(&error);
            throw InputError("cannot read " + file_.string() + " as a jar: " + cause);
        }
    }

    std::optional<Bytes> read(const std::string& member) override {
        zip_stat_t status;
        if (zip_stat(archive_.get(), member.c_str(), ZIP_FL_ENC_RAW, &status) != 0) {
            return std::nullopt;
        }
        const std::string prefix = "cannot read " + locate(member) + ": ";
        if (status.size > kMaxClassFileBytes) {
            throw InputError(prefix + "too large for a class file");
        }
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(
            zip_fopen_index(archive_.get(), status.index, 0), zip_fclose);
        if (!stream) {
            throw InputError(prefix + zip_strerror(archive_.get()));
        }
        // Reading past the end is what makes libzip compare the checksum.
        Bytes bytes(status.size + 1);
        const zip_int64_t count = zip_fread(stream.get(), bytes.data(), bytes.size());
        if (count < 0 || zip_fread(stream.get(), &bytes.back(), 1) < 0) {
            throw InputError(prefix + zip_file_strerror(stream.get()));
        }
        bytes.resize(count);
        return bytes;
    }

    std::vector<std::string> members() override {
        std::vector<std::string> found;
        const zip_int64_t count = zip_get_num_entries(archive_.get(), 0);
        std::uint64_t unpacked = 0;
        for (zip_int64_t index = 0; index < count; ++index) {
            const char* name = zip_get_name(archive_.get(), index, ZIP_FL_ENC_RAW);
            if (name != nullptr && isClassFileName(name)) {
                found.emplace_back(name);
                zip_stat_t status;
                unpacked += zip_stat_index(archive_.get(), index, 0, &status) == 0
                                ? std::min<std::uint64_t>(status.size, kMaxClassFileBytes)
                                : 0;
            }
        }
        if (unpacked > kMaxJarBytes) {
            throw InputError("cannot read " + file_.string() + ": its classes unpack to more than 2 GiB");
        }
        std::ranges::sort(found);
        return found;
    }

    [[nodiscard]] std::string locate(const std::string& member) const override {
        return file_.string() + "!/" + printable(member);
    }

private:
    fs::path file_;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

class SingleFile : public Container {
public:
    SingleFile(fs::path file, std::string member) : file_(std::move(file)), member_(std::move(member)) {}

    std::optional<Bytes> read(const std::string& member) override {
        return member == member_ ? std::optional(readClassFile(file_)) : std::nullopt;
    }
    std::vector<std::string> members() override { return {member_}; }
    [[nodiscard]] std::string locate(const std::string& /*member*/) const override { return file_; }

private:
    fs::path file_;
    std::string member_;
};

std::string memberName(const std::string& className) {
    return printable(className) + ".class";
}

/// Names come from class files, and a damaged one must not lead outside the class path.
bool isPlainName(const std::string& className) {
    return !className.empty() && !className.starts_with('/') && className.find('.') == std::string::npos;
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
        throw InputError("cannot list " + folder.string() + ": " + error.message());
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

}  // namespace

Container* ClassPath::add(std::unique_ptr<Container> container) {
    return containers_.emplace_back(std::move(container)).get();
}

std::vector<Container*> ClassPath::appendList(const std::string& list) {
    std::vector<Container*> added;
    std::istringstream entries(list + ":");
    for (std::string entry; std::getline(entries, entry, ':');) {
        std::ranges::copy(append(entry.empty() ? "." : entry), std::back_inserter(added));
    }
    return added;
}

std::vector<Container*> ClassPath::append(const std::string& entry) {
    if (entry == "*" || entry.ends_with("/*")) {
        std::vector<Container*> added;
        for (const fs::path& jar : jarsIn(entry.substr(0, entry.size() - 1) + ".")) {
            added.push_back(add(std::make_unique<Jar>(jar.lexically_normal())));
        }
        return added;
    }
    std::error_code error;
    const fs::file_status status = fs::status(entry, error);
    if (error) {
        throw InputError("cannot read " + entry + ": " + error.message());
    }
    if (fs::is_directory(status)) {
        return {add(std::make_unique<Folder>(entry))};
    }
    return {isClassFileName(entry) ? appendClassFile(entry) : add(std::make_unique<Jar>(entry))};
}

Container* ClassPath::appendClassFile(const fs::path& file) {
    const std::string member = memberName(classNameIn(file));
    Container* single = add(std::make_unique<SingleFile>(file, member));

    const std::string package = member.substr(0, member.rfind('/') + 1);
    const std::string folder = fs::absolute(file).lexically_normal().parent_path() / "";
    if (folder.ends_with("/" + package)) {
        add(std::make_unique<Folder>(folder.substr(0, folder.size() - package.size())));
    } else {
        add(std::make_unique<Folder>(folder, package));
    }
    return single;
}

void ClassPath::appendInstalledJars() {
    std::error_code error;
    const fs::path home = fs::read_symlink("/proc/self/exe", error).parent_path().parent_path();
    for (const char* name : {"bytelift.jar", "bytelift-aparapi.jar"}) {
        if (!home.empty() && fs::is_regular_file(home / name, error)) {
            add(std::make_unique<Jar>(home / name));
        }
    }
}

std::optional<Bytes> ClassPath::find(const std::string& name) {
    if (!isPlainName(name)) {
        return std::nullopt;
    }
    for (const std::unique_ptr<Container>& container : containers_) {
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
        for (const std::unique_ptr<Container>& container : containers_) {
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

bool isClassFileName(const std::string& name) {
    return name.ends_with(".class");
}

std::string classNameIn(const fs::path& file) {
    return nameOf(readClassFile(file), file);
}

std::string displayName(const std::string& internalName) {
    std::string name = printable(internalName);
    std::ranges::replace(name, '/', '.');
    return name;
}

}  // namespace bytelift::cli
