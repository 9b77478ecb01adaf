#include "platform/libraries.hpp"

#include <dlfcn.h>

namespace bytelift::platform {

Library::Library(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) problem_ = dlerror();
}

void* Library::find(const char* symbol) const {
    void* preloaded = dlsym(RTLD_DEFAULT, symbol);
    return preloaded != nullptr || handle_ == nullptr ? preloaded : dlsym(handle_, symbol);
}

void keepOwnLibraryLoaded() {
    Dl_info own{};
    if (dladdr(reinterpret_cast<void*>(keepOwnLibraryLoaded), &own) != 0)
        dlopen(own.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace bytelift::platform
