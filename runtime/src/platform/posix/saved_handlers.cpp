#include <dlfcn.h>

#include "platform/signals.hpp"
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

#include <csignal>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace bytelift::platform {
namespace {

std::set<std::string> loadedLibraries() {
    std::set<std::string> paths;
#ifdef __APPLE__
    for (std::uint32_t index = 0; const char* path = _dyld_get_image_name(index); ++index) paths.insert(path);
#else
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* found) {
            if (info->dlpi_name != nullptr) static_cast<std::set<std::string>*>(found)->insert(info->dlpi_name);
            return 0;
        },
        &paths);
#endif
    return paths;
}

/// Other code in the process may have loaded a driver before we did.
bool exports(const char* path, const char* symbol) {
    void* library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
    if (library == nullptr) return false;
    const bool isFound = dlsym(library, symbol) != nullptr;
    dlclose(library);
    return isFound;
}

/// Adds the libraries that are not among `earlier` to the drivers, and returns all of those.
std::set<std::string> driverLibraries(const std::set<std::string>& earlier) {
    static auto* const drivers = new std::set<std::string>();  // Never destroyed: builds may outlast the exit.
    static auto* const mutex = new std::mutex();
    const std::set<std::string> now = loadedLibraries();
    const std::lock_guard lock(*mutex);
    for (const std::string& path : now) {
        if (!earlier.contains(path)) drivers->insert(path);
    }
    return *drivers;
}

bool isSetByDriver(int signal, const struct sigaction& action, const std::set<std::string>& drivers,
                   const char* symbol) {
    Dl_info place{};
    if (dladdr(reinterpret_cast<void*>(action.sa_handler), &place) == 0 || place.dli_fname == nullptr) {
        // A program may ignore a signal or give it its default action, unless the JVM cannot live without it.
        return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL;
    }
    return drivers.contains(place.dli_fname) || exports(place.dli_fname, symbol);
}

}  // namespace

struct SavedHandlers::State {
    const char* driverSymbol = nullptr;
    std::set<std::string> libraries = loadedLibraries();
    std::vector<std::pair<int, struct sigaction>> actions;
};

SavedHandlers::SavedHandlers(const char* driverSymbol) : state_(std::make_unique<State>()) {
    state_->driverSymbol = driverSymbol;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE, SIGQUIT, SIGTERM, SIGINT,
                             SIGHUP, SIGUSR1, SIGUSR2, SIGXFSZ}) {
        struct sigaction action {};
        if (sigaction(signal, nullptr, &action) == 0) state_->actions.emplace_back(signal, action);
    }
}

SavedHandlers::~SavedHandlers() {
    const std::set<std::string> drivers = driverLibraries(state_->libraries);
    for (const auto& [signal, action] : state_->actions) {
        struct sigaction now {};
        if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler != action.sa_handler &&
            isSetByDriver(signal, now, drivers, state_->driverSymbol)) {
            sigaction(signal, &action, nullptr);
        }
    }
}

}  // namespace bytelift::platform
