#include "device/signal_guard.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "bytelift/runtime/driver_registry.hpp"
#include "platform/libraries.hpp"
#include "platform/system.hpp"

namespace bytelift {
namespace {

bool installsHandlers(std::string_view path) {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"libpocl", "libLLVM", "libclang", "liboclgrind", "libintelocl", "libcommon_clang", "libopencl-clang"});
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(kNames, [&](std::string_view name) { return file.starts_with(name); });
}

}  // namespace

void preloadKnownDrivers() {
    if constexpr (platform::kSystem != platform::System::Linux) return;
    for (const RegisteredDriver& driver : readDriverRegistry().drivers) {
        if (installsHandlers(driver.library)) static_cast<void>(platform::Library(driver.library));
    }
    forbidDriverHandlers();
}

void forbidDriverHandlers() {
    platform::forbidSignalHandlers(installsHandlers);
}

}  // namespace bytelift
