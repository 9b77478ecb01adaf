#include "platform/threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <system_error>
#include <thread>

namespace bytelift::platform {

void runOnStackOf(std::size_t bytes, const std::function<void()>& work, const std::function<void()>& meanwhile) {
    const std::function<void()>* job = &work;
    const auto start = [](void* argument) -> void* {
        (**static_cast<decltype(job)*>(argument))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_t thread{};
    const int status = pthread_create(&thread, &attributes, start, &job);
    pthread_attr_destroy(&attributes);
    if (status != 0) throw std::system_error(status, std::generic_category(), "cannot start a thread");
    if (meanwhile) meanwhile();
    pthread_join(thread, nullptr);
}

std::size_t defaultStackBytes() {
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    std::size_t bytes = 0;
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return bytes;
}

int usableCores() {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace bytelift::platform
