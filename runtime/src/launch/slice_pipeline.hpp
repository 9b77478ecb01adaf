// Runs the slices of a launch so that uploads, kernels and downloads overlap.
//
// Page-locked arrays are copied in rounds: with the arrays pinned, all uploads are queued, each with its kernel behind
// it, and each download follows as its kernel ends. A round ends early if a kernel is slow, so no pin waits for one.
// Other arrays, and windows, pass through the bounce ring one slice ahead of the kernel and one behind it.
#pragma once

#include <chrono>
#include <vector>

#include "launch/arguments.hpp"
#include "launch/plan.hpp"
#include "memory/bundle.hpp"
#include "memory/page_locked_arrays.hpp"

namespace bytelift {

/// A buffer whose bytes the pipeline moves.
struct SlicedBuffer {
    std::size_t buffer;
    Bundle bundle;
    /// The whole buffer, or the windows that slices use in turn.
    std::vector<const Allocation*> memory;
    ByteRange locked;  ///< If not empty, all its traffic lies in this part of its one array, which has a page lock.
};

/// What it is given must outlive it. The mover's stream must be drained.
class SlicePipeline {
public:
    SlicePipeline(Mover& mover, const Configuration& config, const LaunchPlan& plan, std::vector<SlicedBuffer> sliced,
                  Arguments& arguments);
    ~SlicePipeline();
    SlicePipeline(const SlicePipeline&) = delete;
    SlicePipeline& operator=(const SlicePipeline&) = delete;

    /// Runs one pass to its end, until a slice has failed, or until `mustStop` says so between two windows. Returns
    /// false if the driver rejected the launch's very first slice with rejection(), so that nothing has run.
    bool run(int pass, const std::function<bool()>& mustStop);

    [[nodiscard]] bool hasStarted() const { return hasStarted_; }
    /// Of the last pass.
    [[nodiscard]] std::size_t stepsDone() const { return retired_; }
    [[nodiscard]] cl_int rejection() const { return rejection_; }
    [[nodiscard]] bool hasFailed() const { return hasFailed_; }
    /// The time for which the device has been computing.
    [[nodiscard]] std::chrono::nanoseconds kernelTime() const { return kernelTime_; }

private:
    bool runRound();
    void runBouncedStep();
    bool enqueueLocked(const PageLockedArrays& arrays, Direction direction, std::size_t step);
    void moveBounced(Direction direction, std::size_t step);
    void enqueueKernel(const cl::Event* after);
    [[nodiscard]] bool endsSoon(Queue::Mark uploads) const;
    void retireKernel();
    [[nodiscard]] bool hasMoreToQueue() const;

    Mover* up_;
    Pool<SliceStreams>::Loan streams_;
    Mover down_;
    const Configuration* config_;
    const LaunchPlan* plan_;
    std::vector<SlicedBuffer> sliced_;
    Arguments* arguments_;
    bool isLocked_;
    std::vector<cl::Event> kernels_;  ///< Of this pass so far.
    std::size_t retired_ = 0;         ///< The slices whose results are on their way down.
    cl_int rejection_ = CL_SUCCESS;
    bool hasStarted_ = false;
    bool hasFailed_ = false;
    bool isStopped_ = false;
    std::chrono::nanoseconds kernelTime_{};
};

}  // namespace bytelift
