// What the cost model knows of a kernel: its axes, loops, work and accesses, with sizes that a launch fills in.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bytelift/interface/footprint.hpp"
#include "bytelift/internal/schedule.hpp"

namespace bytelift {

/// What a value may vary with: a bit for each axis, for each loop's iterations, and for a few other causes.
using Causes = std::uint64_t;

inline constexpr int kMostAxes = 8;
inline constexpr int kMostLoops = 48;
inline constexpr Causes kAllAxes = (1U << kMostAxes) - 1;

constexpr Causes axisBit(int axis) {
    return axis < 0 ? 0 : Causes{1} << axis;
}
/// Loops from kMostLoops on share the last bit.
constexpr Causes loopBit(int loop) {
    return Causes{1} << (64 - kMostLoops + (loop < kMostLoops ? loop : kMostLoops - 1));
}

/// Strides count elements. kFarStride stands for a large one or one that depends on the launch, and kUnknownStride for
/// an index that is not affine.
inline constexpr std::int64_t kFarStride = 1 << 20;
inline constexpr std::int64_t kUnknownStride = 1 << 21;

/// Two accesses whose indices differ by `offset + sum(stride * d)`, where each d is a difference of two `values`. They
/// must not touch the same element unless the first term's d is zero.
struct Separation {
    struct Term {
        RangeId stride = -1;
        RangeId values = -1;
    };
    std::vector<Term> terms;
    RangeId offset = -1;
};

struct Nest {
    struct Axis {
        RangeId extent = -1;
        int dimension = -1;  ///< The id that it is a digit of, after the axes that are lower digits; -1 for a loop.
        std::string name;
    };
    /// Operations that differ with the same causes, each weighed by what it costs beside an addition.
    struct Work {
        Causes causes = 0;
        double narrow = 0;      ///< On 32 bits.
        double wide = 0;        ///< On 64.
        double unvectored = 0;  ///< With no form for vectors.

        [[nodiscard]] double total() const { return narrow + wide + unvectored; }
    };
    struct Access {
        enum class Kind : std::uint8_t { Load, Store, Atomic };
        Kind kind = Kind::Load;
        int memory = 0;
        int bytes = 4;
        Causes causes = 0;
        std::vector<std::int64_t> axisStrides;
        std::vector<std::int64_t> loopStrides;
        int neighbours = 1;        ///< The accesses of its loop, itself included, that are a few elements away at most.
        int siblings = 1;          ///< The same at any fixed distance.
        bool isAligned = false;    ///< With its neighbours it starts at a multiple of 4, if the launch's strides are.
        bool isFetchable = false;  ///< A load that any thread can make for any item and iteration.
        bool isOfWritten = false;  ///< The kernel writes this memory.
        Causes maskedBy = 0;
    };
    enum class Carries : std::uint8_t { Nothing, Reduction, Order };
    struct Loop {
        int parent = -1;
        std::string place;    ///< Its file and line.
        RangeId trips = -1;   ///< -1 if it is not counted.
        RangeId span = -1;    ///< The iterations from the earliest start of any item to the latest bound.
        int fixedTrips = 0;   ///< If they are a constant.
        Causes maskedBy = 0;  ///< What decides whether, and how often, an item goes round.
        Causes boundsDifferWith = 0;
        Causes slidesWith = 0;  ///< What both bounds differ with.
        bool isRare = false;    ///< It runs only for items that may fail a check.
        bool exitsEarly = false;
        bool hasChecks = false;  ///< Outside its inner loops.
        Carries carries = Carries::Order;
        std::string obstacle;                 ///< Why its iterations cannot be shared out; empty if they can.
        std::vector<Separation> separations;  ///< What must hold for them to be shared out.
        bool isStageable = false;
        double chain = 0;      ///< The cycles that an iteration waits for the one before.
        int carriedBytes = 0;  ///< Counters aside.
        double orderedOperations = 0;
        int fedBytes = 0;      ///< What passes to and from the ordered part, in each iteration.
        int reducedBytes = 0;  ///< What each slot keeps a part of.
        int size = 0;          ///< Its own nodes, weighed by the code that they become.
        std::vector<Work> work;
        std::vector<Access> accesses;
    };

    NestForm form;
    std::vector<RangeStep> ranges;
    std::vector<Axis> axes;
    /// The first is the kernel's body, which runs once. A loop comes before those in it.
    std::vector<Loop> loops;
    std::vector<RangeId> remainders;      ///< A launch can use the nest if these are zero,
    std::vector<Separation> separations;  ///< and these hold.
    std::vector<RangeId> strides;         ///< The launch values by which indices step.
    std::vector<int> privatizable;        ///< The buffers whose atomics may gather in a group.
    /// The same loops as they run away from the ends of `borderedAxes`. Null if there are no borders.
    std::shared_ptr<const Nest> interior;
    Causes borderedAxes = 0;
};

/// All forms of one kernel under one set of proofs.
struct Nests {
    std::vector<Nest> forms;
    std::string obstacle;  ///< Why there are none.
};

/// A kernel that uses its work group has no nest. One thread can run each of its groups instead.
struct GroupForm {
    std::string obstacle;  ///< Why not; empty if it can.
    bool allowsLanes = false;
    bool hasBarriers = false;
    std::int64_t bytesPerItem = 0;  ///< Of private memory, at most.
};

// What the passes do, as far as the cost model must know it.
inline constexpr int kMostUnrolledTrips = 32;
inline constexpr int kMostUnrolledNodes = 3200;  ///< For all of a thread's copies.
inline constexpr int kMostStagedLoads = 6;
inline constexpr int kRowPadding = 4;
inline constexpr int kFarthestInterleaved = 8;

/// Whether a staged loop fetches a load with these strides along x, y and the loop. It gains by being shared between
/// items, or by being read in the order of memory.
constexpr bool isWorthStaging(const Schedule& schedule, std::int64_t alongX, std::int64_t alongY,
                              std::int64_t alongLoop) {
    const auto isNear = [](std::int64_t stride) { return stride >= -4 && stride <= 4; };
    if (alongLoop == 0) return false;
    if (schedule.tileSize(1) > 1) return (alongX == 0) != (alongY == 0);
    return alongX == 0 || (!isNear(alongX) && isNear(alongLoop));
}

/// The same for a load outside loops, when the schedule transposes.
constexpr bool isWorthTransposing(std::int64_t alongX, std::int64_t alongY) {
    return (alongX > 4 || alongX < -4) && alongY != 0 && alongY >= -4 && alongY <= 4;
}

}  // namespace bytelift
