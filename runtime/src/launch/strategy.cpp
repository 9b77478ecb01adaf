#include "launch/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "launch/executor.hpp"
#include "memory/heap_locks.hpp"
#include "memory/page_locked_arrays.hpp"

namespace bytelift {
namespace {

/// A pin stalls the collector, so it is only worth it when copying would add a tenth or more to the launch.
constexpr double kPinSecondsPerByte = 10 / 8e9;
/// A launch whose length is in doubt first runs this share of its items.
constexpr int kProbeSteps = 32;

/// The least traffic of a slice. The bounce ring fills and drains for each, so it needs more.
constexpr std::int64_t kLockedSliceBytes = std::int64_t{4} << 20;
constexpr std::int64_t kBouncedSliceBytes = std::int64_t{64} << 20;
constexpr std::int64_t kMostSlices = 32;
/// A compute unit idles at the end of each slice. That matters unless the copies take much longer than the kernel.
constexpr std::int64_t kThreadsPerUnit = 4096;
constexpr std::int64_t kThreadsPerUnitWhenCopyBound = 256;
constexpr double kBusBytesPerSecond = 50e9;
/// A GPU needs a large slice to be full. On a CPU, windows only double what the host holds already.
constexpr std::int64_t kGpuWindowBytes = std::int64_t{256} << 20;
constexpr std::int64_t kCpuWindowBytes = std::int64_t{32} << 20;

constexpr Seconds kLongestUncut{0.25};
constexpr std::int64_t kMostCuts = 1024;
constexpr std::size_t kCutGrowth = 8;
/// PoCL compiles once more for a sliced launch. For fewer items than this, an unknown length does not justify that.
constexpr std::int64_t kFewestDoubtfulItemsOnCpu = 1 << 14;

class StrategyChooser {
public:
    StrategyChooser(Device& device, DeviceProgram& program, const Operands& operands, const TunedConfiguration& config)
        : device_(device), program_(program), operands_(operands), config_(config) {}

    Strategy choose(const RetryState& retry) && {
        const bool usesHostMemory = device_.isCpu() && operands_.host->zeroCopy;
        const bool isProbed = usesHostMemory && retry.stepsDone == 0 && pinsWouldPay() && wantsProbe();
        const bool pins = retry.mustPin || (usesHostMemory && retry.mayPin && pinsWouldPay() && isWarm(isProbed));
        LaunchPlan& plan = strategy_.plan;
        plan = usesHostMemory ? planInPlace(operands_, config_, pins) : planCopies(operands_, config_);
        strategy_.isQueued = retry.stepsDone == 0 && !isProbed && plan.isPlain() && isUnobservable();
        if (isProbed || retry.stepsDone > 0) {
            probe(retry.stepsDone);
        } else if (!plan.pins) {
            cutOrOverlap();
        }
        return std::move(strategy_);
    }

private:
    [[nodiscard]] int passes() const { return operands_.request->shape.passes; }
    [[nodiscard]] bool canSlice() const { return Slicer::canSlice(*operands_.kernel, false); }
    [[nodiscard]] std::int64_t threads() const { return itemCount(config_.threads[0].threads); }
    [[nodiscard]] bool isWarm(bool isCut) const { return isCut ? config_.warmUp->sliced : config_.warmUp->whole; }

    const Workload& workload() {
        if (strategy_.workload.empty())
            strategy_.workload = workloadOf(*operands_.kernel, *operands_.request, *operands_.host);
        return strategy_.workload;
    }

    [[nodiscard]] bool isUnobservable() const {
        if (!operands_.request->mayQueue || config_.footprint.mayFail) return false;
        bool usesKept = false;
        for (std::size_t i = 0; i < operands_.bundles.size(); ++i) {
            const Bundle& bundle = operands_.bundles[i];
            if (bundle.isResident() ? !bundle.isKept() : !strategy_.plan.placements[i].download.empty()) return false;
            usesKept = usesKept || bundle.isResident();
        }
        return usesKept;
    }

    bool pinsWouldPay() {
        if (pinsWouldPay_) return *pinsWouldPay_;
        const std::int64_t bytes = pinnableBytes(operands_);
        const std::optional<Seconds> expected = bytes == 0 ? std::nullopt : program_.expectedTime(workload());
        const Seconds worthwhile(static_cast<double>(bytes) * kPinSecondsPerByte);
        pinsWouldPay_ = expected && *expected <= std::min(kLongestPin, worthwhile);
        return *pinsWouldPay_;
    }

    /// A loop whose length depends on array contents or on a float may run longer than the Workload predicts.
    [[nodiscard]] bool wantsProbe() const {
        return operands_.kernel->hasOpenLoops && passes() == 1 && canSlice() &&
               Slicer(*operands_.kernel, *operands_.request, config_, {}).cuts(2).size() > 1;
    }

    /// A small slice shows whether the launch is as short as expected. If not, another plan runs the rest.
    void probe(std::size_t stepsDone) {
        cutSteps(strategy_.plan, operands_, config_, kProbeSteps, stepsDone);
        strategy_.plan.pacing = {1, kProbeSteps, strategy_.plan.pins && stepsDone == 0};
        if (strategy_.plan.pins || stepsDone > 0) distrustOverwrites(strategy_.plan, config_);
    }

