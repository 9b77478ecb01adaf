#include "bytelift/runtime/driver_registry.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "platform/paths.hpp"
#include "platform/process.hpp"

namespace bytelift {
namespace {

std::string variableOr(std::string_view name, std::string_view otherwise) {
    const std::string value = platform::variable(std::string(name).c_str()).value_or("");
    return value.empty() ? std::string(otherwise) : value;
}

RegisteredDriver readIcdFile(const std::filesystem::path& file) {
    std::string library;
    std::getline(std::ifstream(file), library);
    library.erase(library.find_last_not_of(" \t\r") + 1);
    return {platform::textOf(file), library};
}

}  // namespace

DriverRegistry readDriverRegistry() {
    const std::string folder = variableOr("OPENCL_VENDOR_PATH", kUsualIcdFolder);
    DriverRegistry registry{variableOr("OCL_ICD_VENDORS", folder)};
    const std::filesystem::path place = platform::pathOf(registry.place);
    std::error_code ignored;
    if (registry.place == folder || is_directory(place, ignored)) {
        for (const auto& file : std::filesystem::directory_iterator(place, ignored)) {
            if (file.path().extension() == ".icd") registry.drivers.push_back(readIcdFile(file.path()));
        }
        std::ranges::sort(registry.drivers, {}, &RegisteredDriver::source);
    } else if (place.extension() == ".icd") {
        const std::filesystem::path inFolder = platform::pathOf(folder) / place;
        registry.drivers.push_back(readIcdFile(exists(inFolder, ignored) ? inFolder : place));
    } else {
        registry.drivers.push_back({"OCL_ICD_VENDORS", registry.place});
    }
    std::istringstream listed(variableOr(kIcdListVariable, ""));
    for (std::string library; std::getline(listed, library, ':');) {
        if (!library.empty()) registry.drivers.push_back({std::string(kIcdListVariable), library});
    }
    return registry;
}

}  // namespace bytelift
