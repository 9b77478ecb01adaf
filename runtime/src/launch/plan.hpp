// Where each array of a launch lies, and what moves and runs in which order. All of it is pure.
//
// The placements' uploads come first, then the steps, then the placements' downloads. Each step is a slice of the
// NDRange: its uploads, then its kernel, then its downloads. Kernels run in order, and every pass repeats all steps.
#pragma once

#include <optional>
#include <vector>

#include "launch/configuration.hpp"
#include "launch/operands.hpp"
#include "launch/slices.hpp"

namespace bytelift {

enum class Place : std::uint8_t {
    Nowhere,    ///< Local memory, or an array without elements.
    Resident,   ///< The buffer that outlives the launch. Only what it lacks goes up, and results stay there.
    Temporary,  ///< A buffer for this launch.
    Windows,    ///< One or two such buffers that each hold a step's part.
    InPlace,    ///< The host's own memory.
};

struct Placement {
    Place place = Place::Nowhere;
    std::int64_t bytes = 0;
    ByteRanges upload;
    ByteRanges download;
    ByteRange slicedPart;   ///< The part that the steps move instead.
    bool isLocked = false;  ///< That part has a page lock.
};

/// Runs the steps a few at a time, as many as their times so far suggest, and may stop in between.
struct Pacing {
    std::size_t firstSteps = 1;
    std::size_t mostGrowth = 1;  ///< From one cut to the next.
    bool yieldsIfSlow = false;   ///< It pins arrays, and leaves the rest to another plan if that would take long.
};

struct LaunchPlan {
    std::vector<Placement> placements;  ///< By buffer.
    std::vector<Step> steps;
    bool isPipelined = false;  ///< The steps move bytes.
    /// Whether a step's uploads may come before the downloads of the step before it.
    bool overlaps = false;
    bool pins = false;  ///< An array that the host may move is used in place.
    std::optional<Pacing> pacing;

    /// One step, on the device's own buffers.
    [[nodiscard]] bool isPlain() const;
};

/// Copy up, run, copy down.
LaunchPlan planCopies(const Operands& operands, const Configuration& config);

/// The bytes that planInPlace() would pin.
std::int64_t pinnableBytes(const Operands& operands);

/// A CPU device uses the host's memory where that saves a copy: with `pins`, also memory that the host may move.
LaunchPlan planInPlace(const Operands& operands, const Configuration& config, bool pins);

/// By buffer, the part that is large enough to move while the kernel runs.
struct SlicedParts {
    std::vector<ByteRange> ranges;
    std::int64_t traffic = 0;
    bool areLocked = false;
};
SlicedParts slicedPartsOf(const Operands& operands, const LaunchPlan& copies);

/// Overlaps the copies of the sliced parts with the kernel, in at most `mostSteps`. Empty if too little would overlap.
std::optional<LaunchPlan> planOverlap(const Operands& operands, const Configuration& config, const SlicedParts& sliced,
                                      int mostSteps);

/// For arrays that do not fit. Empty if no windows fit the limits either.
std::optional<LaunchPlan> planWindows(const Operands& operands, const Configuration& config,
                                      const WindowLimits& limits);

/// Cuts a plan of one step into at most `mostSteps`, and leaves out the first `skipped` of them.
void cutSteps(LaunchPlan& plan, const Operands& operands, const Configuration& config, int mostSteps,
              std::size_t skipped = 0);

/// Uploads also what the kernel overwrites, so that the results of any part of it can come down.
void distrustOverwrites(LaunchPlan& plan, const Configuration& config);

/// One NDRange for neighbouring steps.
NdRange joinRanges(std::span<const Step> steps);

/// By buffer: what these first steps of a first pass have surely written.
std::vector<ByteRanges> overwrittenBy(std::span<const Step> steps, const Operands& operands,
                                      const Configuration& config);

/// How many steps come next, after `steps` have taken `time`.
std::size_t nextCut(const Pacing& pacing, std::size_t steps, std::chrono::duration<double> time);

/// Far below any display's watchdog, and far above what a wait costs.
inline constexpr std::chrono::duration<double> kCutTime{0.1};

}  // namespace bytelift
