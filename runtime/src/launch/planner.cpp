#include "launch/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {

struct Planner::Context {
    const LaunchRequest* request;
    Wish wish;
    LaunchReport* report;

    [[nodiscard]] Footprint footprint(const KernelInterface& kernel, Size3 localSize) const {
        return evaluateFootprint(kernel, {request->shape.globalSize, localSize, request->shape.passes},
                                 request->inputs);
    }
};

namespace {

constexpr std::int64_t kLocalAlignment = 8;

std::int64_t localBytesOf(const Plan& plan) {
    std::int64_t total = 0;
    for (const BufferPlan& buffer : plan.buffers) {
        total += (buffer.localBytes + kLocalAlignment - 1) / kLocalAlignment * kLocalAlignment;
    }
    return total;
}

bool isFlat(Size3 size) {
    return size[1] == 1 && size[2] == 1;
}

/// 0 for other drivers. The platform's version reads "OpenCL 3.0 PoCL 5.0", or has "pocl" in older releases.
int poclVersionOf(const DeviceInfo& device) {
    const std::string& text = device.platformVersion;
    int version = 0;
    for (const std::string_view name : {" PoCL ", " pocl "}) {
        if (const std::size_t at = text.find(name); at != std::string::npos)
            std::from_chars(text.data() + at + name.size(), text.data() + text.size(), version);
    }
    return version;
}

DeviceTraits traitsOf(const DeviceInfo& device, TilingMode mode) {
    if (mode == TilingMode::AsOnGpu) return {.computeUnits = 0};
    return {device.type == DeviceType::Cpu, device.floatVectorWidth, device.computeUnits};
}

/// A thread holds the private memory of all its items.
std::int64_t privateBytesOf(const KernelInterface& kernel, const Tiling& tiling) {
    return kernel.privateBytes * tiling.lanes * tiling.columns * tiling.rows;
}

}  // namespace

Footprint Planner::footprintOf(const LaunchRequest& request) const {
    return Context{&request, {}, nullptr}.footprint(*kernel_, {1, 1, 1});
}

std::vector<Tiling> Planner::tilingsFor(const LaunchRequest& request, const Footprint& footprint) const {
    std::vector<Tiling> tilings;
    if (request.tiling != TilingMode::Off && !kernel_->usesGroup && kernel_->tiling.mostCopies != 0) {
        tilings = tilingCandidates(*kernel_, footprint, traitsOf(*device_, request.tiling));
    }
    const std::int64_t threads = std::max<std::int64_t>(itemCount(request.shape.localSize), kUsualGroupSize);
    const std::int64_t mostBytes = std::min(device_->privateBytesPerItem, device_->privateBytesPerGroup / threads);
    std::erase_if(tilings, [&](const Tiling& tiling) { return privateBytesOf(*kernel_, tiling) > mostBytes; });
    if (std::ranges::count(tilings, Tiling{}) == 0) tilings.emplace_back();
    return tilings;
}

std::string Planner::whyUntiled(TilingMode mode, const Footprint& footprint) const {
    if (mode == TilingMode::Off) return "Tiling is turned off.";
    return bytelift::whyUntiled(*kernel_, footprint, traitsOf(*device_, mode));
}

/// Plans with the wished tiling, or with the one that has to take its place. `chooseGroup(tiling)` gives the group.
template <typename ChooseGroup>
Planner::Attempt Planner::attemptTilings(const Context& context, const ChooseGroup& chooseGroup) {
    const auto usableFrom = [&](const Tiling& first) {
        const auto tilings = context.wish.tilings;
        const auto found = std::find_if(std::ranges::find(tilings, first), tilings.end(),
                                        [&](const Tiling& tiling) { return variants_->canUse(tiling); });
        return found == tilings.end() ? Tiling{} : *found;
    };
    Tiling tiling = usableFrom(context.wish.tiling);
    while (true) {
        const std::optional<Size3> own = requiredGroup(tiling);
        Attempt next = own ? Attempt{.broken = checkShape(*own)} : Attempt{};
        if (!next.broken) next = attempt(context, own ? *own : chooseGroup(tiling), tiling);
        if (next.plan.variant != nullptr && next.plan.variant->variant().tiling != tiling) {
            tiling = next.plan.variant->variant().tiling;
        } else if (own && next.broken) {
            variants_->giveUp(tiling);
            tiling = usableFrom(tiling);
        } else {
            next.plan.chosen = own.has_value();
            next.plan.wanted.tiling = usableFrom(context.wish.tiling);
            return next;
        }
    }
}

