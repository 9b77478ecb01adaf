#include "device/polling.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace bytelift {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kLongestPoll{300};
/// A pause lasts this many times as long as the poll that failed.
constexpr int kPauseFactor = 8;
constexpr Clock::duration kLongestPause = std::chrono::milliseconds(50);

std::atomic<Clock::time_point> pausedUntil;

}  // namespace

bool isPollingWorthwhile() {
    return Clock::now() >= pausedUntil.load(std::memory_order_relaxed);
}

bool poll(const cl::Event& command) {
    const auto start = Clock::now();
    while (!isComplete(command)) {
        std::this_thread::yield();
        if (const auto now = Clock::now(); now - start > kLongestPoll) {
            pausedUntil = now + std::min(kPauseFactor * (now - start), kLongestPause);
            return false;
        }
    }
    return true;
}

bool isComplete(const cl::Event& command) {
    const cl_int status = command.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw cl::Error(status, "a queued command");
    return status == CL_COMPLETE;
}

}  // namespace bytelift
