#include "launch/slices.hpp"

#include <algorithm>
#include <numeric>

namespace bytelift {
namespace {

constexpr int kMostWindows = 1 << 14;

/// The bytes that move while no slice computes.
std::int64_t exposedBytes(const SlicePlan& slices) {
    std::int64_t bytes = 0;
    for (const Traffic& traffic : slices.steps.front().buffers) bytes += traffic.up.size();
    for (const Traffic& traffic : slices.steps.back().buffers) bytes += traffic.down.size();
    return bytes;
}

std::int64_t movedBytes(const SlicePlan& slices) {
    std::int64_t bytes = 0;
    for (const Step& step : slices.steps) {
        for (const Traffic& traffic : step.buffers) bytes += traffic.up.size() + traffic.down.size();
    }
    return bytes;
}

}  // namespace

bool Slicer::canSlice(const KernelInterface& kernel, bool windowed) {
    return (windowed || !kernel.usesGroup) &&
           std::ranges::count(kernel.arguments, Argument::Kind::GlobalSize, &Argument::kind) != 0;
}

std::vector<ThreadSlice> Slicer::cut(const ThreadGrid& threads, int most) const {
    return cutIntoSlices(threads, config_->localSize, most);
}

Step Slicer::stepOf(const ThreadSlice& slice) const {
    return {ndRangeOf(slice.count, config_->localSize, slice.offset), slice.items};
}

std::vector<BufferUse> Slicer::buffersOf(Slice items, bool trustsOverwrites) const {
    LaunchShape shape = request_->shape;
    shape.localSize = config_->localSize;
    shape.slice = items;
    Footprint footprint = evaluateFootprint(*kernel_, shape, request_->inputs);
    std::vector<BufferUse> buffers;
    for (std::size_t i = 0; i < footprint.buffers.size(); ++i) {
        if (!trustsOverwrites) footprint.buffers[i].overwritten = {};
        buffers.push_back(useOf(kernel_->buffers[i], footprint.buffers[i]));
    }
    return buffers;
}

SlicePlan Slicer::overlapAlong(const ThreadGrid& threads, std::span<const ByteRange> slicedPart, int most) const {
    // What the whole launch overwrites need not go up, even if one slice leaves gaps in it. Anything else must, since
    // a failure may stop the slice that would have overwritten it.
    std::vector<ByteRanges> needed;
    std::vector<ByteRanges> written;
    for (std::size_t i = 0; i < slicedPart.size(); ++i) {
        needed.push_back(config_->buffers[i].needed.within(ByteRanges(slicedPart[i])));
        written.emplace_back(bytelift::overlap(config_->buffers[i].written, slicedPart[i]));
    }
    SlicePlan slices{.windowBytes = std::vector<std::int64_t>(slicedPart.size())};
    for (const ThreadSlice& slice : cut(threads, most)) {
        Step& step = slices.steps.emplace_back(stepOf(slice));
        const std::vector<BufferUse> touched = buffersOf(slice.items, false);
        for (std::size_t i = 0; i < slicedPart.size(); ++i) {
            step.buffers.push_back({needed[i].within(touched[i].needed), ByteRanges(touched[i].written)});
            needed[i].remove(touched[i].needed);
        }
    }
    for (auto step = slices.steps.rbegin(); step != slices.steps.rend(); ++step) {
        for (std::size_t i = 0; i < slicedPart.size(); ++i) {
            ByteRanges& down = step->buffers[i].down;
            down = down.within(written[i]);
            written[i].remove(down);
        }
    }
    return slices;
}

std::optional<SlicePlan> Slicer::overlap(std::span<const ByteRange> slicedPart, int most) const {
    for (const ThreadGrid& threads : config_->threads) {
        // Two slices tell whether more are worth working out.
        const SlicePlan halves = overlapAlong(threads, slicedPart, 2);
        if (exposedBytes(halves) * 10 < movedBytes(halves) * 9) return overlapAlong(threads, slicedPart, most);
    }
    return std::nullopt;
}

SlicePlan Slicer::windowAlong(const ThreadGrid& threads, const std::vector<bool>& mustBeWhole, int most) const {
    // Only the first pass is known to overwrite, and only if no failure can stop it.
    const bool trustsOverwrites = request_->shape.passes == 1 && !config_->footprint.mayFail;
    SlicePlan slices{.windowBytes = std::vector<std::int64_t>(bytes_.size())};
    for (const ThreadSlice& slice : cut(threads, most)) {
        Step& step = slices.steps.emplace_back(stepOf(slice));
        const std::vector<BufferUse> touched = buffersOf(slice.items, trustsOverwrites);
        for (std::size_t i = 0; i < bytes_.size(); ++i) {
            const ByteRanges all(ByteRange{0, bytes_[i]});
            Traffic& traffic = step.buffers.emplace_back(
                Traffic{touched[i].needed.within(all), ByteRanges(touched[i].written).within(all)});
            ByteRanges both = traffic.up;
            both.add(traffic.down);
            traffic.origin = both.hull().begin;
            slices.windowBytes[i] = std::max({slices.windowBytes[i], both.hull().size(), std::int64_t{1}});
        }
    }
    for (std::size_t i = 0; i < bytes_.size(); ++i) {
        // Two windows would take as much room as the whole.
        if (mustBeWhole[i] || 2 * slices.windowBytes[i] > bytes_[i]) {
            slices.windowBytes[i] = 0;
            for (Step& step : slices.steps) step.buffers[i] = {};
        }
        for (std::size_t next = 1; next < slices.steps.size(); ++next) {
            const ByteRanges& results = slices.steps[next - 1].buffers[i].down;
            if (!results.within(slices.steps[next].buffers[i].up).empty()) slices.overlaps = false;
        }
    }
    return slices;
}

bool Slicer::fits(const SlicePlan& slices, const WindowLimits& limits) const {
    std::int64_t total = 0;
    for (std::size_t i = 0; i < bytes_.size(); ++i) {
        const std::int64_t window = slices.windowBytes[i];
        if ((window == 0 ? bytes_[i] : window) > limits.largestBuffer) return false;
        total += window == 0 ? bytes_[i] : window * (slices.overlaps ? 2 : 1);
    }
    return total <= limits.budget;
}

std::optional<SlicePlan> Slicer::window(const std::vector<bool>& mustBeWhole, const WindowLimits& limits) const {
    const std::int64_t total = std::accumulate(bytes_.begin(), bytes_.end(), std::int64_t{0});
    const auto usual = static_cast<int>(std::clamp<std::int64_t>(total / limits.usualSlice, 2, kMostWindows));
    for (const ThreadGrid& threads : config_->threads) {
        for (int count = usual; count < 2 * kMostWindows; count *= 2) {
            SlicePlan slices = windowAlong(threads, mustBeWhole, count);
            slices.overlaps = slices.overlaps && limits.mayOverlap;
            if (fits(slices, limits)) return slices;
            if (std::ssize(slices.steps) < count) break;
        }
    }
    return std::nullopt;
}

std::vector<Step> Slicer::cuts(int most) const {
    std::vector<ThreadSlice> best;
    for (const ThreadGrid& threads : config_->threads) {
        // Outer dimensions come first, since their slices are contiguous. A later one must give twice as many.
        if (std::vector<ThreadSlice> slices = cut(threads, most); slices.size() > 2 * best.size())
            best = std::move(slices);
    }
    std::vector<Step> steps;
    for (const ThreadSlice& slice : best) steps.push_back(stepOf(slice));
    return steps;
}

}  // namespace bytelift
