// Lists the schedules that a launch can use, and ranks them by their estimates.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "cost/scheduled_nest.hpp"

namespace bytelift {
namespace cost {
namespace {

using Pair = std::array<int, 2>;

// Bounds on the code, which keep its build quick.
constexpr double kMostGpuCode = 6000;
constexpr double kMostCpuCode = 2400;
// Most GPUs have 48 KiB, of which the driver takes a little.
constexpr std::int64_t kMostLocalBytes = 46 << 10;
constexpr int kFewestSharedTrips = 8;

/// Whether all threads of a tile can be made to go round the loop together, and round those outside it.
bool canConverge(const Nest& nest, const NestSizes& sizes, int loop) {
    for (; loop > 0; loop = nest.loops[loop].parent) {
        if (loop >= kMostLoops || nest.loops[loop].exitsEarly || !sizes.loops[loop].fitsInt) return false;
    }
    return true;
}

/// The outermost loops that can be shared, of those that lie in at least `level` others.
LoopSet shareableLoops(const Nest& nest, const NestSizes& sizes, int level) {
    LoopSet shared = 0;
    std::vector<int> depth(nest.loops.size(), -1);
    std::vector<bool> isCovered(nest.loops.size());
    for (int number = 1; number < std::ssize(nest.loops); ++number) {
        const Nest::Loop& loop = nest.loops[number];
        const NestSizes::Loop& size = sizes.loops[number];
        depth[number] = depth[loop.parent] + 1;
        isCovered[number] = isCovered[loop.parent];
        if (isCovered[number] || depth[number] < level || !loop.obstacle.empty() || !size.isSeparate ||
            !canConverge(nest, sizes, number) || (size.trips > 0 && size.trips < kFewestSharedTrips))
            continue;
        isCovered[number] = true;
        shared |= LoopSet{1} << number;
    }
    return shared;
}

/// Lanes can only update bins of their own thread.
bool hasSharedAtomics(const Nest& nest, const Schedule& schedule) {
    const auto isShared = [&](const Nest::Access& access) {
        return access.kind == Nest::Access::Kind::Atomic &&
               (schedule.bins == 0 || std::ranges::count(nest.privatizable, access.memory) == 0);
    };
    return std::ranges::any_of(nest.loops,
                               [&](const Nest::Loop& loop) { return std::ranges::any_of(loop.accesses, isShared); });
}

/// A CPU's thread with bins is a group of its own, and may fill much of its stack.
bool fitsTileMemory(const ScheduledNest& scheduled, const DeviceCosts& device) {
    const bool isOnStack = device.isCpu && scheduled.schedule.bins > 0;
    return scheduled.localBytes() <=
           (isOnStack ? device.stackBytes / 2 : std::min(kMostLocalBytes, device.localBytes - 1024));
}

std::optional<double> secondsOf(const ScheduledNest& scheduled, const DeviceCosts& device) {
    return device.isCpu ? secondsOnCpu(scheduled, device) : secondsOnGpu(scheduled, device);
}

/// The share of the tiles that touch no border, if a border is at most a tile wide. A GPU's warp runs the code for
/// borders if one of its threads does.
double shareOfInterior(const ScheduledNest& on, const DeviceCosts& device) {
    constexpr int kWarpWidth = 32;
    double share = 1;
    for (int axis = 0; axis < std::ssize(on.sizes.extents); ++axis) {
        if ((on.nest.borderedAxes & axisBit(axis)) == 0) continue;
        const int width = axis == on.schedule.axes[0]
                              ? on.schedule.lanes * on.schedule.copies[0] * (device.isCpu ? 1 : kWarpWidth)
                          : axis == on.schedule.axes[1] ? on.schedule.tileSize(1)
                                                        : 1;
        share *= std::max(1 - 2 / std::ceil(static_cast<double>(on.sizes.extents[axis]) / width), 0.0);
    }
    return share;
}

class Proposer {
public:
    Proposer(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch, const DeviceCosts& device,
             std::vector<Estimate>& found)
        : nest_(nest), sizes_(sizes), launch_(launch), device_(device), found_(found) {
        for (int axis = 0; axis < std::ssize(sizes.extents); ++axis) {
            if (sizes.extents[axis] > 1) axes_.push_back(axis);
        }
        if (axes_.empty()) axes_.push_back(0);
    }

