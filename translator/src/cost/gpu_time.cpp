// A GPU's time is that of its busiest part: the issue of instructions, L1, L2, main memory, or the longest chain of
// latencies in a thread. The figures are cycles of one compute unit of an H200.
#include <algorithm>
#include <bit>
#include <cmath>

#include "cost/scheduled_nest.hpp"

namespace bytelift::cost {
namespace {

using Access = Nest::Access;

constexpr double kGpuCyclesPerSecond = 1.75e9;
constexpr double kLaunchSeconds = 8e-6;
constexpr double kWarp = 32;
constexpr double kWarpsIssued = 4;
constexpr double kLineBytes = 128;
constexpr double kSectorBytes = 32;
constexpr double kCacheBytesPerCycle = 28;
constexpr double kMemoryBytesPerCycle = 18;
constexpr double kMemoryLatency = 650;
// With the start and end of a group, during which it has no load under way.
constexpr double kFirstLoadLatency = 1100;
constexpr double kCacheLatency = 40;
constexpr double kBarrierLatency = 40;
constexpr double kCyclesPerOwnInstruction = 2.5;
constexpr std::int64_t kGpuL1Bytes = 96 << 10;
constexpr double kGpuL2Bytes = 24 << 20;
constexpr double kInstructionsToStart = 20;
// Atomics on few addresses are serialised.
constexpr double kCyclesPerContendedAtomic = 0.45;
constexpr double kCyclesPerAtomic = 0.03;
constexpr std::int64_t kContendedBytes = 32 << 10;
constexpr double kMostRegisters = 140;

class GpuModel {
public:
    GpuModel(const ScheduledNest& scheduled, const DeviceCosts& device)
        : on_(scheduled), schedule_(scheduled.schedule), device_(device) {
        const auto below = [](double value) {
            return static_cast<double>(std::bit_floor(static_cast<std::uint64_t>(std::max(value, 1.0))));
        };
        if (schedule_.requiredGroup()) {
            group_ = {static_cast<double>(schedule_.threads[0]), static_cast<double>(schedule_.threads[1])};
        } else {
            const auto threadsAlong = [&](int dimension) {
                return below(on_.extentOf(dimension) / schedule_.copies.at(dimension));
            };
            group_[1] = std::min(256 / std::min(threadsAlong(0), kWarp), threadsAlong(1));
            group_[0] = std::min(256 / group_[1], threadsAlong(0));
        }
        warp_ = {std::min(group_[0], kWarp), std::min(group_[1], kWarp / std::min(group_[0], kWarp))};
    }

    std::optional<double> seconds() {
        for (int loop = 0; loop < on_.loopCount(); ++loop) addLoop(loop);
        if (held_ > kMostRegisters) return schedule_.copyCount() == 1 ? std::optional(1.0) : std::nullopt;
        const double threads = on_.tileCount() * schedule_.threadCount();
        const double groupSize = group_[0] * group_[1];
        const double repeats = schedule_.repeats[0] * schedule_.repeats[1];
        const double units = device_.computeUnits;
        const double groups = threads / groupSize / repeats;
        // The unit with the most groups ends last. The runtime makes free groups smaller where they are few.
        const double perUnit = schedule_.requiredGroup() ? std::ceil(groups / units) * repeats
                                                         : std::max(groups / units, std::min(groups, 0.25));
        const double warps = perUnit * std::max(groupSize / kWarp, schedule_.requiredGroup() ? 1.0 : 0.0);
        const double fitting = std::min({2048 / groupSize, 65536 / (std::min(registers_, 255.0) * groupSize),
                                         (200 << 10) / (static_cast<double>(on_.localBytes()) + 1024)});
        const double flushes =
            schedule_.bins > 0 ? groups * static_cast<double>(std::min<std::int64_t>(schedule_.bins, on_.launch.bins)) *
                                     (schedule_.tagsBins ? kCyclesPerAtomic : kCyclesPerContendedAtomic)
                               : 0;
        const std::array parts{warps * instructions_ / kWarpsIssued,
                               warps * wavefronts_,
                               perUnit * cacheBytes_ / kCacheBytesPerCycle,
                               on_.bytesOfArrays(kGpuL2Bytes) / (kMemoryBytesPerCycle * units),
                               latency_ * std::max(repeats, perUnit / std::max(std::floor(fitting), 1.0)),
                               threads * atomicCycles_ + flushes};
        double sum = 0;
        for (const double part : parts) sum += part;
        // The parts never overlap perfectly.
        constexpr double kExposedShare = 0.15;
        const double longest = std::ranges::max(parts);
        // A group that has its compute unit to itself leaves it idle at each barrier.
        const double idling = schedule_.shared != 0 && fitting < 2 ? 1.5 : 1;
        return kLaunchSeconds + idling * (longest + kExposedShare * (sum - longest)) / kGpuCyclesPerSecond;
    }

private:
    /// For one run of a loop's body, by one thread or its warp.
    struct Body {
        double instructions = 0;
        double wavefronts = 0;
        double cacheBytes = 0;  ///< By the whole group.
        double loadLatency = 0;
        double values = 0;  ///< Loaded, and so in registers.
        bool readsWhatItWrites = false;
    };

