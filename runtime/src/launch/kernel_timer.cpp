#include "launch/kernel_timer.hpp"

#include "bytelift/runtime/errors.hpp"
#include "device/polling.hpp"

namespace bytelift {

/// A copy that fails to retain its event would still release it.
void KernelTimer::add(const cl::Event& kernel) {
    if (const cl_int status = clRetainEvent(kernel()); status != CL_SUCCESS) throw cl::Error(status, "clRetainEvent");
    (first_() == nullptr ? first_ : later_) = kernel();
}

bool KernelTimer::hasEnded() const {
    return isComplete(last());
}

std::chrono::nanoseconds KernelTimer::await() const {
    if (fence_.backlog != nullptr) {
        fence_.backlog->await(fence_.launch);
        if (const auto cause = fence_.backlog->failureOf(fence_.launch)) throw DeviceError(*cause);
        return knownTime_;
    }
    if (!hasEnded()) last().wait();
    const cl_ulong start = first_.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = last().getProfilingInfo<CL_PROFILING_COMMAND_END>();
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
