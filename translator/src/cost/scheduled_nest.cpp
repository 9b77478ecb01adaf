#include "cost/scheduled_nest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bytelift::cost {

ScheduledNest::ScheduledNest(const Nest& nest, const NestSizes& sizes, const LaunchSizes& launch,
                             const Schedule& schedule)
    : nest(nest),
      sizes(sizes),
      launch(launch),
      schedule(schedule),
      sharedAround_(nest.loops.size()),
      trips_(nest.loops.size(), 1),
      runs_(nest.loops.size(), 1),
      unrolling_(nest.loops.size(), 1) {
    // Items that go round in step all wait for the last.
    constexpr double kRaggedness = 1.4;
    constexpr double kShareOfRare = 1e-3;
    const double slots = schedule.tileSize(schedule.axes[0] == Schedule::kIterations ? 0 : 1);
    std::vector<double> inAll(nest.loops.size(),
                              std::accumulate(sizes.extents.begin(), sizes.extents.end(), 1.0, std::multiplies()));
    for (int number = 1; number < loopCount(); ++number) {
        const Nest::Loop& loop = nest.loops[number];
        sharedAround_[number] = isIn(schedule.shared, number) ? number : sharedAround_[loop.parent];
        double trips = trips_[number] = guessTrips(number, inAll[loop.parent]);
        inAll[number] = inAll[loop.parent] * trips;
        const bool followsData = sizes.loops[number].trips == 0 || loop.exitsEarly;
        for (const int dimension : {0, 1}) {
            if (followsData && schedule.tileSize(dimension) > 1 &&
                (loop.maskedBy & axisBit(schedule.axes.at(dimension))) != 0)
                trips = trips_[number] * kRaggedness;
        }
        for (const int dimension : {0, 1}) {
            // A staged loop runs from its tile's earliest start to its latest bound.
            if (isIn(schedule.staged, number) && (loop.slidesWith & axisBit(schedule.axes.at(dimension))) != 0)
                trips += schedule.tileSize(dimension) - 1;
        }
        if (loop.isRare) trips *= kShareOfRare;
        runs_[number] = runs_[loop.parent] * (sharedAround_[number] == number ? std::ceil(trips / slots) : trips);
    }
    if (schedule.staged != 0 || schedule.transposes) return;
    double budget = static_cast<double>(kMostUnrolledNodes) / schedule.copyCount();
    std::vector<double> inner(nest.loops.size());
    std::vector<bool> keepsLoop(nest.loops.size());
    for (int number = loopCount() - 1; number > 0; --number) {
        const Nest::Loop& loop = nest.loops[number];
        const double size = std::max(loop.size - 6.0, 1.0) + inner[number];
        const bool isWhole = loop.fixedTrips > 0 && loop.fixedTrips <= kMostUnrolledTrips && !loop.exitsEarly &&
                             !keepsLoop[number] && !isIn(schedule.shared | schedule.unrolled, number) &&
                             size * loop.fixedTrips <= budget;
        unrolling_[number] = isWhole ? loop.fixedTrips : isIn(schedule.unrolled, number) ? schedule.unrolling : 1;
        budget -= isWhole ? size * loop.fixedTrips : 0;
        inner[loop.parent] += size * unrolling_[number];
        keepsLoop[loop.parent] = keepsLoop[loop.parent] || !isWhole;
    }
}

double ScheduledNest::guessTrips(int loop, double outerRuns) const {
    constexpr double kUsualTrips = 16;
    const double known = sizes.loops[loop].trips;
    if (known > 0) return nest.loops[loop].exitsEarly ? std::max(known / 4, std::min(known, kUsualTrips)) : known;
    // The runs of a loop that walks along an array usually cover it once between them.
    for (const Nest::Access& access : nest.loops[loop].accesses) {
        const double elements = static_cast<double>(launch.touched[access.memory]) / access.bytes;
        if (access.loopStrides[loop] == 1 && elements < 0x1p31) return std::max(elements / outerRuns, 4.0);
    }
    return kUsualTrips;
}

bool ScheduledNest::isInnermost(int loop) const {
    return loop + 1 == loopCount() || nest.loops[loop + 1].parent != loop;
}

double ScheduledNest::extentOf(int dimension) const {
    const int axis = schedule.axes.at(dimension);
    return axis < 0 ? schedule.tileSize(dimension) : sizes.extents[axis];
}

double ScheduledNest::tileCount() const {
    double tiles = std::ceil(extentOf(0) / schedule.tileSize(0)) * std::ceil(extentOf(1) / schedule.tileSize(1));
    for (std::size_t axis = 0; axis < sizes.extents.size(); ++axis)
        tiles *= (schedule.alongZ >> axis & 1) != 0 ? sizes.extents[axis] : 1;
    return tiles;
}

