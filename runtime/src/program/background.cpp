#include "program/background.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/launch.hpp"
#include "bytelift/runtime/log.hpp"
#include "platform/process.hpp"

namespace bytelift {
namespace {

/// A compiler that hangs must not keep the process alive.
constexpr std::chrono::seconds kLongestExitDelay{20};

struct Background {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::function<void()>> jobs;
    bool hasThread = false;
    int builds = 0;
    bool isExiting = false;
};

Background& background() {
    static Background* const instance = [] {
        platform::atExitWhileThreadsRun(prepareForExit);
        return new Background();  // Never destroyed, like the devices.
    }();
    return *instance;
}

void serve() {
    Background& state = background();
    std::unique_lock lock(state.mutex);
    while (!state.jobs.empty()) {
        std::function<void()> job = std::move(state.jobs.front());
        state.jobs.pop_front();
        lock.unlock();
        try {
            runOnLargeStack(job);
        } catch (const std::exception& error) {
            logInfo(std::string("in the background: ") + error.what());
        }
        job = nullptr;  // It may be the last owner of a program.
        lock.lock();
    }
    state.hasThread = false;
    state.changed.notify_all();
}

}  // namespace

void runInBackground(std::function<void()> job) {
    Background& state = background();
    const std::lock_guard lock(state.mutex);
    if (state.isExiting) return;
    if (!state.hasThread) std::thread(serve).detach();
    state.hasThread = true;
    state.jobs.push_back(std::move(job));
}

BuildPermit::BuildPermit() {
    Background& state = background();
    const std::lock_guard lock(state.mutex);
    if (state.isExiting) throw Refusal("the process is exiting");
    ++state.builds;
}

BuildPermit::~BuildPermit() {
    Background& state = background();
    const std::lock_guard lock(state.mutex);
    --state.builds;
    state.changed.notify_all();
}

void prepareForExit() {
    Background& state = background();
    std::unique_lock lock(state.mutex);
    if (state.isExiting) return;
    state.isExiting = true;
    state.changed.wait_for(lock, kLongestExitDelay, [&] { return !state.hasThread && state.builds == 0; });
}

}  // namespace bytelift
