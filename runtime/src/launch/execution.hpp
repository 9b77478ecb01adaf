// One launch, from its plan to its results.
#pragma once

#include <memory>
#include <shared_mutex>
#include <vector>

#include "launch/device_program.hpp"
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
    struct Slot {
        Bundle bundle;
        std::int64_t bytes = 0;
        Lease lease;
        Snapshot snapshot;
        bool inPlace = false;  ///< The kernel works on the host's own memory.
        cl::Buffer wrapper;
    };

    void makePlan();
    [[nodiscard]] bool fitsConstantMemory() const;
    cl_int attempt(const PassObserver& observer);
    void stageResidents(Mover& mover);
    std::unique_lock<std::shared_mutex> chooseInPlace();
    void stageOthers(Mover& mover);
    Lease allocate(Mover& mover, std::int64_t bytes);
    std::vector<ArgumentValue> arguments(const Mover& mover) const;
    cl_int runPasses(Mover& mover, const PassObserver& observer);
    cl_int runInPlace(Mover& mover, const PassObserver& observer);
    void recordWrites();
    void collectResults(Mover& mover, std::shared_lock<std::shared_mutex>& running);
    void fetchImplicitResidents();

    const KernelCode* code_;
    const KernelInterface* kernel_;
    const LaunchRequest* request_;
    const HostMemory* host_;
    Device* device_;
    DeviceProgram* program_;
    std::vector<Slot> slots_;
    std::shared_ptr<const Plan> plan_;
    std::shared_ptr<const Plan> capturedPlan_;
    Lease packedInputs_;
    Workload workload_;
    bool hasResidents_ = false;
    bool captured_ = false;
    bool expired_ = false;
    bool started_ = false;
    std::chrono::steady_clock::time_point kernelStart_;
    LaunchReport report_;
};

}  // namespace bytelift