bool ScheduledNest::differsAlong(int dimension, Causes causes, int loop) const {
    const int axis = schedule.axes.at(dimension);
    if (axis != Schedule::kIterations) return (causes & axisBit(axis)) != 0;
    return sharedAround(loop) != 0 && (causes & loopBit(sharedAround(loop))) != 0;
}

int ScheduledNest::copiesOf(Causes causes, int loop) const {
    return (differsAlong(0, causes, loop) ? schedule.copies[0] : 1) *
           (differsAlong(1, causes, loop) ? schedule.copies[1] : 1);
}

std::int64_t ScheduledNest::strideAlong(int dimension, const Nest::Access& access, int loop) const {
    const int axis = schedule.axes.at(dimension);
    if (axis >= 0) return access.axisStrides[axis];
    return axis == Schedule::kIterations ? access.loopStrides[sharedAround(loop)] : 0;
}

std::int64_t ScheduledNest::strideAlongLoops(const Nest::Access& access, int loop) const {
    for (; loop > 0; loop = nest.loops[loop].parent) {
        const std::int64_t stride = std::abs(access.loopStrides[loop]);
        if (stride != 0 && sharedAround(loop) != loop) return stride;
    }
    return kUnknownStride;
}

int ScheduledNest::runInItem(const Nest::Access& access, int loop) const {
    int run = access.neighbours;
    for (; loop > 0 && unrollingOf(loop) > 1; loop = nest.loops[loop].parent) {
        if (std::abs(access.loopStrides[loop]) == run) run *= unrollingOf(loop);
    }
    return run;
}

double ScheduledNest::sharersOf(const Nest::Access& access, int loop) const {
    double sharers = std::max<double>(access.neighbours, access.siblings / 2.0);
    for (; loop > 0; loop = nest.loops[loop].parent) {
        const std::int64_t stride = std::abs(access.loopStrides[loop]);
        const bool followsTile =
            stride == std::abs(strideAlong(0, access, loop)) || stride == std::abs(strideAlong(1, access, loop));
        if (followsTile && stride != 0 && stride < kFarStride && sharedAround(loop) != loop &&
            (stride == 1 || tripsOf(loop) <= kMostUnrolledTrips))
            sharers *= std::min<double>(tripsOf(loop), kMostUnrolledTrips) / (stride == 1 ? 1 : 1.5);
    }
    return std::max(sharers, 1.0);
}

bool ScheduledNest::slides(const Nest::Access& access, int loop) const {
    return access.kind == Nest::Access::Kind::Load && !access.isOfWritten && access.maskedBy == 0 && loop > 0 &&
           std::abs(access.loopStrides[loop]) == 1 && std::abs(strideAlong(0, access, loop)) == 1;
}

double ScheduledNest::freshShare(const Nest::Access& access, int loop) const {
    const double run = schedule.runs[0];
    const double iterations = slides(access, loop) ? unrollingOf(loop) : 1;
    return (run + iterations - 1) / (run * iterations) * freshShareOfRows(access, loop);
}

double ScheduledNest::freshShareOfRows(const Nest::Access& access, int loop) const {
    const std::int64_t alongY = std::abs(strideAlong(1, access, loop));
    if (access.kind != Nest::Access::Kind::Load || access.isOfWritten || alongY == 0 || alongY == kUnknownStride ||
        schedule.threads[1] > 1)
        return 1;
    // The rows that one item of a stencil reads, of which the next item reads all but one again.
    double rows = std::min(std::sqrt(access.siblings), static_cast<double>(access.siblings) / access.neighbours);
    for (; loop > 0 && unrollingOf(loop) == nest.loops[loop].fixedTrips; loop = nest.loops[loop].parent)
        rows = std::abs(access.loopStrides[loop]) == alongY ? unrollingOf(loop) : rows;
    return (schedule.copies[1] + std::max(rows, 1.0) - 1) / (schedule.copies[1] * std::max(rows, 1.0));
}

bool ScheduledNest::isStaged(const Nest::Access& access, int loop) const {
    if (!isIn(schedule.staged, loop) || !access.isFetchable) return false;
    const std::int64_t alongX = strideAlong(0, access, loop);
    const std::int64_t alongY = strideAlong(1, access, loop);
    return (alongX == 0 || alongY == 0) && isWorthStaging(schedule, alongX, alongY, access.loopStrides[loop]);
}

bool ScheduledNest::isTransposed(const Nest::Access& access, int loop) const {
    return schedule.transposes && loop == 0 && access.isFetchable &&
           isWorthTransposing(strideAlong(0, access, 0), strideAlong(1, access, 0));
}

double ScheduledNest::privateShare(const Nest::Access& atomic) const {
    // Whether a group's keys repeat is up to the data.
    constexpr double kShareOfHits = 0.5;
    if (schedule.bins == 0 || std::ranges::count(nest.privatizable, atomic.memory) == 0) return 0;
    return schedule.tagsBins ? kShareOfHits : 1;
}

