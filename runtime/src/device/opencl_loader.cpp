#include "bytelift/runtime/opencl_loader.hpp"

#include "device/opencl.hpp"
#include "platform/libraries.hpp"
#include "platform/system.hpp"

namespace bytelift {
namespace {

/// Where a system keeps its loader, and what to do when that is absent or old.
struct SystemLoader {
    const char* name;
    const char* ifMissing;
    const char* ifOld;
};

constexpr SystemLoader systemLoader() {
    switch (platform::kSystem) {
    case platform::System::Windows:
        return {"OpenCL.dll", "install the driver of your GPU from its maker, which includes it",
                "update the driver of your GPU"};
    case platform::System::MacOs:
        return {"/System/Library/Frameworks/OpenCL.framework/OpenCL", "it is part of macOS", "update macOS"};
    case platform::System::Linux: break;
    }
    return {"libOpenCL.so.1", "install ocl-icd-libopencl1 (on Fedora and RHEL, ocl-icd) and a driver",
            "put ocl-icd's first on LD_LIBRARY_PATH"};
}

class OpenClLoader {
public:
    OpenClLoader() {
        if (find("clGetPlatformIDs") == nullptr) {
            const std::string cause = library_.problem().empty() ? "it has no clGetPlatformIDs" : library_.problem();
            problem_ = "the OpenCL loader is missing or damaged; " + (systemLoader().ifMissing + (" (" + cause + ")"));
        } else if (find("clGetKernelArgInfo") == nullptr) {
            problem_ = std::string("the OpenCL loader that was found is too old; ") + systemLoader().ifOld +
                       " (it lacks OpenCL 1.2)";
        }
    }

    /// Oclgrind steps in as a preloaded library.
    [[nodiscard]] void* find(const char* name) const { return library_.find(name); }

    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    platform::Library library_{systemLoader().name};
    std::string problem_;
};

const OpenClLoader& openClLoader() {
    static const auto* const instance = new OpenClLoader();  // Never destroyed: launches may outlast the exit.
    return *instance;
}

}  // namespace

const std::string& openClLoaderProblem() {
    return openClLoader().problem();
}

void* openClFunction(const char* name) {
    void* function = openClLoaderProblem().empty() ? openClLoader().find(name) : nullptr;
    if (function == nullptr) throw cl::Error(CL_PLATFORM_NOT_FOUND_KHR, name);
    return function;
}

}  // namespace bytelift