    void propose() {
        for (const int x : axes_) {
            for (const int y : axes_) {
                if (x != y || axes_.size() == 1) proposeTiles(over(x, x == y ? Schedule::kNoAxis : y));
            }
            LoopSet before = 0;
            for (const int level : {0, 1}) {
                const LoopSet shared = shareableLoops(nest_, sizes_, level);
                if (shared != 0 && shared != std::exchange(before, shared)) proposeSharing(x, shared);
            }
        }
    }

private:
    [[nodiscard]] Schedule over(int x, int y) const {
        Schedule schedule{.isAsWritten = false, .form = nest_.form, .axes = {x, y}};
        for (const int axis : axes_)
            schedule.alongZ |= axis != x && axis != y && sizes_.extents[axis] > 1 ? 1U << axis : 0;
        return schedule;
    }

    static Schedule with(Schedule schedule, Pair threads, Pair copies, Pair runs = {1, 1}) {
        schedule.threads = threads;
        schedule.copies = copies;
        schedule.runs = runs;
        return schedule;
    }

    void add(const Schedule& schedule) {
        if (const std::optional<double> seconds = estimate(nest_, sizes_, launch_, schedule, device_))
            found_.push_back({schedule, *seconds});
    }

    /// Also with wide accesses, where the launch is aligned for them.
    void addWidened(Schedule schedule) {
        schedule.alignment = std::max({4, schedule.runs[0], schedule.runs[1]});
        const auto hasRuns = [](const Nest::Loop& loop) {
            return std::ranges::any_of(loop.accesses, &Nest::Access::isAligned);
        };
        if (std::ranges::none_of(nest_.loops, hasRuns)) return;
        const bool hasBytes = std::ranges::any_of(launch_.elementBytes, [](int bytes) { return bytes < 4; });
        if (hasBytes && sizes_.alignment == 16) schedule.alignment = 16;
        add(schedule);
    }

    /// The innermost loops along which some access runs, while it is strided along x.
    [[nodiscard]] LoopSet loopsToUnroll(const Schedule& schedule) const {
        const ScheduledNest on(nest_, sizes_, launch_, schedule);
        LoopSet loops = 0;
        for (int number = 1; number < std::min(on.loopCount(), kMostLoops); ++number) {
            const Nest::Loop& loop = nest_.loops[number];
            const auto gains = [&](const Nest::Access& access) {
                const std::int64_t alongX = std::abs(on.strideAlong(0, access, number));
                return std::abs(access.loopStrides[number]) == access.neighbours && (alongX > 1 || !device_.isCpu) &&
                       alongX != kUnknownStride;
            };
            if (on.isInnermost(number) && !loop.exitsEarly && !loop.isRare && on.unrollingOf(number) == 1 &&
                sizes_.loops[number].fitsInt && !ScheduledNest::isIn(schedule.shared, number) &&
                std::ranges::any_of(loop.accesses, gains))
                loops |= LoopSet{1} << number;
        }
        return loops;
    }

    void addUnrolled(Schedule schedule) {
        schedule.unrolled = loopsToUnroll(schedule);
        schedule.unrolling = device_.isCpu ? schedule.lanes : 4;
        if (schedule.unrolled == 0 || schedule.unrolling == 1) return;
        device_.isCpu ? add(schedule) : addWidened(schedule);
    }

    /// Neighbouring items and iterations of a filter read the same elements, which then stay in registers.
    void addSliding(Schedule schedule) {
        const ScheduledNest on(nest_.interior ? *nest_.interior : nest_, sizes_, launch_, schedule);
        const LoopSet loops = loopsToUnroll(schedule);
        for (int number = 1; number < on.loopCount(); ++number) {
            const auto slides = [&](const Nest::Access& access) { return on.slides(access, number); };
            if (ScheduledNest::isIn(loops, number) && std::ranges::any_of(on.nest.loops[number].accesses, slides))
                schedule.unrolled |= LoopSet{1} << number;
        }
        for (const int unrolling : {8, 16}) {
            schedule.unrolling = unrolling;
            if (schedule.unrolled == 0) return;
            add(schedule);
            addWidened(schedule);
        }
    }

