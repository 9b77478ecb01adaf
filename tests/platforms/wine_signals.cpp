// Under Wine, OpenCL is Linux's PoCL, which takes the signal handlers through which Wine raises Windows's exceptions.
// A Windows program cannot prevent that, so this does.
#include <dlfcn.h>

#include <csignal>
#include <cstring>

extern "C" [[gnu::visibility("default")]] int sigaction(int signal, const struct sigaction* wanted,
                                                        struct sigaction* old) noexcept {
    static auto* const original = reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
    Dl_info caller{};
    const bool isDrivers =
        dladdr(__builtin_return_address(0), &caller) != 0 &&
        (std::strstr(caller.dli_fname, "libpocl") != nullptr || std::strstr(caller.dli_fname, "libLLVM") != nullptr);
    return original(signal, isDrivers ? nullptr : wanted, old);
}
