#include "host/caller_thread.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/translator/translator.hpp"

namespace bytelift::jni {

static_assert(kLargeStackBytes >= kTranslatorStackBytes);

void CallerThread::runElsewhere(const std::function<void()>& work) {
    runOnLargeStack(
        [&] {
            try {
                work();
            } catch (...) {
                handTo(Running::Finished);
                throw;
            }
            handTo(Running::Finished);
        },
        [this] { serve(); });
}

void CallerThread::call(const std::function<void()>& task) {
    task_ = &task;
    handTo(Running::Caller);
    waitWhile(Running::Caller);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void CallerThread::serve() {
    for (waitWhile(Running::Worker); running_ == Running::Caller; waitWhile(Running::Worker)) {
        try {
            (*task_)();
        } catch (...) {
            failure_ = std::current_exception();
        }
        handTo(Running::Worker);
    }
}

void CallerThread::handTo(Running running) {
    {
        const std::lock_guard lock(mutex_);
        running_ = running;
    }
    changed_.notify_all();
}

void CallerThread::waitWhile(Running running) {
    // Most waits are shorter than the time it takes to wake a sleeping thread.
    const auto sleepAt = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (running_ == running && std::chrono::steady_clock::now() < sleepAt) std::this_thread::yield();
    if (running_ != running) return;
    // On Windows, libc++ waits for an atomic by sleeping for whole ticks of the clock.
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return running_ != running; });
}

}  // namespace bytelift::jni
