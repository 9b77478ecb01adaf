#include "classpath/manifest.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "platform/system.hpp"

namespace bytelift::classpath {
namespace {

std::string withoutUrlEscapes(const std::string& url) {
    std::string text;
    for (std::size_t at = 0; at < url.size(); ++at) {
        const char* digits = url.data() + at + 1;
        unsigned code = 0;
        const bool isEscape =
            url[at] == '%' && at + 2 < url.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += isEscape ? static_cast<char>(code) : url[at];
        at += isEscape ? 2 : 0;
    }
    return text;
}

}  // namespace

std::string lowerCase(std::string text) {
    for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

Manifest::Manifest(const Bytes& bytes) {
    const std::string text(bytes.begin(), bytes.end());
    std::string* value = nullptr;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string line = text.substr(start, end - start);
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        if (line.empty()) return;
        if (line[0] == ' ') {
            if (value != nullptr) *value += line.substr(1);
        } else if (const std::size_t colon = line.find(": "); colon != std::string::npos) {
            value = &(attributes_[lowerCase(line.substr(0, colon))] = line.substr(colon + 2));
        }
    }
}

std::string Manifest::attribute(const std::string& name) const {
    const auto found = attributes_.find(name);
    return found == attributes_.end() ? "" : found->second;
}

bool Manifest::isMultiRelease() const {
    return lowerCase(attribute("multi-release")) == "true";
}

std::vector<std::filesystem::path> Manifest::classPath(const std::filesystem::path& folder) const {
    std::vector<std::filesystem::path> paths;
    std::istringstream urls(attribute("class-path"));
    for (std::string url; urls >> url;) {
        if (lowerCase(url).starts_with("file:")) {
            url.erase(0, url.find(':') + 1);
            if (url.starts_with("//")) url.erase(0, url.find('/', 2));
            // As in file:/C:/folder.
            if (platform::kSystem == platform::System::Windows && url.starts_with('/') && url.find(':') == 2)
                url.erase(0, 1);
        } else if (url.find(':') < url.find('/')) {
            continue;  // The JVM ignores other schemes too.
        }
        const std::filesystem::path path = (folder / pathOf(withoutUrlEscapes(url))).lexically_normal();
        paths.push_back(path.filename() == "." || path.filename() == ".." ? path / "" : path);
    }
    return paths;
}

}  // namespace bytelift::classpath
