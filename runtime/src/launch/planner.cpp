#include "launch/planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {

struct Planner::Context {
    const LaunchRequest* request;
    bool constantMemory;
    LaunchReport* report;

    [[nodiscard]] Footprint footprint(const KernelInterface& kernel, Size3 localSize) const {
        return evaluateFootprint(kernel, {request->shape.globalSize, localSize, request->shape.passes},
                                 request->inputs);
    }
};

namespace {

constexpr std::int64_t kLargestIndex = std::int64_t{1} << 56;
constexpr std::int64_t kLocalAlignment = 8;

ByteRange bytesOf(Interval elements, int elementBytes) {
    if (elements.empty()) return {};
    return {std::clamp<std::int64_t>(elements.low, 0, kLargestIndex) * elementBytes,
            (std::clamp<std::int64_t>(elements.high, -1, kLargestIndex) + 1) * elementBytes};
}

BufferPlan planBuffer(const Buffer& buffer, const BufferFootprint& footprint) {
    const int elementBytes = byteSize(buffer.element);
    BufferPlan plan;
    if (buffer.space == Buffer::Space::Local) {
        plan.localBytes = std::clamp<std::int64_t>(footprint.localLength, 1, std::int64_t{1} << 48) * elementBytes;
        return plan;
    }
    plan.written = bytesOf(footprint.written, elementBytes);
    plan.needed.add(plan.written);
    plan.needed.remove(bytesOf(footprint.overwritten, elementBytes));
    plan.needed.add(bytesOf(footprint.read, elementBytes));
    return plan;
}

std::int64_t localBytesOf(const Plan& plan) {
    std::int64_t total = 0;
    for (const BufferPlan& buffer : plan.buffers) {
        total += (buffer.localBytes + kLocalAlignment - 1) / kLocalAlignment * kLocalAlignment;
    }
    return total;
}

Grid gridOf(Size3 global, Size3 local) {
    Grid grid{};
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        const auto side = static_cast<std::size_t>(local.at(dimension));
        grid.local.at(dimension) = side;
        grid.global.at(dimension) = (static_cast<std::size_t>(global.at(dimension)) + side - 1) / side * side;
    }
    return grid;
}

bool isFlat(Size3 size) {
    return size[1] == 1 && size[2] == 1;
}

}  // namespace

Plan Planner::plan(const LaunchRequest& request, bool constantMemory, LaunchReport& report) {
    checkNeeds(*kernel_, *device_);
    if (kernel_->privateBytes > device_->privateBytesPerItem) {
        throw Refusal(
            fmt::format("a work item needs {} bytes of private memory and {} allows {}; use smaller scratch "
                        "arrays, or slices of one array in a field",
                        kernel_->privateBytes, device_->name, device_->privateBytesPerItem));
    }
    const Context context{&request, constantMemory, &report};
    if (request.groupSize == GroupSize::Open) return planOpen(context, kUsualGroupSize, kernel_->usesGroup);

    const Size3 asked = request.shape.localSize;
    std::optional<BrokenLimit> broken = checkShape(asked);
    for (std::size_t dimension = 0; dimension < 3 && !broken; ++dimension) {
        if (request.shape.globalSize.at(dimension) % asked.at(dimension) == 0) continue;
        broken = {"does not divide the global size " + sizeText(request.shape.globalSize, request.dimensions), 0};
    }
    if (!broken) {
        Attempt given = attemptGiven(context, asked);
        if (!given.broken) return std::move(given.plan);
        broken = std::move(given.broken);
    }
    if (request.groupSize == GroupSize::Preferred) return planOpen(context, kUsualGroupSize, kernel_->usesGroup);
    const auto askedItems = static_cast<int>(std::min<std::int64_t>(itemCount(asked), device_->maxGroupSize));
    throw BadGroupSize(fmt::format("a group size of {} {}; {} would work, or leave the group size open",
                                   sizeText(asked, request.dimensions), broken->text,
                                   sizeText(planOpen(context, askedItems, true).localSize, request.dimensions)));
}

