#include "launch/kernel_timer.hpp"

#include "bytelift/runtime/errors.hpp"
#include "device/polling.hpp"

namespace bytelift {

bool KernelTimer::hasEnded() const {
    return isComplete(last_);
}

std::chrono::nanoseconds KernelTimer::await() const {
    if (!hasEnded()) last_.wait();
    const cl_ulong start = first_.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = last_.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    return std::chrono::nanoseconds(end > start ? end - start : 0);
}

std::chrono::nanoseconds awaitKernelTime(const KernelTimer& timer) {
    try {
        return timer.await();
    } catch (const cl::Error& error) {
        throw DeviceError("a queued launch failed: " + describe(error));
    }
}

}  // namespace bytelift