    void cutOrOverlap() {
        // A CPU has no watchdog, and nobody waits for a queued launch.
        const bool mayCut = mostCuts() > 1 && !(strategy_.isQueued && device_.isCpu());
        const std::optional<Seconds> pass = mayCut ? expectedPassTime() : Seconds{};
        if (pass && *pass > kLongestUncut) {
            cut(std::ceil(*pass / kCutTime));
        } else if (!overlap() && !pass && (!device_.isCpu() || items() >= kFewestDoubtfulItemsOnCpu)) {
            cut(kProbeSteps);
        }
    }

    [[nodiscard]] std::int64_t items() const { return itemCount(operands_.request->shape.globalSize); }

    /// Each cut must still fill the device.
    [[nodiscard]] std::int64_t mostCuts() const {
        const std::int64_t perUnit = device_.isCpu() ? itemCount(config_.localSize) : kThreadsPerUnit;
        return canSlice() ? std::min(threads() / (perUnit * device_.info().computeUnits), kMostCuts) : 1;
    }

    /// Empty if nothing is known.
    std::optional<Seconds> expectedPassTime() {
        if (config_.estimate > Seconds{}) return config_.estimate * program_.slowdown();
        if (!operands_.kernel->hasOpenLoops && !operands_.kernel->tiling.hasLoops) return Seconds{};
        const std::optional<Seconds> all = program_.expectedWarmTime(workload());
        return all ? std::optional(*all / passes()) : std::nullopt;
    }

    void cut(double wanted) {
        LaunchPlan& plan = strategy_.plan;
        const auto most = static_cast<double>(mostCuts());
        cutSteps(plan, operands_, config_, static_cast<int>(strategy_.isQueued ? std::min(wanted, most) : most));
        if (strategy_.isQueued || plan.steps.size() == 1) return;
        const double first = static_cast<double>(plan.steps.size()) / std::max<double>(wanted, kProbeSteps);
        plan.pacing = {std::max<std::size_t>(static_cast<std::size_t>(first), 1), kCutGrowth};
    }

    /// Returns whether it changed the plan.
    bool overlap() {
        if (operands_.totalBytes < 2 * kLockedSliceBytes || passes() != 1 || !device_.info().queuesShareBuffers ||
            ((device_.isCpu() || device_.info().sharesHostMemory) && operands_.host->zeroCopy) || !canSlice()) {
            return false;
        }
        SlicedParts sliced = slicedPartsOf(operands_, strategy_.plan);
        std::int64_t most = mostSlicesFor(sliced.traffic);
        if (most > 1 && !lock(sliced)) most = std::min(most, sliced.traffic / kBouncedSliceBytes);
        std::optional<LaunchPlan> plan =
            most > 1 ? planOverlap(operands_, config_, sliced, static_cast<int>(most)) : std::nullopt;
        if (!plan) return false;
        strategy_.plan = std::move(*plan);
        strategy_.isQueued = false;
        return true;
    }

    std::int64_t mostSlicesFor(std::int64_t traffic) {
        if (traffic < 2 * kLockedSliceBytes) return 1;
        const std::optional<Seconds> expected = program_.expectedTime(workload());
        const bool isCopyBound = expected && 2 * expected->count() < static_cast<double>(traffic) / kBusBytesPerSecond;
        const std::int64_t fewestThreads =
            device_.info().computeUnits * (isCopyBound ? kThreadsPerUnitWhenCopyBound : kThreadsPerUnit);
        return std::min({traffic / kLockedSliceBytes, threads() / fewestThreads, kMostSlices});
    }

    /// If every sliced part has a page lock, narrows each to its locked part and returns true.
    bool lock(SlicedParts& sliced) {
        std::vector<ArrayPart> parts;
        for (std::size_t i = 0; i < sliced.ranges.size(); ++i) {
            if (sliced.ranges[i].empty()) continue;
            if (operands_.bundles[i].arrays.size() != 1) return false;
            parts.push_back({operands_.bundles[i].first, sliced.ranges[i]});
        }
        // A CPU device would make a copy wait for a kernel, with the arrays pinned.
        if (device_.isCpu() || !operands_.host->pinner->collections()) return false;
        const std::unique_lock quiet = device_.tryExcludeActivity();
        strategy_.operation = newOperation();
        const PageLockedArrays arrays(device_, *operands_.host, parts, strategy_.operation, quiet.owns_lock());
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (arrays.locked(i).empty()) return false;
        }
        std::size_t position = 0;
        for (ByteRange& range : sliced.ranges) {
            if (!range.empty()) range = arrays.locked(position++);
        }
        sliced.areLocked = true;
        return true;
    }

    Device& device_;
    DeviceProgram& program_;
    const Operands& operands_;
    const TunedConfiguration& config_;
    Strategy strategy_;
    std::optional<bool> pinsWouldPay_;
};

}  // namespace

Strategy chooseStrategy(Device& device, DeviceProgram& program, const Operands& operands,
                        const TunedConfiguration& config, const RetryState& retry) {
    return StrategyChooser(device, program, operands, config).choose(retry);
}

WindowLimits windowLimits(const Device& device, std::int64_t budget) {
    return {budget, device.info().maxAllocationBytes, device.isCpu() ? kCpuWindowBytes : kGpuWindowBytes,
            device.info().queuesShareBuffers};
}

}  // namespace bytelift
