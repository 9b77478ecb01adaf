// The main section of a jar's manifest.
#pragma once

#include <map>

#include "classpath/files.hpp"

namespace bytelift::classpath {

class Manifest {
public:
    Manifest() = default;
    explicit Manifest(const Bytes& bytes);

    [[nodiscard]] bool isMultiRelease() const;

    /// The local files and folders that Class-Path names, for a jar in `folder`.
    [[nodiscard]] std::vector<std::filesystem::path> classPath(const std::filesystem::path& folder) const;

private:
    [[nodiscard]] std::string attribute(const std::string& name) const;

    std::map<std::string, std::string> attributes_;  ///< By their names in lower case.
};

std::string lowerCase(std::string text);

}  // namespace bytelift::classpath
