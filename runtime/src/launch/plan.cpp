#include "launch/plan.hpp"

#include <algorithm>

namespace bytelift {
namespace {

/// Below this, a copy costs no more than wrapping the host's memory does.
constexpr std::int64_t kSmallestInPlaceBytes = std::int64_t{64} << 10;
constexpr std::int64_t kSmallestSlicedBytes = std::int64_t{1} << 20;

bool canLieInPlace(const Operands& operands, std::size_t buffer) {
    const Bundle& bundle = operands.bundles[buffer];
    if (bundle.arrays.size() != 1 || bundle.isResident() || bundle.isScratch() || bundle.bytes < kSmallestInPlaceBytes)
        return false;
    const HostArray& array = bundle.arrays.front();
    return !array.isMapped &&
           reinterpret_cast<std::uintptr_t>(array.address) % byteSize(operands.kernel->buffers[buffer].element) == 0;
}

bool isMovable(const Bundle& bundle) {
    return bundle.arrays.front().address == nullptr;
}

void handToSteps(Placement& placement, ByteRange slicedPart) {
    placement.slicedPart = slicedPart;
    placement.upload.remove(slicedPart);
    placement.download.remove(slicedPart);
}

}  // namespace

bool LaunchPlan::isPlain() const {
    return steps.size() == 1 && !isPipelined && std::ranges::count(placements, Place::InPlace, &Placement::place) == 0;
}

LaunchPlan planCopies(const Operands& operands, const Configuration& config) {
    LaunchPlan plan{std::vector<Placement>(operands.bundles.size()), {{config.ndRange}}};
    for (std::size_t i = 0; i < plan.placements.size(); ++i) {
        const Bundle& bundle = operands.bundles[i];
        if (bundle.bytes == 0) continue;
        Placement& placement = plan.placements[i];
        placement.place = bundle.isResident() ? Place::Resident : Place::Temporary;
        placement.bytes = bundle.bytes;
        if (bundle.isScratch()) continue;
        const ByteRange all{0, bundle.bytes};
        if (bundle.arrays.size() != 1 || !bundle.arrays.front().isOverwritten) {
            for (const ByteRange range : config.buffers[i].needed) placement.upload.add(overlap(range, all));
        }
        if (!bundle.isResident()) placement.download.add(overlap(config.buffers[i].written, all));
    }
    return plan;
}

std::int64_t pinnableBytes(const Operands& operands) {
    std::int64_t bytes = 0;
    for (std::size_t i = 0; i < operands.bundles.size(); ++i) {
        if (canLieInPlace(operands, i) && isMovable(operands.bundles[i])) bytes += operands.bundles[i].bytes;
    }
    return bytes;
}

LaunchPlan planInPlace(const Operands& operands, const Configuration& config, bool pins) {
    LaunchPlan plan = planCopies(operands, config);
    for (std::size_t i = 0; i < plan.placements.size(); ++i) {
        if (!canLieInPlace(operands, i) || (isMovable(operands.bundles[i]) && !pins)) continue;
        plan.placements[i] = {Place::InPlace, operands.bundles[i].bytes};
        plan.pins = plan.pins || isMovable(operands.bundles[i]);
    }
    return plan;
}

SlicedParts slicedPartsOf(const Operands& operands, const LaunchPlan& copies) {
    SlicedParts sliced{std::vector<ByteRange>(operands.bundles.size())};
    for (std::size_t i = 0; i < sliced.ranges.size(); ++i) {
        const Placement& placement = copies.placements[i];
        ByteRanges touched = placement.upload;
        touched.add(placement.download);
        if (placement.place != Place::Temporary || touched.size() < kSmallestSlicedBytes) continue;
        sliced.ranges[i] = touched.hull();
        sliced.traffic += placement.upload.size() + placement.download.size();
    }
    return sliced;
}

std::optional<LaunchPlan> planOverlap(const Operands& operands, const Configuration& config, const SlicedParts& sliced,
                                      int mostSteps) {
    std::optional<SlicePlan> slices =
        Slicer(*operands.kernel, *operands.request, config, {}).overlap(sliced.ranges, mostSteps);
    if (!slices) return std::nullopt;
    LaunchPlan plan{planCopies(operands, config).placements, std::move(slices->steps), true, slices->overlaps};
    for (std::size_t i = 0; i < plan.placements.size(); ++i) {
        handToSteps(plan.placements[i], sliced.ranges[i]);
        plan.placements[i].isLocked = sliced.areLocked;
    }
    return plan;
}

std::optional<LaunchPlan> planWindows(const Operands& operands, const Configuration& config,
                                      const WindowLimits& limits) {
    std::vector<std::int64_t> bytes;
    for (const Bundle& bundle : operands.bundles) bytes.push_back(bundle.bytes);
    const Slicer slicer(*operands.kernel, *operands.request, config, bytes);
    // Small residents stay on the device if they can.
    for (const std::int64_t largestKept : {std::min(limits.budget / 8, limits.largestBuffer), std::int64_t{0}}) {
        std::vector<bool> mustBeWhole;
        for (const Bundle& bundle : operands.bundles)
            mustBeWhole.push_back(bundle.isScratch() || (bundle.isResident() && bundle.bytes <= largestKept));
        std::optional<SlicePlan> slices = slicer.window(mustBeWhole, limits);
        if (!slices) continue;
        LaunchPlan plan{planCopies(operands, config).placements, std::move(slices->steps), true, slices->overlaps};
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            if (slices->windowBytes[i] == 0) continue;
            plan.placements[i] = {
                .place = Place::Windows, .bytes = slices->windowBytes[i], .slicedPart = {0, bytes[i]}};
        }
        return plan;
    }
    return std::nullopt;
}

