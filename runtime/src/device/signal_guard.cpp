#include "device/signal_guard.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "platform/libraries.hpp"
#include "platform/paths.hpp"
#include "platform/process.hpp"
#include "platform/system.hpp"

namespace bytelift {
namespace {

bool installsHandlers(std::string_view path) {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"libpocl", "libLLVM", "libclang", "liboclgrind", "libintelocl", "libcommon_clang", "libopencl-clang"});
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(kNames, [&](std::string_view name) { return file.starts_with(name); });
}

std::string environment(const char* name) {
    return platform::variable(name).value_or("");
}

std::string libraryIn(const std::filesystem::path& icdFile) {
    std::string library;
    std::getline(std::ifstream(icdFile), library);
    return library;
}

/// Follows the rules of the ocl-icd and Khronos loaders on Linux.
std::vector<std::string> installedDrivers() {
    std::filesystem::path folder = environment("OPENCL_VENDOR_PATH");
    if (folder.empty()) folder = "/etc/OpenCL/vendors";
    std::error_code ignored;
    const std::filesystem::path chosen = environment("OCL_ICD_VENDORS");
    std::vector<std::string> libraries;
    if (chosen.empty() || is_directory(chosen, ignored)) {
        for (const auto& file : std::filesystem::directory_iterator(chosen.empty() ? folder : chosen, ignored)) {
            if (file.path().extension() == ".icd") libraries.push_back(libraryIn(file.path()));
        }
    } else if (chosen.extension() == ".icd") {
        libraries.push_back(libraryIn(exists(folder / chosen, ignored) ? folder / chosen : chosen));
    } else {
        libraries.push_back(platform::textOf(chosen));
    }
    std::istringstream listed(environment("OCL_ICD_FILENAMES"));
    for (std::string library; std::getline(listed, library, ':');) libraries.push_back(library);
    return libraries;
}

}  // namespace

void preloadKnownDrivers() {
    if constexpr (platform::kSystem != platform::System::Linux) return;
    for (const std::string& library : installedDrivers()) {
        if (installsHandlers(library)) static_cast<void>(platform::Library(library));
    }
    forbidDriverHandlers();
}

void forbidDriverHandlers() {
    platform::forbidSignalHandlers(installsHandlers);
}

}  // namespace bytelift
