// Runs the slices of a launch so that uploads, kernels and downloads overlap.
//
// Page-locked arrays are copied in rounds: with the arrays pinned, all uploads are queued, each with its kernel behind
// it, and each download follows as its kernel ends. A round ends early if a kernel is slow, so no pin waits for one.
// Other arrays, and windows, pass through the staging ring one slice ahead of the kernel and one behind it.
#pragma once

#include <chrono>
#include <vector>

#include "launch/arguments.hpp"
#include "launch/plan.hpp"
#include "memory/bundle.hpp"
#include "memory/locked_arrays.hpp"

namespace bytelift {

/// A buffer whose bytes the pipeline moves.
struct Stream {
    std::size_t buffer;
    Bundle bundle;
    /// The whole buffer, or the windows that slices use in turn.
    std::vector<const Allocation*> memory;
    ByteRange locked;  ///< If not empty, all its traffic lies in this part of its one array, which has a page lock.
};

/// What it is given must outlive it. The mover's lane must be drained.
class Pipeline {
public:
    Pipeline(Mover& mover, const Configuration& config, const LaunchPlan& plan, std::vector<Stream> streams,
             Arguments& arguments);
    ~Pipeline();
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    /// Runs one pass to its end, until a slice has failed, or until `mustStop` says so between two windows. Returns
    /// false if the driver refused the launch's very first slice with refusal(), so that nothing has run.
    bool run(int pass, const std::function<bool()>& mustStop);

    [[nodiscard]] bool hasStarted() const { return hasStarted_; }
    /// Of the last pass.
    [[nodiscard]] std::size_t stepsDone() const { return retired_; }
    [[nodiscard]] cl_int refusal() const { return refusal_; }
    [[nodiscard]] bool hasFailed() const { return hasFailed_; }
    /// The time for which the device has been computing.
    [[nodiscard]] std::chrono::nanoseconds kernelTime() const { return kernelTime_; }

private:
    bool runRound();
    void runStagedStep();
    bool enqueueLocked(const LockedArrays& arrays, Direction direction, std::size_t step);
    void moveStaged(Direction direction, std::size_t step);
    void enqueueKernel(const cl::Event* after);
    [[nodiscard]] bool endsSoon(Queue::Mark uploads) const;
    void retireKernel();
    [[nodiscard]] bool hasMoreToQueue() const;

    Mover* up_;
    Pool<SliceLanes>::Loan lanes_;
    Mover down_;
    const Configuration* config_;
    const LaunchPlan* plan_;
    std::vector<Stream> streams_;
    Arguments* arguments_;
    bool isLocked_;
    std::vector<cl::Event> kernels_;  ///< Of this pass so far.
    std::size_t retired_ = 0;         ///< The slices whose results are on their way down.
    cl_int refusal_ = CL_SUCCESS;
    bool hasStarted_ = false;
    bool hasFailed_ = false;
    bool isStopped_ = false;
    std::chrono::nanoseconds kernelTime_{};
};

}  // namespace bytelift
