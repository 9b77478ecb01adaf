// A core's time in a loop is that of its operations and accesses, or of the chain from one iteration to the next,
// plus that of the cache lines it must wait for. The figures are cycles of a recent x86 core.
#include <algorithm>
#include <bit>
#include <cmath>

#include "cost/scheduled_nest.hpp"

namespace bytelift::cost {
namespace {

constexpr double kCpuCyclesPerSecond = 3e9;
constexpr double kCpuLaunchSeconds = 15e-6;
constexpr double kOperationsPerCycle = 2.5;
constexpr double kCyclesPerAccess = 0.5;
constexpr double kCacheLineBytes = 64;
constexpr std::int64_t kCpuL1Bytes = 32 << 10;
constexpr std::int64_t kCpuL2Bytes = 512 << 10;
constexpr double kCyclesPerStreamedLine = 2;
constexpr double kCyclesPerNearLine = 4;
constexpr double kCyclesPerFarLine = 10;
constexpr double kBytesPerCycleOfMemory = 6;
constexpr double kCyclesPerLockedOperation = 40;
constexpr double kCyclesPerMisprediction = 14;

class CpuModel {
public:
    CpuModel(const ScheduledNest& scheduled, const DeviceCosts& device)
        : on_(scheduled), schedule_(scheduled.schedule), device_(device) {}

    double seconds() {
        double cycles = 0;
        for (int loop = 0; loop < on_.loopCount(); ++loop) cycles += on_.runsOf(loop) * cyclesOf(loop);
        const double repeats = schedule_.repeats[0] * schedule_.repeats[1];
        const double groups = on_.tileCount() / repeats;
        const double perGroup = cycles * repeats + schedule_.bins * static_cast<double>(on_.nest.privatizable.size()) *
                                                       kCyclesPerLockedOperation / 2;
        const double computing = std::ceil(groups / device_.computeUnits) * perGroup;
        const double moving = on_.bytesOfArrays(kCpuL2Bytes) / (kBytesPerCycleOfMemory * device_.computeUnits);
        constexpr double kExposedShare = 0.3;
        return kCpuLaunchSeconds +
               (std::max(computing, moving) + kExposedShare * std::min(computing, moving)) / kCpuCyclesPerSecond;
    }

private:
    using Access = Nest::Access;

    /// The registers that one vector takes, or 1 for a scalar.
    [[nodiscard]] double partsOf(bool isVector, int bytes) const {
        return isVector ? std::max(1.0, schedule_.lanes * std::max(bytes, 4) / 4.0 / device_.lanes) : 1;
    }

    [[nodiscard]] bool isVector(Causes causes, int loop) const {
        return schedule_.lanes > 1 && on_.differsAlong(0, causes, loop);
    }

    [[nodiscard]] double cyclesToMove(const Access& access, int loop) const {
        if (access.kind == Access::Kind::Atomic)
            return schedule_.lanes * std::lerp(kCyclesPerLockedOperation, 2.0, on_.privateShare(access));
        // Only a whole word is loaded into all lanes at once.
        if (!isVector(access.causes, loop))
            return kCyclesPerAccess + (schedule_.lanes > 1 && access.bytes < 4 ? 1.5 : 0);
        const std::int64_t stride = on_.strideAlong(0, access, loop);
        const double parts = partsOf(true, access.bytes) * (access.kind == Access::Kind::Store ? 2 : 1);
        const bool isMasked = (access.maskedBy & axisBit(schedule_.axes[0])) != 0;
        // A vector that slides along with its loop mostly lies in two cache lines.
        const double lines = loop > 0 && std::abs(access.loopStrides[loop]) == 1 && on_.sharedAround(loop) != loop
                                 ? 1 + schedule_.lanes / 16.0
                                 : 1;
        if (stride == 1) return parts * lines * kCyclesPerAccess + (isMasked ? 2 : 0);
        int run = on_.runInItem(access, loop);
        if (on_.strideAlong(1, access, loop) == run) run *= schedule_.copies[1];
        const bool isRegular = stride != kUnknownStride && stride != 0;
        const double masking = isMasked ? 3 : 0;
        if (isRegular && stride > 1 && stride <= kFarthestInterleaved &&
            (!access.isOfWritten || access.neighbours == stride))
            return parts * static_cast<double>(stride) * (0.5 + (kCyclesPerAccess + masking) / access.neighbours);
        if (isRegular && run >= schedule_.lanes)
            return parts * (kCyclesPerAccess + masking / 2 + 0.6 * std::log2(schedule_.lanes));
        return schedule_.lanes * (isMasked ? 2.5 : 1.5);
    }

