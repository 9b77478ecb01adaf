#include "program/background.hpp"

#include <atomic>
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
/// After this much of the exit, jobs that were put off are dropped.
constexpr std::chrono::seconds kTimeForIdleJobs{5};
constexpr std::chrono::seconds kShortestLull{1};

using Clock = std::chrono::steady_clock;

struct Background {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::function<void()>> jobs;
    std::deque<std::function<void()>> idleJobs;
    std::atomic<bool> hasLaunched{false};  ///< Since the thread last looked.
    std::atomic<int> launches{0};
    Clock::time_point exitStart;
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

/// Waits until there is a job to run. Returns false if there will be none.
bool awaitJob(Background& state, std::unique_lock<std::mutex>& lock) {
    while (state.jobs.empty() && !state.idleJobs.empty()) {
        if (state.isExiting && Clock::now() - state.exitStart > kTimeForIdleJobs) return false;
        state.hasLaunched = false;
        state.changed.wait_for(lock, kShortestLull, [&] { return !state.jobs.empty() || state.isExiting; });
        const bool isBusy = state.launches > 0 || state.hasLaunched || state.builds > 0;
        if (!state.jobs.empty() || (isBusy && !state.isExiting)) continue;
        state.jobs.push_back(std::move(state.idleJobs.front()));
        state.idleJobs.pop_front();
    }
    return !state.jobs.empty();
}

void serve() {
    Background& state = background();
    std::unique_lock lock(state.mutex);
    while (awaitJob(state, lock)) {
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

void post(std::deque<std::function<void()>>& queue, std::function<void()> job) {
    Background& state = background();
    const std::lock_guard lock(state.mutex);
    if (state.isExiting) return;
    if (!state.hasThread) std::thread(serve).detach();
    state.hasThread = true;
    queue.push_back(std::move(job));
    state.changed.notify_all();
}

}  // namespace

void runInBackground(std::function<void()> job) {
    post(background().jobs, std::move(job));
}

void runWhenIdle(std::function<void()> job) {
    post(background().idleJobs, std::move(job));
}

RunningLaunch::RunningLaunch() {
    background().launches.fetch_add(1, std::memory_order_relaxed);
}

RunningLaunch::~RunningLaunch() {
    background().hasLaunched.store(true, std::memory_order_relaxed);
    background().launches.fetch_sub(1, std::memory_order_release);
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
    state.exitStart = Clock::now();
    state.changed.notify_all();
    state.changed.wait_for(lock, kLongestExitDelay, [&] { return !state.hasThread && state.builds == 0; });
}

}  // namespace bytelift
