#include "launch/configurator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {

struct Configurator::Context {
    const LaunchRequest* request;
    Preference preference;
    LaunchReport* report;

    [[nodiscard]] Footprint footprint(const KernelInterface& kernel, Size3 localSize) const {
        Footprint found =
            evaluateFootprint(kernel, {request->shape.globalSize, localSize, request->shape.passes}, request->inputs);
        if (found.reachedGap >= 0) throw Refusal(fmt::format("{}{}", kGapPrefix, found.reachedGap));
        return found;
    }
};

namespace {

constexpr std::int64_t kLocalAlignment = 8;

std::int64_t localBytesOf(const Configuration& config) {
    std::int64_t total = 0;
    for (const BufferUse& buffer : config.buffers) {
        total += (buffer.localBytes + kLocalAlignment - 1) / kLocalAlignment * kLocalAlignment;
    }
    return total;
}

bool isFlat(Size3 size) {
    return size[1] == 1 && size[2] == 1;
}

std::span<const Schedule> substitutesOf(const Preference& preference) {
    return preference.choices == nullptr ? std::span<const Schedule>{} : preference.choices->ranking->substitutes;
}

}  // namespace

Footprint Configurator::footprintOf(const LaunchRequest& request) const {
    return Context{&request, {}, nullptr}.footprint(*kernel_, {1, 1, 1});
}

Size3 Configurator::likelyGroup(const LaunchRequest& request, GroupBounds bounds) const {
    if (request.groupSize != GroupSize::Open) return request.shape.localSize;
    bounds.mostItems = std::min(bounds.mostItems, mostItems());
    return groupWithinArrays({&request, {}, nullptr}, bounds);
}

/// The test for padding items keeps a CPU's driver from vectorising. A variant without it serves fewer sizes, so only
/// large launches get one.
bool Configurator::staysUnpadded(const LaunchRequest& request) const {
    constexpr std::int64_t kFewestItems = 1 << 16;
    const Size3 size = request.shape.globalSize;
    return device_->type == DeviceType::Cpu && !kernel_->usesGroup && !kernel_->tiling.hasLoops &&
           itemCount(size) >= kFewestItems && size[0] % kNarrowestUnpaddedGroup == 0;
}

std::vector<ThreadGrid> Configurator::threadsOf(const Context& context, const Schedule& schedule) {
    const LaunchShape& shape = context.request->shape;
    if (schedule.isAsWritten || schedule.runsGroups) return gridsOfItems(shape.globalSize);
    return threadGridsOf(schedule, *context.preference.choices->nests, context.preference.choices->sizes, shape);
}

/// Plans with the preferred schedule, or with the one that has to take its place. `chooseGroup(schedule)` gives the
/// group.
template <typename ChooseGroup>
Configurator::Candidate Configurator::attemptSchedules(const Context& context, const ChooseGroup& chooseGroup) {
    const auto usableFrom = [&](const Schedule& first) {
        const std::span<const Schedule> schedules = substitutesOf(context.preference);
        const auto found = std::find_if(std::ranges::find(schedules, first), schedules.end(),
                                        [&](const Schedule& schedule) { return variants_->canUse(schedule); });
        return found == schedules.end() ? Schedule{} : *found;
    };
    Schedule schedule = usableFrom(context.preference.schedule);
    while (true) {
        const std::optional<Size3> own = schedule.requiredGroup();
        Candidate next = own ? Candidate{.broken = checkShape(*own)} : Candidate{};
        if (!next.broken) next = attempt(context, own ? *own : chooseGroup(schedule), schedule);
        if (next.config.variant != nullptr && next.config.variant->variant().schedule != schedule) {
            schedule = next.config.variant->variant().schedule;
        } else if (own && next.broken) {
            variants_->giveUp(schedule);
            schedule = usableFrom(schedule);
        } else {
            next.config.chosen = own.has_value();
            next.config.wanted.schedule = usableFrom(context.preference.schedule);
            next.config.wanted.isUnpadded = next.config.wanted.schedule.isAsWritten && staysUnpadded(*context.request);
            return next;
        }
    }
}