/// The footprint depends on the group, the variant on the footprint, and the group's limit on the variant.
Plan Planner::planOpen(const Context& context, int mostItems, bool mustDivide) {
    mostItems = std::min(mostItems, this->mostItems());
    Tiling tiling = mustDivide ? Tiling{} : tilingFor(context);
    bool isRegrouped = false;
    while (true) {
        const GroupBounds bounds{mostItems, mostItems > mostShapedItems_};
        const auto choose = [&](GroupBounds within) {
            return mustDivide ? groupWithinArrays(context, within)
                              : choosePaddedGroup(*device_,
                                                  threadCounts(tiling, context.footprint(*kernel_, {1, 1, 1}),
                                                               context.request->shape),
                                                  within);
        };
        Size3 localSize = choose({mostItems, false});
        if (bounds.flat && itemCount(localSize) > mostShapedItems_) localSize = choose(bounds);
        Attempt next = attempt(context, localSize, tiling);
        if (next.plan.variant != nullptr && next.plan.variant->variant().tiling != tiling) {
            // The group was chosen for another number of threads.
            tiling = {};
            isRegrouped = true;
            continue;
        }
        next.plan.exact = next.plan.exact && !isRegrouped;
        if (!next.broken) {
            next.plan.chosen = true;
            return std::move(next.plan);
        }
        if (itemCount(localSize) == 1) throw Refusal("even a group of 1 " + next.broken->text);
        mostItems = std::max(next.broken->mostItems, 1);
    }
}

/// A kernel that indexes a local array of 64 by its local id needs a group of at most 64.
Size3 Planner::groupWithinArrays(const Context& context, GroupBounds bounds) const {
    const Size3 global = context.request->shape.globalSize;
    const Size3 largest = chooseDividingGroup(*device_, global, bounds);
    if (std::ranges::count(kernel_->buffers, Buffer::Space::Local, &Buffer::space) == 0) return largest;
    const Footprint withLargest = context.footprint(*kernel_, largest);
    if (!withLargest.mayFail) return largest;
    const std::int64_t longest = std::ranges::max(withLargest.buffers, {}, &BufferFootprint::localLength).localLength;
    if (longest >= itemCount(largest) || longest < 1) return largest;
    bounds.mostItems = static_cast<int>(longest);
    const Size3 fitted = chooseDividingGroup(*device_, global, bounds);
    // The array may instead be a table that has nothing to do with the group's size.
    const auto proofsOf = [](const Footprint& footprint) { return std::ranges::count(footprint.proved, true); };
    return proofsOf(context.footprint(*kernel_, fitted)) > proofsOf(withLargest) ? fitted : largest;
}

Tiling Planner::tilingFor(const Context& context) const {
    const LaunchRequest& request = *context.request;
    if (request.tiling == TilingMode::Off || kernel_->usesGroup || kernel_->tiling.mostCopies == 0) return {};
    const DeviceTraits traits =
        request.tiling == TilingMode::AsOnGpu
            ? DeviceTraits{.computeUnits = 0}
            : DeviceTraits{device_->type == DeviceType::Cpu, device_->floatVectorWidth, device_->computeUnits};
    const Tiling tiling = tilingCandidates(*kernel_, context.footprint(*kernel_, {1, 1, 1}), traits).front();
    // A thread holds the private memory of all its items.
    const std::int64_t threadBytes = kernel_->privateBytes * tiling.lanes * tiling.columns * tiling.rows;
    const std::int64_t threads = std::max<std::int64_t>(itemCount(request.shape.localSize), kUsualGroupSize);
    const bool fits = threadBytes <= std::min(device_->privateBytesPerItem, device_->privateBytesPerGroup / threads);
    return fits ? tiling : Tiling{};
}