    void addStaged(Schedule schedule, std::initializer_list<int> depths) {
        for (const int depth : depths) {
            schedule.depth = depth;
            schedule.staged = stageableLoops(nest_, sizes_, launch_, schedule);
            const std::size_t before = found_.size();
            if (schedule.staged != 0) add(schedule);
            if (found_.size() > before) return;
        }
    }

    void addStagedSquares(const Schedule& base) {
        for (const Pair copies :
             std::initializer_list<Pair>{{8, 8}, {8, 4}, {4, 8}, {4, 4}, {2, 4}, {4, 2}, {2, 2}, {1, 1}})
            addStaged(with(base, {16, 16}, copies, {std::min(copies[0], 4), std::min(copies[1], 4)}), {16, 8});
    }

    void addPrivatized(Schedule schedule) {
        constexpr std::int64_t kMostBinsOnGpu = 1 << 13;
        constexpr std::int64_t kMostBinsOnCpu = 1 << 16;
        constexpr int kTaggedBins = 2048;
        if (nest_.privatizable.empty() || launch_.bins < 1 || launch_.bins > std::numeric_limits<int>::max()) return;
        schedule.bins = static_cast<int>(std::bit_ceil(
            static_cast<std::uint64_t>(std::min(launch_.bins, device_.isCpu ? kMostBinsOnCpu : kMostBinsOnGpu))));
        if (schedule.bins < launch_.bins || !fitsTileMemory(ScheduledNest(nest_, sizes_, launch_, schedule), device_)) {
            schedule.bins = kTaggedBins;
            schedule.tagsBins = true;
        }
        const auto tilesAlongX =
            std::bit_floor(static_cast<unsigned>(std::max(sizes_.extents[schedule.axes[0]] / schedule.tileSize(0), 1)));
        for (const int repeats : {1, 4, 16, 64, 256, 2048, 8192, 32768}) {
            const int alongX = std::min(repeats, static_cast<int>(tilesAlongX));
            schedule.repeats = {alongX, repeats / alongX};
            add(schedule);
        }
    }

    void proposeTiles(const Schedule& base) {
        if (device_.isCpu) return proposeVectors(base);
        const int across =
            static_cast<int>(std::min(std::bit_floor(static_cast<unsigned>(sizes_.extents[base.axes[0]])), 32U));
        for (const int rows : {1, 2, 4, 8}) {
            for (const int columns : {1, 2, 4, 8}) {
                const Schedule plain = with(base, {columns == 1 ? 1 : across, 1}, {columns, rows});
                add(plain);
                addUnrolled(plain);
            }
            addWidened(with(base, {1, 1}, {1, rows}));
            for (const int run : {4, 16}) addWidened(with(base, {1, 1}, {run, rows}, {run, 1}));
            for (const int run : {4, 8}) addSliding(with(base, {1, 1}, {run, rows}, {run, 1}));
        }
        addStagedSquares(base);
        for (const int columns : {1, 2}) addStaged(with(base, {128, 1}, {columns, 1}), {128, 32, 16});
        Schedule transposing = with(base, {32, 8}, {1, 4});
        transposing.transposes = true;
        if (std::ranges::any_of(nest_.loops[0].accesses,
                                [on = ScheduledNest(nest_, sizes_, launch_, transposing)](const Nest::Access& access) {
                                    return on.isTransposed(access, 0);
                                })) {
            add(transposing);
            add(with(transposing, {32, 8}, {2, 8}));
        }
        for (const int columns : {1, 4}) addPrivatized(with(base, {256, 1}, {columns, 1}));
    }