Configuration Configurator::configure(const LaunchRequest& request, const Preference& preference,
                                      LaunchReport& report) {
    checkNeeds(*kernel_, *device_);
    if (kernel_->privateBytes > device_->privateBytesPerItem) {
        throw Refusal(
            fmt::format("a work item needs {} bytes of private memory and {} allows {}; use smaller scratch "
                        "arrays, or slices of one array in a field",
                        kernel_->privateBytes, device_->name, device_->privateBytesPerItem));
    }
    const Context context{&request, preference, &report};
    if (request.groupSize == GroupSize::Open)
        return configureOpen(context, preference.group.mostItems, kernel_->usesGroup);

    const Size3 asked = request.shape.localSize;
    std::optional<BrokenLimit> broken = checkShape(asked);
    for (std::size_t dimension = 0; dimension < 3 && !broken; ++dimension) {
        if (request.shape.globalSize.at(dimension) % asked.at(dimension) == 0) continue;
        broken = {"does not divide the global size " + sizeText(request.shape.globalSize, request.dimensions), 0};
    }
    if (!broken) {
        Candidate given = attemptGiven(context, asked);
        if (!given.broken) return std::move(given.config);
        broken = std::move(given.broken);
    }
    if (request.groupSize == GroupSize::Preferred)
        return configureOpen(context, preference.group.mostItems, kernel_->usesGroup);
    const std::string problem = fmt::format("a group size of {} {}", sizeText(asked, request.dimensions), broken->text);
    if (request.groupSize == GroupSize::Required) throw BadGroupSize(problem);
    const auto askedItems = static_cast<int>(std::min<std::int64_t>(itemCount(asked), device_->maxGroupSize));
    const Context plain{&request, {preference.constantMemory, preference.windowed, preference.footprint}, &report};
    throw BadGroupSize(fmt::format("{}; {} would work, or leave the group size open", problem,
                                   sizeText(configureOpen(plain, askedItems, true).localSize, request.dimensions)));
}

/// The footprint depends on the group, the variant on the footprint, and the group's limit on the variant.
Configuration Configurator::configureOpen(const Context& context, int mostItems, bool mustDivide) {
    mostItems = std::min(mostItems, this->mostItems());
    if (const std::int64_t bytes = kernel_->privateBytes; bytes > 0) {
        mostItems = static_cast<int>(std::clamp<std::int64_t>(device_->privateBytesPerGroup / bytes, 1, mostItems));
    }
    while (true) {
        Candidate next = attemptSchedules(context, [&](const Schedule& schedule) {
            const auto choose = [&](bool flat) {
                const GroupBounds within{mostItems, flat, context.preference.group.width};
                if (mustDivide) return groupWithinArrays(context, within);
                const Size3 threads = threadsOf(context, schedule)[0].threads;
                Size3 group = choosePaddedGroup(*device_, threads, within);
                if (schedule.isAsWritten && staysUnpadded(*context.request))
                    std::ranges::transform(group, threads, group.begin(),
                                           [](int length, int whole) { return std::gcd(length, whole); });
                return group;
            };
            const Size3 shaped = choose(false);
            return itemCount(shaped) > mostShapedItems_ ? choose(true) : shaped;
        });
        if (!next.broken) {
            next.config.chosen = true;
            return std::move(next.config);
        }
        if (itemCount(next.config.localSize) == 1) throw Refusal("even a group of 1 " + next.broken->text);
        mostItems = std::max(next.broken->mostItems, 1);
    }
}