void cutSteps(LaunchPlan& plan, const Operands& operands, const Configuration& config, int mostSteps,
              std::size_t skipped) {
    plan.steps = Slicer(*operands.kernel, *operands.request, config, {}).cuts(mostSteps);
    plan.steps.erase(plan.steps.begin(), plan.steps.begin() + static_cast<std::ptrdiff_t>(skipped));
}

void distrustOverwrites(LaunchPlan& plan, const Configuration& config) {
    for (std::size_t i = 0; i < plan.placements.size(); ++i) {
        Placement& placement = plan.placements[i];
        placement.upload.add(placement.download);
        if (placement.place == Place::Resident)
            placement.upload.add(overlap(config.buffers[i].written, {0, placement.bytes}));
    }
}

NdRange joinRanges(std::span<const Step> steps) {
    NdRange ndRange = steps.front().ndRange;
    const NdRange& last = steps.back().ndRange;
    for (std::size_t axis = 0; axis < ndRange.global.size(); ++axis)
        ndRange.global.at(axis) = last.offset.at(axis) + last.global.at(axis) - ndRange.offset.at(axis);
    return ndRange;
}

std::vector<ByteRanges> overwrittenBy(std::span<const Step> steps, const Operands& operands,
                                      const Configuration& config) {
    std::vector<ByteRanges> overwritten(operands.bundles.size());
    if (steps.empty() || config.footprint.mayFail) return overwritten;
    Slice items = steps.front().items;
    items.ids.high = steps.back().items.ids.high;
    const std::vector<BufferUse> uses = Slicer(*operands.kernel, *operands.request, config, {}).buffersOf(items, true);
    for (std::size_t i = 0; i < uses.size(); ++i) {
        overwritten[i].add(uses[i].written);
        overwritten[i].remove(uses[i].needed);
    }
    return overwritten;
}

std::size_t nextCut(const Pacing& pacing, std::size_t steps, std::chrono::duration<double> time) {
    const double growth = std::min(kCutTime / time, static_cast<double>(pacing.mostGrowth));
    return std::max<std::size_t>(static_cast<std::size_t>(static_cast<double>(steps) * growth), 1);
}

}  // namespace bytelift
