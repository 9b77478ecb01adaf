#include "bytelift/runtime/opencl_loader.hpp"

#include <dlfcn.h>

#include "device/opencl.hpp"

namespace bytelift {
namespace {

class OpenClLoader {
public:
    OpenClLoader() : library_(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL)) {
        const std::string cause = library_ == nullptr ? dlerror() : "it has no clGetPlatformIDs";
        if (find("clGetPlatformIDs") == nullptr) {
            problem_ =
                "the OpenCL loader is missing or damaged; install ocl-icd-libopencl1 and a driver (" + cause + ")";
        } else if (find("clGetKernelArgInfo") == nullptr) {
            problem_ =
                "the OpenCL loader that was found is too old; put ocl-icd's first on LD_LIBRARY_PATH (it lacks "
                "OpenCL 1.2)";
        }
    }

    /// A preloaded library comes first, as it would for the linker. That is how Oclgrind steps in.
    [[nodiscard]] void* find(const char* name) const {
        void* preloaded = dlsym(RTLD_DEFAULT, name);
        return preloaded != nullptr || library_ == nullptr ? preloaded : dlsym(library_, name);
    }

    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    void* library_;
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