/// A kernel that indexes a local array of 64 by its local id needs a group of at most 64.
Size3 Configurator::groupWithinArrays(const Context& context, GroupBounds bounds) const {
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

/// The user's group counts work items, so a schedule whose threads run several items chooses its own. If the scheduled
/// code cannot take a group as large as the user's, the kernel runs as written.
Configurator::Candidate Configurator::attemptGiven(const Context& context, Size3 localSize) {
    Candidate best = attemptSchedules(context, [&](const Schedule& schedule) {
        if (kernel_->usesGroup || schedule.isAsWritten) return localSize;
        return choosePaddedGroup(*device_, threadsOf(context, schedule)[0].threads,
                                 {std::min({kUsualGroupSize, mostItems(), mostShapedItems_})});
    });
    if (!best.broken && itemCount(localSize) <= best.config.variant->limits().maxGroupSize) return best;
    const Preference asWritten{context.preference.constantMemory, context.preference.windowed,
                               context.preference.footprint};
    return attempt({context.request, asWritten, context.report}, localSize, {});
}

Configurator::Candidate Configurator::attempt(const Context& context, Size3 localSize, const Schedule& schedule) {
    Candidate result{
        {.localSize = localSize,
         .footprint = kernel_->usesGroup ? context.footprint(*kernel_, localSize) : *context.preference.footprint}};
    Configuration& config = result.config;
    const Footprint& footprint = config.footprint;
    for (std::size_t i = 0; i < footprint.buffers.size(); ++i) {
        config.buffers.push_back(useOf(kernel_->buffers[i], footprint.buffers[i]));
    }
    const auto items = static_cast<int>(itemCount(localSize));
    const auto fitsLocalMemory = [&](std::int64_t bytes) {
        if (bytes <= device_->localBytes) return true;
        result.broken = {fmt::format("needs {} bytes of local memory, above the limit of {} bytes on {}", bytes,
                                     device_->localBytes, device_->name),
                         items / 2};
        return false;
    };
    if (!fitsLocalMemory(localBytesOf(config))) return result;

    const Preference& preference = context.preference;
    config.wanted = {.proved = footprint.proved,
                     .constantMemory = preference.constantMemory,
                     .schedule = schedule,
                     .windowed = preference.windowed,
                     .isForCpu = device_->type == DeviceType::Cpu && context.request->tiling != TilingMode::AsOnGpu};
    if (kernel_->hasBarriers || std::ranges::any_of(substitutesOf(preference), &Schedule::runsGroups))
        config.wanted.groupSize = localSize;
    config.wanted.isUnpadded = schedule.isAsWritten && staysUnpadded(*context.request);
    config.variantIndex =
        preference.waitsForBuild ? -1 : variants_->findSubstitute(config.wanted, substitutesOf(preference));
    if (config.variantIndex < 0) config.variantIndex = variants_->select(config.wanted, *context.report);
    config.variant = &variants_->at(config.variantIndex);
    config.threads = threadsOf(context, config.variant->variant().schedule);
    config.ndRange = ndRangeOf(config.threads[0].threads, localSize);
    if (config.variant->variant().schedule.runsGroups) {
        Size3 groups{};
        std::ranges::transform(config.threads[0].threads, localSize, groups.begin(), std::divides());
        config.ndRange = ndRangeOf(groups, {1, 1, 1});
    }
    // Only a kernel that uses its group can observe the number of dimensions.
    if (kernel_->usesGroup) config.ndRange.dimensions = static_cast<cl_uint>(context.request->dimensions);
    const KernelLimits& limits = config.variant->limits();
    if (fitsLocalMemory(localBytesOf(config) + limits.localBytes) && items > limits.maxGroupSize) {
        result.broken = {
            fmt::format("is above this kernel's own limit of {} work items on {}", limits.maxGroupSize, device_->name),
            limits.maxGroupSize};
    }
    return result;
}

std::optional<Configurator::BrokenLimit> Configurator::checkShape(Size3 localSize) const {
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

bool Configurator::allowsGivenGroup(const LaunchRequest& request, const VariantSpec& built) const {
    const BuiltVariant& variant = variants_->at(variants_->findSubstitute(built, {}));
    return !insistsOnGroup(request) || itemCount(request.shape.localSize) <= variant.limits().maxGroupSize;
}

int Configurator::mostItemsForPrivateMemory() const {
    return static_cast<int>(std::clamp<std::int64_t>(
        device_->privateBytesPerGroup / std::max<std::int64_t>(kernel_->privateBytes, 1), 1, device_->maxGroupSize));
}

int Configurator::mostItems() const {
    return std::min(mostItemsForPrivateMemory(), mostFlatItems_);
}

/// The driver may object to the shape and not the size, so a flat group of the same size is tried next.
bool Configurator::recordRejectedGroup(Size3 localSize) {
    const auto items = static_cast<int>(itemCount(localSize));
    if (items == 1) return false;
    int& most = isFlat(localSize) ? mostFlatItems_ : mostShapedItems_;
    most = std::min(most, items - 1);
    return true;
}

void Configurator::forgetRejectedGroups() {
    mostFlatItems_ = mostShapedItems_ = std::numeric_limits<int>::max();
}

}  // namespace bytelift
