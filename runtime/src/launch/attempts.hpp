// Plans and executes one launch, and plans again after a rejected group, a full device or a pin that lasts too long.
#pragma once

#include <memory>

#include "launch/executor.hpp"
#include "launch/strategy.hpp"

namespace bytelift {

/// What it is given must outlive it.
class Attempts {
public:
    Attempts(Kernel& kernel, const Operands& operands, LaunchReport& report);

    /// The variant and the NDRange of the next attempt. Throws Refusal, BadGroupSize or cl::Error.
    const TunedConfiguration& configure();

    /// `capture` is null unless the inputs were taken earlier. Throws as launch() does.
    void run(const Observer& observer, Capture* capture);

    [[nodiscard]] bool hasStarted() const { return hasStarted_; }

private:
    void runUntilDone(const Observer& observer, Capture* capture);
    Outcome attempt(const Observer& observer, Capture* capture);
    LaunchPlan findWindows();
    bool shrinkWindows();
    [[noreturn]] void refuseAsTooLarge() const;
    void findStream(const Strategy& strategy, std::optional<Backlog::Access>& backlog);
    [[nodiscard]] bool needsTimer(const Strategy& strategy) const;
    void recordTime(Strategy& strategy, const std::shared_ptr<KernelTimer>& timer, bool isAlone);

    const KernelCode* code_;
    const Operands* operands_;
    Device* device_;
    DeviceProgram* program_;
    LaunchReport* report_;
    DeviceProgram::Decision decision_;
    RetryState retry_;
    std::int64_t windowBudget_ = 0;  ///< Positive when the arrays do not fit.
    bool hasStarted_ = false;
};

}  // namespace bytelift
