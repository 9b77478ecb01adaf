#include "pass_file.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace bytelift::test {
namespace {

constexpr std::string_view kTitleMark = "=== ";
constexpr std::string_view kOutputMark = "--- becomes";
constexpr std::array kHeaderKeys{"given",  "run",   "schedule", "axes",    "group", "proved",
                                 "stable", "flags", "has",      "remarks", "lacks", "unchanged"};

bool isHeaderLine(const std::string& line) {
    return std::ranges::any_of(kHeaderKeys, [&](const std::string& key) { return line.starts_with("; " + key + ":"); });
}

}  // namespace

std::vector<std::string> PassCase::lines(const std::string& key) const {
    const std::string prefix = "; " + key + ":";
    std::vector<std::string> found;
    std::istringstream text(input);
    for (std::string line; std::getline(text, line);) {
        if (line.starts_with(prefix)) found.push_back(line.substr(std::min(prefix.size() + 1, line.size())));
    }
    return found;
}

std::vector<std::string> PassCase::words(const std::string& key) const {
    std::vector<std::string> found;
    for (const std::string& line : lines(key)) {
        std::istringstream text(line);
        std::copy(std::istream_iterator<std::string>(text), {}, std::back_inserter(found));
    }
    return found;
}

std::vector<PassCase> readPassFile(const std::filesystem::path& path) {
    std::vector<PassCase> cases;
    std::ifstream file(path);
    std::string* part = nullptr;
    for (std::string line; std::getline(file, line);) {
        if (line.empty()) continue;
        if (line.starts_with(kTitleMark)) {
            part = &cases.emplace_back(PassCase{line.substr(kTitleMark.size())}).input;
        } else if (part == nullptr || (line.starts_with(';') && !isHeaderLine(line))) {
            throw std::invalid_argument(path.string() + " has a stray line: " + line);
        } else if (line == kOutputMark) {
            part = &cases.back().expected;
        } else {
            *part += line + "\n";
        }
    }
    return cases;
}

void writePassFile(const std::filesystem::path& path, const std::vector<PassCase>& cases) {
    std::ofstream file(path);
    for (const PassCase& each : cases) {
        file << (&each == cases.data() ? "" : "\n") << kTitleMark << each.title << "\n" << each.input;
        if (!each.expected.empty()) file << kOutputMark << "\n" << each.expected;
    }
}

}  // namespace bytelift::test