    /// The elements that one instruction moves.
    [[nodiscard]] double widthOf(const Access& access, int loop) const {
        if (schedule_.alignment == 0 || !access.isAligned) return 1;
        std::int64_t run = on_.runInItem(access, loop);
        for (const int dimension : {0, 1}) {
            const std::int64_t stride = on_.strideAlong(dimension, access, loop);
            // Neighbours that differ by a few elements along a dimension start unaligned, unless the thread has whole
            // runs.
            if (stride == 0 || stride > run) continue;
            run = stride * schedule_.runs.at(dimension);
        }
        return static_cast<double>(std::min<std::int64_t>(run & -run, 16 / access.bytes));
    }

    /// A wide access is served a part of the warp at a time, and one line at a time within that.
    [[nodiscard]] double linesOf(const Access& access, int loop, double width) const {
        const double parts = std::max(width * access.bytes / 4, 1.0);
        const double across = std::min(warp_[0], kWarp / parts);
        const std::array threads{across, std::min(warp_[1], kWarp / parts / across)};
        double lines = 1;
        bool isBroadcast = true;
        for (const int dimension : {0, 1}) {
            const auto apart = static_cast<double>(std::abs(on_.strideAlong(dimension, access, loop)) *
                                                   schedule_.runs.at(dimension) * access.bytes);
            const double spanned = std::clamp(threads.at(dimension) * apart / kLineBytes, 1.0, threads.at(dimension));
            // L1 serves two lines at once where their words lie in different banks.
            const auto words = static_cast<std::int64_t>(apart / 4);
            lines *= apart < kLineBytes
                         ? std::clamp(static_cast<double>(words & -words), std::max(spanned / 2, 1.0), spanned)
                         : spanned;
            isBroadcast = isBroadcast && (apart == 0 || threads.at(dimension) == 1);
        }
        return isBroadcast ? std::max(parts / 2, 1.0) : parts * lines;
    }

    /// What the group's run of one access reads from L2, or writes there.
    [[nodiscard]] double cacheBytesOf(const Access& access, int loop, double width) const {
        const bool isLoad = access.kind == Access::Kind::Load;
        if (isLoad && on_.launch.touched[access.memory] <= kGpuL1Bytes) return 0;
        double elements = 1;
        double nearest = isLoad ? static_cast<double>(on_.strideAlongLoops(access, loop)) : kUnknownStride;
        for (const int dimension : {0, 1}) {
            const auto stride = static_cast<double>(std::abs(on_.strideAlong(dimension, access, loop)));
            const double items = group_.at(dimension) * schedule_.copies.at(dimension);
            if (stride == 0) continue;
            elements *= items;
            // Stores are merged only within one instruction.
            const double together = isLoad ? items : warp_.at(dimension) * width;
            const double spread = isLoad ? stride : stride * schedule_.runs.at(dimension) / width;
            nearest = std::min(nearest, std::max(spread, kSectorBytes / access.bytes / together));
        }
        const double sharers = isLoad ? on_.sharersOf(access, loop) : 1;
        const double moved = std::min(kSectorBytes / (isLoad ? 1 : width), nearest * access.bytes);
        // A sector that is written in part must be read as well.
        return elements * moved * (!isLoad && moved > access.bytes ? 2 : 1) / sharers;
    }

