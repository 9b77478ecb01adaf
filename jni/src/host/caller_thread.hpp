#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace bytelift::jni {

/// Lets work on a large stack call back on the Java thread that started it. Another thread would not do: the caller
/// may be inside a static initialiser, whose class no other thread can touch.
class CallerThread {
public:
    /// Runs `work` on a large stack, serving its calls meanwhile, and rethrows what it threw.
    void runElsewhere(const std::function<void()>& work);

    /// For `work`: runs `task` on the Java thread, waits, and rethrows what it threw.
    void call(const std::function<void()>& task);

private:
    enum class Running : std::int32_t { Worker, Caller, Finished };

    void serve();
    void handTo(Running running);
    void waitWhile(Running running);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<Running> running_ = Running::Worker;
    const std::function<void()>* task_ = nullptr;
    std::exception_ptr failure_;
};

}  // namespace bytelift::jni
