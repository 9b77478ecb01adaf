// The image lib/modules has a header of seven words, two tables with a word for each slot, the locations, the strings
// and the data. The second table leads to the locations, each a list of numbered attributes.
#include "classpath/jdk.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>

#include "platform/process.hpp"
#include "platform/system.hpp"

namespace bytelift::classpath {
namespace {

constexpr int kNoRuntime = std::numeric_limits<int>::max();
constexpr int kOldestRuntime = 17;
constexpr std::uint32_t kImageMagic = 0xCAFEDADA;
constexpr std::uint32_t kImageMajorVersion = 1;
constexpr std::size_t kWord = 4;

enum HeaderWord : std::uint8_t { kMagic, kVersion, kSlots = 4, kLocationBytes, kStringBytes, kHeaderWords };
enum Attribute : std::uint8_t { kEnd, kPackage = 2, kBase, kExtension, kOffset, kPackedSize, kSize, kAttributes };

std::uint32_t wordAt(const Bytes& bytes, std::size_t index) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + index * kWord, kWord);
    return word;
}

/// Each starts with a byte that holds its number and its length less one.
std::array<std::uint64_t, kAttributes> attributesAt(const Bytes& locations, std::size_t at) {
    std::array<std::uint64_t, kAttributes> values{};
    while (at < locations.size() && locations[at] >> 3 != kEnd) {
        const std::size_t number = locations[at] >> 3;
        const std::size_t end = std::min(at + 2 + (locations[at] & 7), locations.size());
        std::uint64_t value = 0;
        for (++at; at < end; ++at) value = value << 8 | locations[at];
        if (number < values.size()) values[number] = value;
    }
    return values;
}

std::string stringAt(const Bytes& strings, std::uint64_t at) {
    const auto start = strings.begin() + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(at, strings.size()));
    return {start, std::find(start, strings.end(), 0)};
}

}  // namespace

std::filesystem::path findJavaHome() {
    constexpr const char* kJava = platform::kSystem == platform::System::Windows ? "java.exe" : "java";
    if (auto home = pathOf(platform::variable("JAVA_HOME").value_or("")); releaseAt(home) != kNoRuntime) return home;
    std::istringstream folders(platform::variable("PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, platform::kListSeparator);) {
        std::error_code absent;
        std::filesystem::path home =
            std::filesystem::canonical(pathOf(folder + "/" + kJava), absent).parent_path().parent_path();
        if (releaseAt(home) != kNoRuntime) return home;
    }
    return {};
}

int releaseAt(const std::filesystem::path& home) {
    if (home.empty()) return kNoRuntime;
    const std::string key = "JAVA_VERSION=\"";
    std::ifstream file(home / "release");
    for (std::string line; std::getline(file, line);) {
        int release = 0;
        if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> release &&
            release >= kOldestRuntime)
            return release;
    }
    return kNoRuntime;
}

JdkClasses::JdkClasses(const std::filesystem::path& home) {
    if (home.empty()) return;
    image_.open(home / "lib/modules", std::ios::binary);
    try {
        readIndex();
    } catch (const InputError&) {
        classes_.clear();
    }
}

void JdkClasses::readIndex() {
    const Bytes header = read({0, kHeaderWords * kWord});
    if (wordAt(header, kMagic) != kImageMagic || wordAt(header, kVersion) >> 16 != kImageMajorVersion) return;
    const std::uint64_t tableBytes = wordAt(header, kSlots) * kWord;
    const std::uint64_t locationsAt = header.size() + 2 * tableBytes;
    const Bytes slots = read({locationsAt - tableBytes, tableBytes});
    const Bytes locations = read({locationsAt, wordAt(header, kLocationBytes)});
    const Bytes strings = read({locationsAt + locations.size(), wordAt(header, kStringBytes)});
    const std::uint64_t dataAt = locationsAt + locations.size() + strings.size();
    for (std::size_t slot = 0; slot < slots.size() / kWord; ++slot) {
        const auto location = attributesAt(locations, wordAt(slots, slot));
        if (stringAt(strings, location[kExtension]) != "class") continue;
        if (location[kPackedSize] != 0) throw InputError("the image is compressed");
        classes_[stringAt(strings, location[kPackage]) + "/" + stringAt(strings, location[kBase])] = {
            dataAt + location[kOffset], location[kSize]};
    }
}

Bytes JdkClasses::read(Extent extent) {
    Bytes bytes(extent.size > kMaxClassFileBytes ? 0 : extent.size);
    image_.clear();
    image_.seekg(static_cast<std::streamoff>(extent.offset));
    image_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    if (!image_ || bytes.size() != extent.size) throw InputError("the JDK's lib/modules is damaged");
    return bytes;
}

std::optional<Bytes> JdkClasses::find(const std::string& name) {
    const auto found = classes_.find(name);
    return found == classes_.end() ? std::nullopt : std::optional(read(found->second));
}

}  // namespace bytelift::classpath
