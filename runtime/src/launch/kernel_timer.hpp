// The device's own record of when a launch ran, for launches that the host does not wait for alone.
#pragma once

#include <chrono>

#include "bytelift/runtime/launch.hpp"
#include "device/backlog.hpp"

namespace bytelift {

/// Its const methods throw cl::Error, and any thread may call them.
class KernelTimer {
public:
    KernelTimer() = default;
    /// For a launch that is not timed itself, since one just like it was.
    KernelTimer(Fence fence, std::chrono::nanoseconds time) : fence_(fence), knownTime_(time) {}

    /// The kernel must be on a timed queue.
    void add(const cl::Event& kernel);

    [[nodiscard]] bool hasEnded() const;
    /// Waits for the last kernel.
    [[nodiscard]] std::chrono::nanoseconds await() const;

private:
    [[nodiscard]] const cl::Event& last() const { return later_() == nullptr ? first_ : later_; }

    cl::Event first_;
    cl::Event later_;
    Fence fence_;
    std::chrono::nanoseconds knownTime_{};
};

}  // namespace bytelift
