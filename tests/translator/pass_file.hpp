// The files in passes/. docs/building.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bytelift::test {

struct PassCase {
    std::string title;
    std::string input;     ///< With its header, which is a comment to the parser.
    std::string expected;  ///< Empty for a near miss.

    /// The rest of each header line that starts with "; KEY:".
    [[nodiscard]] std::vector<std::string> lines(const std::string& key) const;
    [[nodiscard]] std::vector<std::string> words(const std::string& key) const;
    [[nodiscard]] bool isNearMiss() const { return !lines("unchanged").empty(); }
};

/// Throws for a header line that means nothing.
std::vector<PassCase> readPassFile(const std::filesystem::path& path);
void writePassFile(const std::filesystem::path& path, const std::vector<PassCase>& cases);

}  // namespace bytelift::test