Plan Planner::plan(const LaunchRequest& request, const Wish& wish, LaunchReport& report) {
    checkNeeds(*kernel_, *device_);
    if (kernel_->privateBytes > device_->privateBytesPerItem) {
        throw Refusal(
            fmt::format("a work item needs {} bytes of private memory and {} allows {}; use smaller scratch "
                        "arrays, or slices of one array in a field",
                        kernel_->privateBytes, device_->name, device_->privateBytesPerItem));
    }
    const Context context{&request, wish, &report};
    if (request.groupSize == GroupSize::Open) return planOpen(context, wish.group.mostItems, kernel_->usesGroup);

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
    if (request.groupSize == GroupSize::Preferred) return planOpen(context, wish.group.mostItems, kernel_->usesGroup);
    const auto askedItems = static_cast<int>(std::min<std::int64_t>(itemCount(asked), device_->maxGroupSize));
    const Context plain{&request, {wish.constantMemory, wish.windowed, wish.footprint}, &report};
    throw BadGroupSize(fmt::format("a group size of {} {}; {} would work, or leave the group size open",
                                   sizeText(asked, request.dimensions), broken->text,
                                   sizeText(planOpen(plain, askedItems, true).localSize, request.dimensions)));
}

/// The footprint depends on the group, the variant on the footprint, and the group's limit on the variant.
Plan Planner::planOpen(const Context& context, int mostItems, bool mustDivide) {
    mostItems = std::min(mostItems, this->mostItems());
    if (const std::int64_t bytes = privateBytesOf(*kernel_, context.wish.tiling); bytes > 0) {
        mostItems = static_cast<int>(std::clamp<std::int64_t>(device_->privateBytesPerGroup / bytes, 1, mostItems));
    }
    while (true) {
        Attempt next = attemptTilings(context, [&](const Tiling& tiling) {
            const auto choose = [&](bool flat) {
                const GroupBounds within{mostItems, flat, context.wish.group.width};
                return mustDivide ? groupWithinArrays(context, within)
                                  : choosePaddedGroup(
                                        *device_, threadCounts(tiling, *context.wish.footprint, context.request->shape),
                                        within);
            };
            const Size3 shaped = choose(false);
            return itemCount(shaped) > mostShapedItems_ ? choose(true) : shaped;
        });
        if (!next.broken) {
            next.plan.chosen = true;
            return std::move(next.plan);
        }
        if (itemCount(next.plan.localSize) == 1) throw Refusal("even a group of 1 " + next.broken->text);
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

/// A group of work items says nothing of how to group threads that run blocks of them. Tiled code may allow smaller
/// groups than the user's, and then gives way.
Planner::Attempt Planner::attemptGiven(const Context& context, Size3 localSize) {
    Attempt best = attemptTilings(context, [&](const Tiling& tiling) {
        if (tiling == Tiling{.lanes = tiling.lanes, .columns = tiling.columns}) return localSize;
        return choosePaddedGroup(*device_, threadCounts(tiling, *context.wish.footprint, context.request->shape),
                                 {std::min({kUsualGroupSize, mostItems(), mostShapedItems_})});
    });
    if (!best.broken && itemCount(localSize) <= best.plan.variant->limits().maxGroupSize) return best;
    const Wish untiled{context.wish.constantMemory, context.wish.windowed, context.wish.footprint};
    return attempt({context.request, untiled, context.report}, localSize, {});
}

Planner::Attempt Planner::attempt(const Context& context, Size3 localSize, const Tiling& tiling) {
    Attempt result{
        {.localSize = localSize,
         .footprint = kernel_->usesGroup ? context.footprint(*kernel_, localSize) : *context.wish.footprint}};
    Plan& plan = result.plan;
    const Footprint& footprint = plan.footprint;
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

    const Wish& wish = context.wish;
    plan.wanted = {
        .proved = footprint.proved, .constantMemory = wish.constantMemory, .tiling = tiling, .windowed = wish.windowed};
    if (kernel_->hasBarriers) plan.wanted.groupSize = localSize;
    plan.wanted.poclVersion = poclVersionOf(*device_);
    plan.wanted.isForIntelCpu = device_->type == DeviceType::Cpu && device_->platformName.starts_with("Intel");
    plan.wanted.dividesInDouble = kernel_->needs.floatDivide && !kernel_->fastMath && !device_->exactFloatDivide;
    plan.variantIndex = wish.waitsForBuild ? -1 : variants_->findStandIn(plan.wanted, wish.tilings);
    if (plan.variantIndex < 0) plan.variantIndex = variants_->select(plan.wanted, *context.report);
    plan.variant = &variants_->at(plan.variantIndex);
    plan.grid = gridOf(threadCounts(plan.variant->variant().tiling, footprint, context.request->shape), localSize);
    // Only such a kernel can ask.
    if (kernel_->usesGroup) plan.grid.dimensions = static_cast<cl_uint>(context.request->dimensions);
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

bool Planner::allowsGivenGroup(const LaunchRequest& request, const Variant& built) const {
    const BuiltVariant& variant = variants_->at(variants_->findStandIn(built, {}));
    return request.groupSize != GroupSize::Given || itemCount(request.shape.localSize) <= variant.limits().maxGroupSize;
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
