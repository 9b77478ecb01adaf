// An installed Java runtime, as a source of the JDK's own classes. None of it is run.
#pragma once

#include <fstream>
#include <limits>
#include <unordered_map>

#include "bytelift/translator/host_facts.hpp"
#include "classpath/files.hpp"

namespace bytelift::classpath {

/// The runtime in JAVA_HOME, or else that of the `java` on the PATH. Empty if neither can run Bytelift.
std::filesystem::path findJavaHome();

/// The feature release of the runtime in `home`. If there is none, one that is newer than any.
int releaseAt(const std::filesystem::path& home);

/// Has no classes if `home` is empty, or its image is compressed or of an unknown format.
class JdkClasses : public ClassSource {
public:
    explicit JdkClasses(const std::filesystem::path& home);

    std::optional<Bytes> find(const std::string& name) override;
    [[nodiscard]] bool isAtHand() const { return !classes_.empty(); }

private:
    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    void readIndex();
    Bytes read(Extent extent);

    std::ifstream image_;
    std::unordered_map<std::string, Extent> classes_;
};

}  // namespace bytelift::classpath
