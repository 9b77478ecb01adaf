#include "device/signal_guard.hpp"

#include <dlfcn.h>

#include <mutex>
#include <set>
#include <string>

#if defined(__linux__) && defined(__LP64__)
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string_view>
#endif

namespace bytelift {

#if defined(__linux__) && defined(__LP64__)
namespace {

using SigactionFunction = int (*)(int, const struct sigaction*, struct sigaction*);

int reportOnly(int signal, const struct sigaction* /*wanted*/, struct sigaction* old) {
    return sigaction(signal, nullptr, old);
}

bool isThief(std::string_view path) {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"libpocl", "libLLVM", "libclang", "liboclgrind", "libintelocl", "libcommon_clang", "libopencl-clang"});
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(kNames, [&](std::string_view name) { return file.starts_with(name); });
}

template <typename T>
T* at(Elf64_Addr address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): ELF tables hold addresses.
}

class LoadedLibrary {
public:
    explicit LoadedLibrary(const dl_phdr_info& info) : base_(info.dlpi_addr) {
        for (const Elf64_Phdr& segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
            if (segment.p_type == PT_DYNAMIC) dynamic_ = at<const Elf64_Dyn>(base_ + segment.p_vaddr);
            if (segment.p_type == PT_GNU_RELRO) {
                readOnlyBegin_ = pageOf(base_ + segment.p_vaddr);
                readOnlyEnd_ = pageOf(base_ + segment.p_vaddr + segment.p_memsz);
            }
        }
    }

    void redirectSigaction() const {
        if (dynamic_ == nullptr) return;
        redirectIn(table<Elf64_Rela>(DT_JMPREL), entry(DT_PLTRELSZ));
        redirectIn(table<Elf64_Rela>(DT_RELA), entry(DT_RELASZ));
    }

private:
    static Elf64_Addr pageOf(Elf64_Addr address) { return address & -static_cast<Elf64_Addr>(getpagesize()); }

    [[nodiscard]] Elf64_Xword entry(Elf64_Sxword tag) const {
        for (const Elf64_Dyn* item = dynamic_; item->d_tag != DT_NULL; ++item) {
            if (item->d_tag == tag) return item->d_un.d_val;
        }
        return 0;
    }

    /// glibc relocates these entries in place; other loaders leave them relative.
    template <typename T>
    [[nodiscard]] const T* table(Elf64_Sxword tag) const {
        const Elf64_Addr address = entry(tag);
        return at<const T>(address < base_ ? base_ + address : address);
    }

    void redirectIn(const Elf64_Rela* relocations, std::size_t bytes) const {
        const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
        const auto* names = table<char>(DT_STRTAB);
        for (const Elf64_Rela& relocation : std::span(relocations, bytes / sizeof(Elf64_Rela))) {
            const auto symbol = ELF64_R_SYM(relocation.r_info);
            if (symbol != 0 && std::string_view(names + symbols[symbol].st_name) == "sigaction") {
                redirect(base_ + relocation.r_offset);
            }
        }
    }

    void redirect(Elf64_Addr slot) const {
        if (*at<SigactionFunction>(slot) == reportOnly) return;
        const bool readOnly = slot >= readOnlyBegin_ && slot < readOnlyEnd_;
        if (mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ | PROT_WRITE) != 0) return;
        *at<SigactionFunction>(slot) = reportOnly;
        if (readOnly) mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ);
    }

    Elf64_Addr base_;
    const Elf64_Dyn* dynamic_ = nullptr;
    Elf64_Addr readOnlyBegin_ = 0;
    Elf64_Addr readOnlyEnd_ = 0;
};

std::string environment(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): a JVM never changes its environment.
    return value == nullptr ? "" : value;
}

std::string libraryIn(const std::filesystem::path& icdFile) {
    std::string library;
    std::getline(std::ifstream(icdFile), library);
    return library;
}

/// Follows the rules of the ocl-icd and Khronos loaders.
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
        libraries.push_back(chosen);
    }
    std::istringstream listed(environment("OCL_ICD_FILENAMES"));
    for (std::string library; std::getline(listed, library, ':');) libraries.push_back(library);
    return libraries;
}

std::set<std::string> loadedLibraries() {
    std::set<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* found) {
            if (info->dlpi_name != nullptr) static_cast<std::set<std::string>*>(found)->insert(info->dlpi_name);
            return 0;
        },
        &paths);
    return paths;
}

}  // namespace

void preloadSignalThieves() {
    for (const std::string& library : installedDrivers()) {
        if (isThief(library)) dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    }
    disarmSignalThieves();
}

void disarmSignalThieves() {
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* /*data*/) {
            if (info->dlpi_name != nullptr && isThief(info->dlpi_name)) LoadedLibrary(*info).redirectSigaction();
            return 0;
        },
        nullptr);
}
#else
void preloadSignalThieves() {}
void disarmSignalThieves() {}

namespace {

std::set<std::string> loadedLibraries() {
    return {};
}

}  // namespace
#endif

namespace {

/// Other code in the process may have loaded a driver before we did.
bool exportsOpenCl(const char* path) {
    void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) return false;
    const bool exports = dlsym(library, "clGetExtensionFunctionAddress") != nullptr;
    dlclose(library);
    return exports;
}

/// Adds the libraries that are not among `earlier` to the drivers', and returns all of those.
std::set<std::string> driverLibraries(const std::set<std::string>& earlier) {
    static auto* const drivers = new std::set<std::string>();  // Never destroyed: builds may outlast the exit.
    static std::mutex mutex;
    const std::set<std::string> now = loadedLibraries();
    const std::lock_guard lock(mutex);
    for (const std::string& path : now) {
        if (!earlier.contains(path)) drivers->insert(path);
    }
    return *drivers;
}

bool isDrivers(int signal, const struct sigaction& action, const std::set<std::string>& drivers) {
    Dl_info place{};
    if (dladdr(reinterpret_cast<void*>(action.sa_handler), &place) == 0 || place.dli_fname == nullptr) {
        // A program may ignore a signal or give it its default action, unless the JVM cannot live without it.
        return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL;
    }
    return drivers.contains(place.dli_fname) || exportsOpenCl(place.dli_fname);
}

}  // namespace

SavedSignalHandlers::SavedSignalHandlers() : libraries_(loadedLibraries()) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE, SIGQUIT, SIGTERM, SIGINT,
                             SIGHUP, SIGUSR1, SIGUSR2, SIGXFSZ}) {
        struct sigaction action {};
        if (sigaction(signal, nullptr, &action) == 0) saved_.emplace_back(signal, action);
    }
}

SavedSignalHandlers::~SavedSignalHandlers() {
    const std::set<std::string> drivers = driverLibraries(libraries_);
    for (const auto& [signal, action] : saved_) {
        struct sigaction now {};
        if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler != action.sa_handler &&
            isDrivers(signal, now, drivers)) {
            sigaction(signal, &action, nullptr);
        }
    }
}

}  // namespace bytelift
