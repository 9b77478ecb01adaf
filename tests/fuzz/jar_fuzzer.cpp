// Any bytes are either a jar whose members can be listed and read, or refused with a message.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "classpath/class_path.hpp"
#include "libzip.hpp"

using namespace bytelift;

namespace {

/// The path of a file in memory that holds just these bytes.
std::string fileWith(const std::uint8_t* data, std::size_t size) {
    static const int kFile = memfd_create("jar", 0);
    if (ftruncate(kFile, 0) != 0 || pwrite(kFile, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
    return "/proc/self/fd/" + std::to_string(kFile);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        constexpr int kRelease = 17;
        classpath::ClassPath classes(cli::libzip(), kRelease);
        classes.append(fileWith(data, size));
        for (const auto& [container, role] : classes.entries()) {
            for (const std::string& member : container->members())
                classes.find(classes.resolve(member.substr(0, member.rfind('.'))));
        }
    } catch (const classpath::InputError&) {
        return 0;
    }
    return 0;
}