    void proposeVectors(Schedule base) {
        for (const int rows : {1, 4}) add(with(base, {1, 1}, {1, rows}));
        for (const int columns : {4, 8}) add(with(base, {1, 1}, {columns, 1}));
        for (const int columns : {1, 8}) addPrivatized(with(base, {1, 1}, {columns, 1}));
        for (int lanes = device_.lanes; lanes >= 8; lanes /= 2) {
            base.lanes = lanes;
            addPrivatized(with(base, {1, 1}, {1, 1}));
            for (const int rows : {1, 2, 4, 8, 16}) {
                for (const int columns : {1, 2, 4}) {
                    add(with(base, {1, 1}, {columns, rows}));
                    addUnrolled(with(base, {1, 1}, {columns, rows}));
                }
            }
        }
    }

    void proposeSharing(int axis, LoopSet shared) {
        Schedule slotsAlongX = over(Schedule::kIterations, axis);
        Schedule slotsAlongY = over(axis, Schedule::kIterations);
        slotsAlongX.shared = slotsAlongY.shared = shared;
        if (device_.isCpu) {
            slotsAlongX.lanes = device_.lanes;
            for (const int rows : {1, 2, 4, 8}) {
                for (const int columns : {1, 2, 4}) {
                    add(with(slotsAlongX, {1, 1}, {columns, rows}));
                    addUnrolled(with(slotsAlongX, {1, 1}, {columns, rows}));
                }
            }
            return;
        }
        for (const int across : {256, 128, 64, 32, 16, 8}) {
            for (const int rows : {1, 2, 4, 8}) {
                for (const Schedule& base : {slotsAlongX, slotsAlongY}) {
                    const Pair threads{across, 256 / across};
                    add(with(base, threads, {1, rows}));
                    add(with(base, threads, {4, rows}));
                    addWidened(with(base, threads, {4, rows}, {4, 1}));
                    if (nest_.loops.size() > 2) addWidened(with(base, threads, {1, rows}));
                }
            }
        }
        addStagedSquares(slotsAlongX);
    }