std::int64_t ScheduledNest::localBytes() const {
    const std::int64_t cells = std::int64_t{schedule.tileSize(0) + kRowPadding} * schedule.tileSize(1);
    std::int64_t staged = 0;
    std::int64_t exchanged = 0;
    for (int loop = 0; loop < loopCount(); ++loop) {
        std::int64_t bytes = 0;
        for (const Nest::Access& access : nest.loops[loop].accesses) {
            if (isTransposed(access, loop)) bytes += cells * access.bytes;
            if (!isStaged(access, loop)) continue;
            const int dimension = strideAlong(0, access, loop) != 0 ? 0 : 1;
            const int pitch =
                strideAlong(dimension, access, loop) == 0 ? 1 : schedule.tileSize(dimension) + kRowPadding;
            bytes += std::int64_t{2} * schedule.depth * pitch * access.bytes;
        }
        staged = std::max(staged, bytes);
        if (isIn(schedule.shared, loop))
            exchanged = std::max(exchanged, cells * std::max(nest.loops[loop].fedBytes, nest.loops[loop].reducedBytes));
    }
    std::int64_t bins = 0;
    for (const int buffer : nest.privatizable)
        bins += std::int64_t{schedule.bins} * (launch.elementBytes[buffer] + (schedule.tagsBins ? 4 : 0));
    return staged + exchanged + bins;
}

double ScheduledNest::codeSize() const {
    // A vector that is masked, transposed or put together from its lanes is many instructions.
    constexpr double kSizeOfPieces = 10;
    std::vector<double> copies(nest.loops.size(), 1);
    double size = 0;
    for (int number = 0; number < loopCount(); ++number) {
        const Nest::Loop& loop = nest.loops[number];
        if (number > 0) copies[number] = copies[loop.parent] * unrollingOf(number);
        // A loop with checks is masked, and so is copied whole for each item.
        double own = loop.size * (loop.isRare ? schedule.copyCount() : std::sqrt(schedule.copyCount()));
        for (const Nest::Work& work : loop.work)
            own += std::min(work.total(), static_cast<double>(loop.size)) * copiesOf(work.causes, number);
        for (const Nest::Access& access : loop.accesses) {
            const bool isVector = schedule.lanes > 1 && differsAlong(0, access.causes, number);
            const bool isPieced = isVector && (strideAlong(0, access, number) != 1 || access.maskedBy != 0);
            own += (isPieced ? kSizeOfPieces : access.maskedBy != 0 ? 3 : 1) * copiesOf(access.causes, number);
        }
        size += own * copies[number];
    }
    return size;
}

double ScheduledNest::sweepsOf(const Nest::Access& access, double cacheBytes) const {
    constexpr double kLineBytes = 64;
    double sweeps = 1;
    auto bytesInSweep = static_cast<double>(launch.touched[access.memory]);
    for (std::size_t axis = 0; axis < sizes.extents.size(); ++axis) {
        const auto apart = static_cast<double>(std::abs(access.axisStrides[axis]) * access.bytes);
        if ((schedule.alongZ >> axis & 1) == 0 || apart == 0) continue;
        const double extent = sizes.extents[axis];
        if (apart < kLineBytes) sweeps *= std::min(extent, kLineBytes / apart);
        if (apart >= kLineBytes && apart * extent >= bytesInSweep / 4) bytesInSweep /= extent;
    }
    if (bytesInSweep <= cacheBytes || sweeps == 1) return 1;
    // A line that is written in part must be read as well.
    return access.kind == Nest::Access::Kind::Load ? sweeps : 2 * sweeps;
}

double ScheduledNest::bytesOfArrays(double cacheBytes) const {
    std::vector<double> sweeps(launch.touched.size(), 1);
    std::vector<double> accessed(launch.touched.size());
    std::vector<double> inAll(nest.loops.size(),
                              std::accumulate(sizes.extents.begin(), sizes.extents.end(), 1.0, std::multiplies()));
    for (int loop = 0; loop < loopCount(); ++loop) {
        if (loop > 0) inAll[loop] = inAll[nest.loops[loop].parent] * tripsOf(loop);
        for (const Nest::Access& access : nest.loops[loop].accesses) {
            accessed[access.memory] += inAll[loop] * access.bytes;
            sweeps[access.memory] = std::max(sweeps[access.memory], sweepsOf(access, cacheBytes));
        }
    }
    double bytes = 0;
    for (std::size_t buffer = 0; buffer < accessed.size(); ++buffer)
        bytes += std::min(accessed[buffer], static_cast<double>(launch.touched[buffer])) * sweeps[buffer];
    return bytes;
}

}  // namespace bytelift::cost
