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
                handTo(Turn::Finished);
                throw;
            }
            handTo(Turn::Finished);
        },
        [this] { serve(); });
}

void CallerThread::call(const std::function<void()>& task) {
    task_ = &task;
    handTo(Turn::Caller);
    waitWhile(Turn::Caller);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void CallerThread::serve() {
    for (waitWhile(Turn::Worker); turn_ == Turn::Caller; waitWhile(Turn::Worker)) {
        try {
            (*task_)();
        } catch (...) {
            failure_ = std::current_exception();
        }
        handTo(Turn::Worker);
    }
}

void CallerThread::handTo(Turn turn) {
    {
        const std::lock_guard lock(mutex_);
        turn_ = turn;
    }
    changed_.notify_all();
}

void CallerThread::waitWhile(Turn turn) {
    // Most turns are shorter than the time it takes to wake a sleeping thread.
    const auto sleepAt = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (turn_ == turn && std::chrono::steady_clock::now() < sleepAt) std::this_thread::yield();
    if (turn_ != turn) return;
    // On Windows, libc++ waits for an atomic by sleeping for whole ticks of the clock.
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn_ != turn; });
}

}  // namespace bytelift::jni
