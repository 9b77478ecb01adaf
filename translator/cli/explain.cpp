#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "bytelift/internal/compiler.hpp"
#include "bytelift/internal/cost_model.hpp"
#include "json.hpp"

namespace bytelift::cli {
namespace {

constexpr int kUsualWidth = 4096;
constexpr int kUsualGroup = 16;
constexpr std::int64_t kArrayLength = std::int64_t{1} << 30;
constexpr DeviceCosts kGpu{.computeUnits = 80};
constexpr DeviceCosts kCpu{.isCpu = true, .computeUnits = 8};

LaunchShape shapeFor(const KernelInterface& kernel, const Options& options) {
    const bool isFlat = std::ranges::none_of(
        kernel.ranges, [](const RangeStep& step) { return step.op == RangeStep::Op::GlobalId && step.index > 0; });
    std::vector<int> size = options.globalSize;
    if (size.empty()) size = isFlat ? std::vector{kUsualWidth * kUsualWidth} : std::vector{kUsualWidth, kUsualWidth};
    LaunchShape shape;
    for (std::size_t dimension = 0; dimension < size.size(); ++dimension) {
        shape.globalSize.at(dimension) = size[dimension];
        shape.localSize.at(dimension) = size[dimension] % kUsualGroup == 0 ? kUsualGroup : 1;
    }
    return shape;
}

std::vector<std::int64_t> inputsFor(const KernelInterface& kernel, const Options& options) {
    std::vector<std::int64_t> values;
    for (const Input& input : kernel.inputs) {
        const bool isLength =
            input.kind == Input::Kind::Length || input.kind == Input::Kind::Capacity || input.kind == Input::Kind::View;
        const bool isCount =
            input.kind == Input::Kind::Value && (input.type == Primitive::Int || input.type == Primitive::Long);
        values.push_back(isLength ? kArrayLength : isCount ? options.intValue : 0);
    }
    return values;
}

/// The launch that the options describe.
struct ExampleLaunch {
    LaunchShape shape;
    Footprint footprint;
    Nests nests;
    LaunchSizes sizes;

    ExampleLaunch(const KernelInterface& kernel, const Options& options) : shape(shapeFor(kernel, options)) {
        const std::vector<std::int64_t> inputs = inputsFor(kernel, options);
        footprint = evaluateFootprint(kernel, shape, inputs);
        nests = kernel.compiler->nests(footprint.proved);
        sizes = measureLaunch(kernel, nests, footprint, shape, inputs);
    }

    [[nodiscard]] GroupSchedules groupSchedules(const KernelInterface& kernel, const DeviceCosts& device) const {
        return rankGroupSchedules(*kernel.compiler, footprint.proved, shape.localSize, device);
    }

    [[nodiscard]] VariantSpec variantOf(const Schedule& schedule, const DeviceCosts& device) const {
        return {.proved = footprint.proved,
                .schedule = schedule,
                .groupSize = schedule.runsGroups ? shape.localSize : std::array<int, 3>{},
                .isForCpu = device.isCpu};
    }
};

std::vector<std::string> remarksOn(const KernelInterface& kernel, const VariantSpec& variant,
                                   const std::string& whyAsWritten) {
    std::vector<std::string> remarks;
    std::istringstream text(kernel.compiler->explain(variant));
    for (std::string line; std::getline(text, line);) remarks.push_back(line);
    if (variant.schedule.isAsWritten)
        remarks.insert(remarks.begin() + 1, "It runs no more, because " + whyAsWritten + ".");
    return remarks;
}

DeviceExplanation explainGroupsOn(std::string name, const DeviceCosts& device, const KernelInterface& kernel,
                                  const ExampleLaunch& launch) {
    const auto [schedules, why] = launch.groupSchedules(kernel, device);
    DeviceExplanation explanation{std::move(name), remarksOn(kernel, launch.variantOf(schedules[0], device), why)};
    for (const Schedule& schedule : std::span(schedules).subspan(1))
        explanation.alternatives.push_back(describe(schedule));
    return explanation;
}

DeviceExplanation explainOn(std::string name, const DeviceCosts& device, const KernelInterface& kernel,
                            const ExampleLaunch& launch) {
    if (kernel.usesGroup) return explainGroupsOn(std::move(name), device, kernel, launch);
    const std::vector<Estimate> ranked = rankSchedules(launch.nests, launch.sizes, device);
    DeviceExplanation explanation{std::move(name), remarksOn(kernel, launch.variantOf(ranked[0].schedule, device),
                                                             whyAsWritten(launch.nests, launch.sizes, ranked))};
    for (const Schedule& schedule : shortlist(ranked, device, false)) {
        const auto rank = std::ranges::find(ranked, schedule, &Estimate::schedule);
        const auto nest = std::ranges::find(launch.nests.forms, schedule.form, &Nest::form);
        if (rank == ranked.begin()) continue;
        explanation.alternatives.push_back(fmt::format("{} It has rank {}, at {:.2f} times the estimate.",
                                                       describe(schedule, &*nest), rank - ranked.begin() + 1,
                                                       rank->seconds / ranked[0].seconds));
    }
    return explanation;
}

}  // namespace

VariantSpec scheduledVariant(const KernelInterface& kernel, const Options& options) {
    const ExampleLaunch launch(kernel, options);
    const DeviceCosts& device = options.device == "cpu" ? kCpu : kGpu;
    std::vector<Schedule> ranked;
    if (kernel.usesGroup) {
        ranked = launch.groupSchedules(kernel, device).schedules;
    } else {
        std::ranges::transform(rankSchedules(launch.nests, launch.sizes, device), std::back_inserter(ranked),
                               &Estimate::schedule);
    }
    if (options.rank > std::ssize(ranked)) {
        throw TranslationError(
            {.kind = Diagnostic::Kind::BadInput,
             .reason = fmt::format("there is no schedule of rank {}: this launch has {}", options.rank, ranked.size()),
             .advice = "Give a lower --rank, or another --size."});
    }
    return launch.variantOf(ranked[options.rank - 1], device);
}

std::string explanationText(const TranslationRequest& request, ClassPath& classes, const Options& options) {
    const Translation translation = translate(request, classes);
    const KernelInterface& kernel = translation.interface();
    const ExampleLaunch launch(kernel, options);
    const std::vector devices{explainOn("GPU", kGpu, kernel, launch), explainOn("CPU", kCpu, kernel, launch)};
    if (options.json) return explanationJson(request.className, kernel, devices);

    std::string text = fmt::format("For {} work items, integer fields of {}, and arrays that are long enough.\n",
                                   fmt::join(launch.shape.globalSize, " x "), options.intValue);
    for (const DeviceExplanation& each : devices) {
        text += fmt::format("\nOn a {}\n  {}\n", each.device, fmt::join(each.remarks, "\n  "));
        if (!each.alternatives.empty())
            text += fmt::format("  Tuning also tries:\n    {}\n", fmt::join(each.alternatives, "\n    "));
    }
    return text;
}

}  // namespace bytelift::cli
