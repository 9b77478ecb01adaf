#include "tuning/schedule_chooser.hpp"

#include <algorithm>

#include "bytelift/internal/compiler.hpp"
#include "bytelift/runtime/large_stack.hpp"

namespace bytelift {
namespace {

constexpr std::size_t kMostKept = 256;

DeviceCosts costsOf(const DeviceInfo& device, TilingMode mode) {
    const bool isCpu = device.type == DeviceType::Cpu && mode != TilingMode::AsOnGpu;
    return {.isCpu = isCpu,
            .computeUnits = mode == TilingMode::AsOnGpu ? 1 : device.computeUnits,
            .lanes = device.floatVectorWidth >= 16 ? 16 : 8,
            .localBytes = device.localBytes,
            .maxGroupSize = device.maxGroupSize,
            .stackBytes = device.privateBytesPerGroup};
}

Estimate asWrittenIn(const std::vector<Estimate>& ranked) {
    return *std::ranges::find_if(ranked, [](const Estimate& each) { return each.schedule.isAsWritten; });
}

Ranking rank(const Nests& nests, const LaunchSizes& sizes, const DeviceCosts& device, TuningMode mode) {
    constexpr std::size_t kMostSubstitutes = 48;
    constexpr double kSlowestSubstitute = 3;
    // Thousands of such launches take less time than waiting for a build.
    constexpr double kBriefSeconds = 100e-6;
    const std::vector<Estimate> ranked = rankSchedules(nests, sizes, device);
    Ranking ranking{mode == TuningMode::Sample ? sampleSchedules(ranked, sizes)
                                               : shortlist(ranked, device, mode == TuningMode::Each),
                    {},
                    {}};
    for (const auto& [schedule, seconds] : ranked) {
        const bool isClose = seconds <= ranked[0].seconds * kSlowestSubstitute &&
                             (ranking.substitutes.size() < kMostSubstitutes || seconds < kBriefSeconds);
        if (!schedule.isAsWritten && (isClose || std::ranges::count(ranking.contenders, schedule) > 0)) {
            ranking.substitutes.push_back(schedule);
            ranking.losses.push_back(seconds - ranked[0].seconds);
        }
    }
    ranking.substitutes.emplace_back();
    ranking.losses.push_back(asWrittenIn(ranked).seconds - ranked[0].seconds);
    ranking.secondsAsWritten = asWrittenIn(ranked).seconds;
    ranking.speedUp = ranking.secondsAsWritten / ranked[0].seconds;
    const auto isKnown = [](const NestSizes& nest) {
        return nest.isUsable && std::ranges::count(nest.loops, 0.0, &NestSizes::Loop::trips) == 0;
    };
    if (std::ranges::any_of(sizes.nests, isKnown)) ranking.seconds = ranked[0].seconds;
    if (ranked[0].schedule.isAsWritten)
        ranking.whyAsWritten = "It runs as written, because " + whyAsWritten(nests, sizes, ranked) + ".";
    return ranking;
}

}  // namespace

ScheduleChooser::ScheduleChooser(const DeviceInfo& device, const KernelInterface& kernel)
    : device_(&device), kernel_(&kernel) {
    noteInputs(kernel.ranges);
}

void ScheduleChooser::noteInputs(const std::vector<RangeStep>& steps) {
    for (const RangeStep& step : steps) {
        if (step.op == RangeStep::Op::Input) inputs_.insert(step.index);
    }
}

std::shared_ptr<const Nests> ScheduleChooser::nestsFor(const std::vector<bool>& proved) {
    if (const auto known = nests_.find(proved); known != nests_.end()) return known->second;
    if (nests_.size() == kMostKept) nests_.clear();
    auto nests = std::make_shared<Nests>(Nests{.obstacle = kernel_->tiling.obstacle});
    if (kernel_->tiling.mostCopies > 0) runOnLargeStack([&] { *nests = kernel_->compiler->nests(proved); });
    for (const Nest& nest : nests->forms) noteInputs(nest.ranges);
    return nests_[proved] = nests;
}

ScheduleChoices ScheduleChooser::chooseForGroups(const LaunchRequest& request, const Footprint& footprint,
                                                 const std::array<int, 3>& group) {
    if (request.tiling == TilingMode::Off) return choose(request, footprint);
    if (rankings_.size() == kMostKept) rankings_.clear();
    std::shared_ptr<const Ranking>& ranking =
        rankings_[{footprint.proved, {group.begin(), group.end()}, request.tiling, request.tuning}];
    if (!ranking) {
        GroupSchedules found;
        runOnLargeStack([&] {
            found = rankGroupSchedules(*kernel_->compiler, footprint.proved, group, costsOf(*device_, request.tiling));
        });
        Ranking fresh{found.schedules, found.schedules, std::vector<double>(found.schedules.size())};
        if (!found.whyAsWritten.empty()) fresh.whyAsWritten = "It runs as written, because " + found.whyAsWritten + ".";
        ranking = std::make_shared<Ranking>(std::move(fresh));
    }
    return {.ranking = ranking};
}

ScheduleChoices ScheduleChooser::choose(const LaunchRequest& request, const Footprint& footprint) {
    if (request.tiling == TilingMode::Off)
        return {.ranking = std::make_shared<Ranking>(Ranking{.whyAsWritten = "Tiling is turned off."})};
    ScheduleChoices choices{nestsFor(footprint.proved), {}, {}};
    choices.sizes = measureLaunch(*kernel_, *choices.nests, footprint, request.shape, request.inputs);
    if (rankings_.size() == kMostKept) rankings_.clear();
    std::shared_ptr<const Ranking>& ranking =
        rankings_[{footprint.proved, choices.sizes.key(), request.tiling, request.tuning}];
    if (!ranking) {
        Ranking fresh = rank(*choices.nests, choices.sizes, costsOf(*device_, request.tiling), request.tuning);
        if (kernel_->needs.doubles && !device_->doubles && fresh.seconds > 0)
            fresh.secondsOnHost = asWrittenIn(rankSchedules(*choices.nests, choices.sizes, {.isCpu = true})).seconds;
        ranking = std::make_shared<Ranking>(std::move(fresh));
    }
    choices.ranking = ranking;
    return choices;
}

}  // namespace bytelift