    /// For the lines that a thread's run of one access brings into L1.
    [[nodiscard]] double cyclesToFetch(const Access& access, int loop) const {
        const std::int64_t touched = on_.launch.touched[access.memory];
        if (touched <= kCpuL1Bytes) return 0;
        const double perLine = kCacheLineBytes / access.bytes;
        double elements = 1;
        double lines = 1;
        for (const int dimension : {0, 1}) {
            const auto stride = static_cast<double>(std::abs(on_.strideAlong(dimension, access, loop)));
            elements *= stride == 0 ? 1 : schedule_.tileSize(dimension);
            lines *= std::clamp(schedule_.tileSize(dimension) * stride / perLine, 1.0,
                                static_cast<double>(schedule_.tileSize(dimension)));
        }
        // What comes next: the next iteration, or else the next tile.
        double onward = static_cast<double>(on_.strideAlongLoops(access, loop));
        const bool isInShared = on_.sharedAround(loop) != 0;
        if (onward == kUnknownStride && (loop == 0 || isInShared || access.loopStrides[loop] == 0))
            onward = static_cast<double>(std::abs(on_.strideAlong(0, access, loop))) * schedule_.tileSize(0);
        const double sharers = on_.sharersOf(access, loop);
        // Rows that lie a power of two apart compete for the ways of one set, and a core follows only so many streams.
        constexpr double kWays = 8;
        const double rows =
            lines /
            std::max(1.0, std::abs(on_.strideAlong(0, access, loop)) == 1 ? schedule_.tileSize(0) / perLine : 1.0);
        const double crowding = std::clamp(rows / kWays, 1.0, touched > kCpuL2Bytes ? 6.0 : 2.0);
        if (onward <= perLine * lines && onward <= perLine * 4)
            return std::max(elements, (onward < perLine ? 0 : lines * perLine)) / perLine * kCyclesPerStreamedLine *
                   crowding * crowding / sharers;
        // A short loop's lines are still cached for the next tile.
        if (loop > 0 && on_.tripsOf(loop) * lines <= 64) return elements / perLine * kCyclesPerNearLine / sharers;
        return lines * (touched <= kCpuL2Bytes ? kCyclesPerNearLine : kCyclesPerFarLine) * crowding / sharers;
    }

    /// Once its loop is unrolled, a load that does not change with the loop around it is made before that one.
    [[nodiscard]] double usesOfLoad(const Access& access, int number) const {
        const Nest::Loop& loop = on_.nest.loops[number];
        const bool isHoisted = loop.parent > 0 && on_.unrollingOf(number) == loop.fixedTrips &&
                               access.kind == Access::Kind::Load && !access.isOfWritten && access.maskedBy == 0 &&
                               (access.causes & loopBit(loop.parent)) == 0 && isVector(access.causes, number);
        return isHoisted ? on_.runsOf(loop.parent) / on_.runsOf(on_.nest.loops[loop.parent].parent) : 1;
    }

    /// A driver vectorises a kernel without loops across its items, if its accesses are regular and no group is padded.
    [[nodiscard]] bool isVectorizedByDriver() const {
        const Nest::Loop& body = on_.nest.loops[0];
        const auto isRegular = [&](const Access& access) {
            return access.kind != Access::Kind::Atomic && std::abs(on_.strideAlong(0, access, 0)) <= 4;
        };
        return schedule_.isAsWritten && on_.loopCount() == 1 && body.maskedBy == 0 && !body.hasChecks &&
               !on_.nest.form.splitsIds && on_.launch.hasRoundWidth && std::ranges::all_of(body.accesses, isRegular) &&
               std::ranges::all_of(body.work, [](const Nest::Work& work) { return work.total() < 30; });
    }

    /// It also vectorises an innermost loop that walks along its arrays and carries at most integer reductions.
    [[nodiscard]] bool isLoopVectorizedByDriver(int number) const {
        constexpr double kChainOfIntegers = 2;
        const Nest::Loop& loop = on_.nest.loops[number];
        const auto isRegular = [&](const Access& access) {
            return access.kind != Access::Kind::Atomic && std::abs(access.loopStrides[number]) <= 1;
        };
        return schedule_.isAsWritten && number > 0 && on_.isInnermost(number) && loop.obstacle.empty() &&
               loop.carries != Nest::Carries::Order && loop.chain <= kChainOfIntegers &&
               std::ranges::all_of(loop.accesses, isRegular) &&
               std::ranges::all_of(loop.work, [](const Nest::Work& work) { return work.total() < 30; });
    }

