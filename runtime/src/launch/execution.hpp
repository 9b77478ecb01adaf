// One launch, from its plan to its results.
//
// execution.cpp has the common way: copy up, run, copy down. execution_in_place.cpp lets a CPU device use the host's
// memory, and execution_sliced.cpp overlaps the copies with the kernel, or runs arrays that do not fit.
#pragma once

#include <memory>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "launch/device_program.hpp"
#include "launch/pipeline.hpp"
#include "memory/residency.hpp"

namespace bytelift {

/// The request and the arrays must outlive it.
class Execution {
public:
    Execution(Kernel& kernel, const LaunchRequest& request, const HostMemory& host);

    /// Takes the implicit inputs now: into their buffers if the launch is next, else into snapshots.
    void capture(bool isNext);

    /// Tells later captures which ranges this launch will provide, or (with -1) that it no longer will.
    void announceWrites(int change);

    LaunchReport run(const PassObserver& observer);

private:
    using Clock = std::chrono::steady_clock;

    struct Slot {
        Bundle bundle;
        std::int64_t bytes = 0;
        bool isResident = false;
        Lease lease;
        Snapshot snapshot;
        bool inPlace = false;  ///< The kernel works on the host's own memory.
        cl::Buffer wrapper;
        ByteRange streamed;  ///< The part that a pipeline moves.
        bool isLocked = false;
        Lease secondWindow;
        bool hasLargeResults = false;
    };

    /// What one attempt holds of the device's activity: all of it while arrays may be pinned, else a share.
    struct Activity {
        std::unique_lock<std::shared_mutex> alone;
        std::shared_lock<std::shared_mutex> shared;
    };

    void makePlan();
    [[nodiscard]] bool fitsConstantMemory() const;
    [[nodiscard]] bool exceedsDevice() const;
    void runUntilAccepted(const PassObserver& observer);
    cl_int attempt(const PassObserver& observer);
    void stageResidents(Mover& mover);
    void stageOthers(Mover& mover);
    Lease allocate(Mover& mover, std::int64_t bytes);
    [[nodiscard]] Arguments arguments(const Mover& mover) const;
    cl_int runPasses(Mover& mover, const Grid& grid, const PassObserver& observer);
    void queueSmallResults(Mover& mover);
    void recordWrites(bool areSound);
    void recordOutcome(Mover& mover);
    void collectResults(Mover& mover);
    void fetchImplicitResidents();
    [[nodiscard]] const ByteRanges& neededOf(std::size_t buffer) const;
    [[nodiscard]] std::vector<Piece> resultsOf(std::size_t buffer) const;
    [[nodiscard]] std::atomic<bool>& warmth() const;
    [[nodiscard]] std::vector<std::int64_t> bufferBytes() const;

    std::unique_lock<std::shared_mutex> chooseInPlace();
    cl_int runGrid(Mover& mover, const Grid& grid, const PassObserver& observer);
    cl_int runWithProbe(Mover& mover, Activity& activity);
    void copyPinnedArrays(Mover& mover, Activity& activity);

    void chooseOverlap(Mover& mover);
    [[nodiscard]] int mostSlicesFor(std::int64_t traffic);
    bool lockStreams(Mover& mover);
    [[nodiscard]] std::optional<SlicePlan> findWindows() const;
    void chooseWindows(Mover& mover);
    [[noreturn]] void refuseAsTooLarge() const;
    bool shrinkWindows();
    cl_int runPipeline(Mover& mover, const PassObserver& observer);
    void shareOutCopyTime(Clock::duration whole);

    const KernelCode* code_;
    const KernelInterface* kernel_;
    const LaunchRequest* request_;
    const HostMemory* host_;
    Device* device_;
    DeviceProgram* program_;
    std::vector<Slot> slots_;
    std::int64_t totalBytes_ = 0;
    std::shared_ptr<const Assignment> plan_;
    std::shared_ptr<const Assignment> capturedPlan_;
    Lease packedInputs_;
    Workload workload_;
    std::optional<SlicePlan> slicePlan_;
    std::optional<std::array<Grid, 2>> probe_;
    std::int64_t windowBudget_ = 0;  ///< Positive when the arrays do not fit.
    int windowGroup_ = kUsualGroupSize;
    bool mustBeUntiled_ = false;
    bool hasResidents_ = false;
    bool captured_ = false;
    bool expired_ = false;
    bool started_ = false;
    LaunchReport report_;
};

}  // namespace bytelift