/// Tiled code may allow smaller groups than the user's, and then gives way.
Planner::Attempt Planner::attemptGiven(const Context& context, Size3 localSize) {
    const Tiling tiling = tilingFor(context);
    Attempt tiled = attempt(context, localSize, tiling);
    return tiled.broken && tiling != Tiling{} ? attempt(context, localSize, {}) : tiled;
}

Planner::Attempt Planner::attempt(const Context& context, Size3 localSize, const Tiling& tiling) {
    const Footprint footprint = context.footprint(*kernel_, localSize);
    Attempt result{{.localSize = localSize, .mayFail = footprint.mayFail}};
    Plan& plan = result.plan;
    for (std::size_t i = 0; i < footprint.buffers.size(); ++i) {
        plan.buffers.push_back(planBuffer(kernel_->buffers[i], footprint.buffers[i]));
    }
    const auto items = static_cast<int>(itemCount(localSize));
    const auto fitsLocalMemory = [&](std::int64_t bytes) {
        if (bytes <= device_->localBytes) return true;
        result.broken = {fmt::format("needs {} bytes of local memory, above the limit of {} bytes on {}", bytes,
                                     device_->localBytes, device_->name),
                         items / 2};
        return false;
    };
    if (!fitsLocalMemory(localBytesOf(plan))) return result;

    const Variant wanted{footprint.proved, context.constantMemory, tiling};
    plan.variantIndex = variants_->select(wanted, *context.report);
    plan.variant = &variants_->at(plan.variantIndex);
    plan.exact = plan.variant->variant() == wanted;
    plan.grid = gridOf(threadCounts(plan.variant->variant().tiling, footprint, context.request->shape), localSize);
    const KernelLimits& limits = plan.variant->limits();
    if (fitsLocalMemory(localBytesOf(plan) + limits.localBytes) && items > limits.maxGroupSize) {
        result.broken = {
            fmt::format("is above this kernel's own limit of {} work items on {}", limits.maxGroupSize, device_->name),
            limits.maxGroupSize};
    }
    return result;
}

std::optional<Planner::BrokenLimit> Planner::checkShape(Size3 localSize) const {
    const std::int64_t items = itemCount(localSize);
    const auto broken = [&](const std::string& limit) { return BrokenLimit{limit + " on " + device_->name, 0}; };
    if (items > device_->maxGroupSize) {
        return broken(fmt::format("is above the device's limit of {} work items", device_->maxGroupSize));
    }
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        if (localSize.at(dimension) <= device_->maxItemSizes.at(dimension)) continue;
        return broken(fmt::format("is above the device's limit of {} for dimension {}",
                                  device_->maxItemSizes.at(dimension), dimension));
    }
    if (items > mostItemsForPrivateMemory()) {
        return broken(fmt::format("needs {} bytes of private memory, above the limit of {} bytes for a group",
                                  items * kernel_->privateBytes, device_->privateBytesPerGroup));
    }
    if (items > mostFlatItems_ || (!isFlat(localSize) && items > mostShapedItems_)) {
        return broken("is within the advertised limits, yet the driver refuses it");
    }
    return std::nullopt;
}

int Planner::mostItemsForPrivateMemory() const {
    return static_cast<int>(std::clamp<std::int64_t>(
        device_->privateBytesPerGroup / std::max<std::int64_t>(kernel_->privateBytes, 1), 1, device_->maxGroupSize));
}

int Planner::mostItems() const {
    return std::min(mostItemsForPrivateMemory(), mostFlatItems_);
}

/// A refused shape is tried flat at the same size first: its size may not be what the driver minds.
bool Planner::recordRefusal(Size3 localSize) {
    const auto items = static_cast<int>(itemCount(localSize));
    if (items == 1) return false;
    int& most = isFlat(localSize) ? mostFlatItems_ : mostShapedItems_;
    most = std::min(most, items - 1);
    return true;
}

void Planner::forgetRefusals() {
    mostFlatItems_ = mostShapedItems_ = std::numeric_limits<int>::max();
}

}  // namespace bytelift