    void addAccess(const Access& access, int loop, Body& body) {
        const double copies = on_.copiesOf(access.causes, loop) * on_.freshShare(access, loop);
        const double threads = schedule_.threadCount();
        if (access.kind == Access::Kind::Atomic) {
            const double steps = schedule_.tagsBins ? 8 : 4;
            body.instructions += steps * copies;
            body.wavefronts += steps * copies;
            atomicCycles_ +=
                (1 - on_.privateShare(access)) * on_.runsOf(loop) * schedule_.copyCount() *
                (on_.launch.touched[access.memory] <= kContendedBytes ? kCyclesPerContendedAtomic : kCyclesPerAtomic);
            return;
        }
        if (access.kind == Access::Kind::Load) body.values += copies * std::max(access.bytes / 4, 1);
        if (on_.isStaged(access, loop) || on_.isTransposed(access, loop)) {
            const int dimension = on_.strideAlong(0, access, loop) != 0 ? 0 : 1;
            const double elements = loop == 0                                       ? schedule_.copyCount() * threads
                                    : on_.strideAlong(dimension, access, loop) == 0 ? 1
                                                                                    : schedule_.tileSize(dimension);
            const double reads = copies / (loop == 0       ? 1
                                           : elements == 1 ? 4
                                                           : std::min(schedule_.runs.at(dimension), 16 / access.bytes));
            const bool isNear = loop == 0 || std::min(std::abs(access.loopStrides[loop]),
                                                      std::abs(on_.strideAlong(dimension, access, loop))) <= 4;
            body.instructions += reads + 5 * elements / threads;
            body.wavefronts += reads * (dimension == 0 && elements > 1
                                            ? std::max(warp_[0] * copies / reads * access.bytes / kLineBytes, 1.0)
                                            : 1) +
                               (isNear ? 3 : 33) * elements / threads;
            body.cacheBytes += elements * (isNear ? access.bytes : kSectorBytes);
            body.values += elements * schedule_.depth / threads * std::max(access.bytes / 4, 1);
            if (loop == 0) body.loadLatency = kFirstLoadLatency + kBarrierLatency;
            return;
        }
        const double width = widthOf(access, loop);
        // A shared loop holds each load of the next chunk, with its address and its predicate.
        if (access.kind == Access::Kind::Load && width == 1 && on_.sharedAround(loop) == loop && loop > 0)
            body.values += 2 * copies;
        const bool isUnpacked = access.bytes < 4 && width > 1;
        body.instructions += copies * (1.5 / width + (isUnpacked ? 1 : 0));
        body.wavefronts += copies / width * linesOf(access, loop, width);
        body.cacheBytes += cacheBytesOf(access, loop, width);
        if (access.kind != Access::Kind::Load) return;
        const bool isCached = on_.launch.touched[access.memory] <= kGpuL1Bytes && loop > 0;
        const bool isIndirect = on_.strideAlong(0, access, loop) == kUnknownStride;
        const double latency = isCached ? kCacheLatency : loop == 0 ? kFirstLoadLatency : kMemoryLatency;
        body.loadLatency = std::max(body.loadLatency, latency * (isIndirect ? 2 : 1));
        body.readsWhatItWrites = body.readsWhatItWrites || access.isOfWritten;
    }

    /// The iterations whose loads are under way at one time.
    [[nodiscard]] double overlapOf(int number, const Body& body) const {
        const Nest::Loop& loop = on_.nest.loops[number];
        if (number == 0 || loop.exitsEarly || body.readsWhatItWrites) return 1;
        if (ScheduledNest::isIn(schedule_.shared, number)) return loop.fedBytes > 0 ? 1 : 2;
        const double byDriver = schedule_.copyCount() >= 16 || !on_.isInnermost(number) ? 1 : 4;
        return std::max<double>(on_.unrollingOf(number) * (ScheduledNest::isIn(schedule_.unrolled, number) ? 2 : 1),
                                byDriver);
    }

