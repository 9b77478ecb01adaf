// What the class path needs of a zip library. The command has libzip, and the jar has the JDK's.
// Failures are InputErrors that give only the cause.
#pragma once

#include <memory>

#include "classpath/files.hpp"

namespace bytelift::classpath {

struct ZipEntry {
    std::string name;
    std::uint64_t size = 0;
};

class Zip {
public:
    virtual ~Zip() = default;
    virtual std::vector<ZipEntry> entries() = 0;
    /// The entry with this place in entries(), checked against its size and checksum.
    virtual Bytes read(std::size_t index) = 0;
};

/// Other data, such as a launch script, may come before an archive.
class ZipOpener {
public:
    virtual ~ZipOpener() = default;
    virtual std::unique_ptr<Zip> openFile(const std::filesystem::path& file) = 0;
    virtual std::unique_ptr<Zip> openBytes(Bytes bytes) = 0;
};

}  // namespace bytelift::classpath
