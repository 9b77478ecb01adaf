// What one device knows of one kernel: its variants, its last plan and how long it took.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "launch/planner.hpp"
#include "launch/workload.hpp"

namespace bytelift {

/// Any thread may use it.
class DeviceProgram {
public:
    DeviceProgram(Device& device, const KernelCode& code);

    /// Reuses the last plan when nothing that it rests on has changed.
    std::shared_ptr<const Plan> plan(const LaunchRequest& request, bool constantMemory, LaunchReport& report);

    /// Returns whether planning again can help.
    bool recordRefusal(const Plan& plan);

    /// `workload` is empty for a launch that could not have pinned anything.
    void recordTime(const Plan& plan, Workload workload, std::chrono::nanoseconds kernelTime);

    /// Errs on the long side. Empty before the first launch.
    std::optional<std::chrono::duration<double>> expectedTime(const Workload& workload);

    KernelLimits limits(std::span<const std::int64_t> inputs);
    Variant variant(int index);

private:
    struct Question {
        LaunchShape shape;
        GroupSize groupSize = GroupSize::Open;
        TilingMode tiling = TilingMode::On;
        bool constantMemory = false;
        std::vector<std::int64_t> inputs;
    };

    [[nodiscard]] bool isLastQuestion(const LaunchRequest& request, bool constantMemory) const;

    Device* device_;
    const KernelInterface* kernel_;
    std::vector<int> footprintInputs_;  ///< The inputs that a plan depends on.
    std::mutex mutex_;
    Variants variants_;
    Planner planner_;
    Question lastQuestion_;
    std::shared_ptr<const Plan> lastPlan_;
    Workload lastWorkload_;
    std::chrono::duration<double> lastTime_{};
};

}  // namespace bytelift