    void addLoop(int number) {
        const Nest::Loop& loop = on_.nest.loops[number];
        const bool isShared = ScheduledNest::isIn(schedule_.shared, number);
        const bool isStaged = ScheduledNest::isIn(schedule_.staged, number);
        Body body{.instructions = number == 0
                                      ? kInstructionsToStart + 15 * std::max(std::popcount(schedule_.alongZ) - 1, 0) +
                                            4 * schedule_.copyCount()
                                  : isStaged ? 0.5
                                             : 2.0 / std::max(on_.unrollingOf(number), 2)};
        for (const Nest::Work& work : loop.work)
            body.instructions += (work.total() + work.wide) * on_.copiesOf(work.causes, number);
        for (const Access& access : loop.accesses) addAccess(access, number, body);
        const double copies = schedule_.copyCount();
        // Masks and ragged bounds cost a select for each value that is carried.
        const Causes parting = schedule_.cooperates()      ? loop.boundsDifferWith
                               : schedule_.copyCount() > 1 ? loop.maskedBy
                                                           : 0;
        if (number > 0 && (parting & (axisBit(schedule_.axes[0]) | axisBit(schedule_.axes[1]))) != 0)
            body.instructions += copies * (1 + loop.carriedBytes / 4.0);
        held_ = std::max(held_, (isShared ? loop.reducedBytes : loop.carriedBytes) / 4.0 * copies);
        registers_ = std::max(registers_, 28 + held_ + std::min(body.values * on_.unrollingOf(number), 128.0));

        const double waiting = isStaged ? kMemoryLatency / schedule_.depth : 0;
        double latency = std::max({isShared ? 0 : loop.chain, body.instructions * kCyclesPerOwnInstruction, waiting}) +
                         body.loadLatency / overlapOf(number, body);
        if (isShared) latency += addExchange(number, body);
        const double runs = on_.runsOf(number);
        instructions_ += runs * body.instructions;
        wavefronts_ += runs * body.wavefronts;
        cacheBytes_ += runs * body.cacheBytes;
        latency_ += runs * latency;
    }

    /// Feeding in each chunk, and joining at the end. Returns the latency for a chunk.
    double addExchange(int number, Body& body) {
        const Nest::Loop& loop = on_.nest.loops[number];
        const int slotDimension = schedule_.axes[0] == Schedule::kIterations ? 0 : 1;
        const double slots = schedule_.tileSize(slotDimension);
        const double ownersShare =
            std::ceil(schedule_.tileSize(1 - slotDimension) / kWarp) / std::ceil(schedule_.threadCount() / kWarp);
        const double chunks = on_.runsOf(number) / on_.runsOf(loop.parent);
        const double fedSteps = loop.fedBytes > 0 ? std::min(slots, on_.tripsOf(number)) : 0;
        const double joinSteps = loop.reducedBytes > 0 ? slots / chunks : 0;
        const double reads = (fedSteps * loop.fedBytes + joinSteps * loop.reducedBytes) / (slotDimension == 0 ? 16 : 4);
        const double writes = schedule_.copyCount() * (loop.fedBytes + loop.reducedBytes / chunks) / 4;
        const double serial = fedSteps * loop.orderedOperations + joinSteps * loop.reducedBytes / 2 + reads;
        body.instructions += serial * ownersShare + writes + 6 - loop.orderedOperations * schedule_.copyCount();
        body.wavefronts += reads * ownersShare + writes;
        return (fedSteps + joinSteps) * (loop.chain + 1) + kBarrierLatency * ((fedSteps > 0 ? 2 : 0) + 4 / chunks);
    }

    const ScheduledNest& on_;
    const Schedule& schedule_;
    const DeviceCosts& device_;
    std::array<double, 2> group_{};
    std::array<double, 2> warp_{};
    // For one tile.
    double instructions_ = 0;
    double wavefronts_ = 0;
    double cacheBytes_ = 0;
    double latency_ = 0;
    double atomicCycles_ = 0;
    double held_ = 0;  ///< The registers that loops carry.
    double registers_ = 32;
};

}  // namespace

std::optional<double> secondsOnGpu(const ScheduledNest& scheduled, const DeviceCosts& device) {
    return GpuModel(scheduled, device).seconds();
}

}  // namespace bytelift::cost
