// The device's own record of when a launch ran, for launches that the host does not wait for alone.
#pragma once

#include <chrono>
#include <optional>

#include "bytelift/runtime/launch.hpp"
#include "device/opencl.hpp"

namespace bytelift {

/// The kernels must be on a timed queue. Its const methods throw cl::Error, and any thread may call them.
class KernelTimer {
public:
    void add(const cl::Event& kernel) {
        if (first_() == nullptr) first_ = kernel;
        last_ = kernel;
    }

    [[nodiscard]] bool hasEnded() const;
    /// Waits for the last kernel.
    [[nodiscard]] std::chrono::nanoseconds await() const;

private:
    cl::Event first_;
    cl::Event last_;
};

}  // namespace bytelift
