// Chooses among the plans, by what the device and earlier launches say.
#pragma once

#include "launch/device_program.hpp"
#include "launch/plan.hpp"

namespace bytelift {

struct Strategy {
    LaunchPlan plan;
    bool isQueued = false;
    Workload workload;            ///< Empty unless the choice rested on it.
    std::uint64_t operation = 0;  ///< Under which page locks were asked for, or 0.
};

/// What earlier attempts at the same launch have shown.
struct RetryState {
    bool mayPin = true;
    bool mustPin = false;       ///< There is no room for copies, and a stalled collector is better than half a launch.
    std::size_t stepsDone = 0;  ///< Of a pinned plan that turned out too slow.
};

/// For arrays that fit the device.
Strategy chooseStrategy(Device& device, DeviceProgram& program, const Operands& operands,
                        const TunedConfiguration& config, const RetryState& retry);

WindowLimits windowLimits(const Device& device, std::int64_t budget);

}  // namespace bytelift