    const Nest& nest_;
    const NestSizes& sizes_;
    const LaunchSizes& launch_;
    const DeviceCosts& device_;
    std::vector<Estimate>& found_;
    std::vector<int> axes_;  ///< Those longer than 1.
};

/// The kernel as written is like a tile of one item, over the form that shows best how neighbouring items differ.
double secondsAsWritten(const Nests& nests, const LaunchSizes& launch, const DeviceCosts& device) {
    constexpr int kShortestRow = 8;
    std::optional<std::size_t> chosen;
    for (std::size_t form = 0; form < nests.forms.size(); ++form) {
        const NestSizes& sizes = launch.nests[form];
        if (sizes.isUsable && nests.forms[form].form.spreads == 0 && (!chosen || sizes.extents[0] >= kShortestRow))
            chosen = form;
    }
    if (!chosen) return 0;
    const Nest& nest = nests.forms[*chosen];
    const NestSizes& sizes = launch.nests[*chosen];
    Schedule schedule{.axes = {0, nest.axes[1].dimension == 1 ? 1 : Schedule::kNoAxis}};
    for (int axis = schedule.axes[1] < 0 ? 1 : 2; axis < std::ssize(sizes.extents); ++axis)
        schedule.alongZ |= sizes.extents[axis] > 1 ? 1U << axis : 0;
    const ScheduledNest scheduled(nest, sizes, launch, schedule);
    return secondsOf(scheduled, device).value_or(0);
}

}  // namespace

LoopSet stageableLoops(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch, const Schedule& schedule) {
    Schedule all = schedule;
    all.staged = ~schedule.shared;
    const ScheduledNest on(nest, sizes, launch, all);
    LoopSet staged = 0;
    for (int number = 1; number < on.loopCount(); ++number) {
        const Nest::Loop& loop = nest.loops[number];
        const auto loads = std::ranges::count_if(
            loop.accesses, [&](const Nest::Access& access) { return on.isStaged(access, number); });
        const bool isLongEnough = sizes.loops[number].trips == 0 || sizes.loops[number].trips >= schedule.depth;
        if (loads > 0 && loads <= kMostStagedLoads && loop.isStageable && on.isInnermost(number) &&
            sizes.loops[number].spanFits && isLongEnough && canConverge(nest, sizes, number) &&
            (schedule.shared == 0 || on.sharedAround(number) != 0))
            staged |= LoopSet{1} << number;
    }
    return staged;
}

std::optional<double> estimate(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch,
                               const Schedule& schedule, const DeviceCosts& device) {
    for (const int dimension : {0, 1}) {
        const int axis = schedule.axes.at(dimension);
        const int extent = axis < 0 ? 1 : sizes.extents[axis];
        if (axis == Schedule::kIterations) continue;
        if (std::int64_t{schedule.tileSize(dimension)} * schedule.repeats.at(dimension) > extent ||
            (schedule.alignment > 0 && extent % schedule.runs.at(dimension) != 0))
            return std::nullopt;
    }
    // The threads along z must fit an int. Only magnitudes count, so that this holds for all launches with one key.
    int bitsAlongZ = 0;
    for (std::size_t axis = 0; axis < sizes.extents.size(); ++axis)
        bitsAlongZ += (schedule.alongZ >> axis & 1) != 0
                          ? static_cast<int>(std::bit_width(static_cast<unsigned>(sizes.extents[axis])))
                          : 0;
    const int items = schedule.tileSize(schedule.axes[0] == Schedule::kIterations ? 1 : 0);
    if (bitsAlongZ > 30 || schedule.alignment > sizes.alignment || schedule.threadCount() > device.maxGroupSize ||
        (schedule.lanes > 1 && hasSharedAtomics(nest, schedule)) ||
        (schedule.shared != 0 && !device.isCpu && items > schedule.threadCount()))
        return std::nullopt;
    const ScheduledNest scheduled(nest, sizes, launch, schedule);
    // One copy is little longer than the kernel as written, which would have to be built otherwise.
    const bool isOneCopy = schedule.copyCount() == 1 && schedule.unrolled == 0 && schedule.shared == 0;
    const double shareOfCode = scheduled.codeSize() / (device.isCpu && !isOneCopy ? kMostCpuCode : kMostGpuCode);
    if (shareOfCode > 1 || !fitsTileMemory(scheduled, device)) return std::nullopt;
    std::optional<double> seconds = secondsOf(scheduled, device);
    if (seconds && nest.interior && !schedule.cooperates()) {
        const double inside =
            secondsOf(ScheduledNest(*nest.interior, sizes, launch, schedule), device).value_or(*seconds);
        // The code for borders keeps its loops, and tests each vector of clamped indices.
        const double atBorder = *seconds * (device.isCpu ? 2 : 1);
        seconds = std::lerp(atBorder, inside, shareOfInterior(scheduled, device));
    }
    // Long code is slow to build, and takes more registers and cache than its parts suggest.
    constexpr double kCostOfLongestCode = 0.35;
    return seconds ? std::optional(*seconds * (1 + kCostOfLongestCode * shareOfCode)) : std::nullopt;
}

}  // namespace cost

std::vector<Estimate> rankSchedules(const Nests& nests, const LaunchSizes& sizes, const DeviceCosts& device) {
    // A schedule must promise this much to be worth its longer build, which takes a CPU's driver much longer.
    const double handicap = device.isCpu ? 1.12 : 1.04;
    std::vector<Estimate> ranked{{{}, cost::secondsAsWritten(nests, sizes, device) / handicap}};
    for (std::size_t form = 0; form < nests.forms.size(); ++form) {
        if (sizes.nests[form].isUsable)
            cost::Proposer(nests.forms[form], sizes.nests[form], sizes, device, ranked).propose();
    }
    std::ranges::stable_sort(ranked, {}, &Estimate::seconds);
    return ranked;
}

std::string whyAsWritten(const Nests& nests, const LaunchSizes& sizes, std::span<const Estimate> ranked) {
    if (!nests.obstacle.empty()) return nests.obstacle;
    if (std::ranges::none_of(sizes.nests, &NestSizes::isUsable)) return "the launch is empty or too long";
    return ranked.size() == 1 ? "no schedule fits the launch" : "no schedule is estimated to be clearly faster";
}

}  // namespace bytelift