    [[nodiscard]] double cyclesOf(int number) const {
        const Nest::Loop& loop = on_.nest.loops[number];
        const bool isShared = ScheduledNest::isIn(schedule_.shared, number);
        double operations =
            number == 0 ? 8 + 30 * std::max(std::popcount(schedule_.alongZ) - 1, 0) : 1.0 / on_.unrollingOf(number);
        for (const Nest::Work& work : loop.work) {
            const bool inLanes = isVector(work.causes, number);
            operations += on_.copiesOf(work.causes, number) *
                          (work.narrow * partsOf(inLanes, 4) + work.wide * partsOf(inLanes, 8) +
                           work.unvectored * (inLanes ? schedule_.lanes : 1));
        }
        const bool isMasked =
            number > 0 && (((loop.maskedBy & axisBit(schedule_.axes[0])) != 0 && schedule_.tileSize(0) > 1) ||
                           ((loop.maskedBy & axisBit(schedule_.axes[1])) != 0 && schedule_.tileSize(1) > 1));
        const bool goesRoundApart = isMasked && (loop.exitsEarly || (loop.boundsDifferWith & kAllAxes) != 0);
        const double held = (isShared ? loop.reducedBytes : loop.carriedBytes) / 4.0 * schedule_.copyCount() *
                            partsOf(schedule_.lanes > 1, 4);
        if (goesRoundApart) operations += 3 * schedule_.copyCount() + held;
        double moving = 0;
        double fetching = 0;
        for (const Access& access : loop.accesses) {
            const double uses = usesOfLoad(access, number);
            const double reloading = uses > 1 ? kCyclesPerAccess : 0;
            moving += on_.copiesOf(access.causes, number) * on_.freshShare(access, number) *
                      (cyclesToMove(access, number) / uses + reloading);
            fetching += cyclesToFetch(access, number) / uses;
        }
        const double registers = device_.lanes >= 16 ? 28 : 12;
        moving += 1.5 * std::max(held * (goesRoundApart ? 2 : 1) - registers, 0.0);
        double cycles = std::max(operations / kOperationsPerCycle, moving) +
                        0.4 * std::min(operations / kOperationsPerCycle, moving);
        if (number == 0 && isVectorizedByDriver()) cycles /= device_.lanes * 0.6;
        const double together =
            isLoopVectorizedByDriver(number) ? std::clamp(on_.tripsOf(number) / 2, 1.0, device_.lanes * 0.6) : 1;
        cycles /= together;
        double chain = number == 0 ? 0 : loop.chain / together;
        if (isShared) {
            const double steps = loop.fedBytes > 0 ? schedule_.tileSize(0) : 0;
            const double chunks = on_.runsOf(number) / on_.runsOf(loop.parent);
            cycles +=
                steps * schedule_.copies[1] * (loop.orderedOperations + loop.fedBytes / 4.0) / kOperationsPerCycle;
            cycles += (20 + schedule_.tileSize(0) * schedule_.copies[1] * (loop.reducedBytes > 0 ? loop.chain : 1.0)) /
                      chunks;
            chain *= std::max(steps, 1.0);
        }
        // The exit of a loop whose length comes from data is mispredicted.
        if (number > 0 && (on_.sizes.loops[number].trips == 0 || loop.exitsEarly))
            cycles += kCyclesPerMisprediction / on_.tripsOf(number);
        // Out-of-order execution overlaps the chains of short loops.
        constexpr double kOperationsAhead = 150;
        chain /= std::max(1.0, kOperationsAhead / ((operations + 2 * moving) * on_.tripsOf(number)));
        return std::max(cycles + fetching, chain) + 0.1 * std::min(cycles + fetching, chain);
    }

    const ScheduledNest& on_;
    const Schedule& schedule_;
    const DeviceCosts& device_;
};

}  // namespace

double secondsOnCpu(const ScheduledNest& scheduled, const DeviceCosts& device) {
    return CpuModel(scheduled, device).seconds();
}

}  // namespace bytelift::cost
