#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "bytelift/interface/tiling.hpp"
#include "json.hpp"

namespace bytelift::cli {
namespace {

constexpr int kUsualSide = 4096;
constexpr int kUsualGroup = 16;
constexpr std::int64_t kArrayLength = std::int64_t{1} << 30;
constexpr DeviceTraits kGpu{.computeUnits = 80};
constexpr DeviceTraits kCpu{.isCpu = true, .floatVectorWidth = 8, .computeUnits = 8};

LaunchShape shapeFor(const KernelInterface& kernel, const Options& options) {
    const bool isFlat = std::ranges::none_of(
        kernel.ranges, [](const RangeStep& step) { return step.op == RangeStep::Op::GlobalId && step.index > 0; });
    std::vector<int> size = options.globalSize;
    if (size.empty()) size = isFlat ? std::vector{kUsualSide * kUsualSide} : std::vector{kUsualSide, kUsualSide};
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
        const bool isLength = input.kind == Input::Kind::Length || input.kind == Input::Kind::Capacity;
        const bool isCount =
            input.kind == Input::Kind::Value && (input.type == Primitive::Int || input.type == Primitive::Long);
        values.push_back(isLength ? kArrayLength : isCount ? options.intValue : 0);
    }
    return values;
}

DeviceExplanation explainOn(std::string name, const DeviceTraits& device, const Translation& translation,
                            const Footprint& footprint) {
    const KernelInterface& kernel = translation.interface();
    const std::vector<Tiling> candidates = tilingCandidates(kernel, footprint, device);
    DeviceExplanation explanation{std::move(name)};
    std::istringstream text(translation.explain({.proved = footprint.proved, .tiling = candidates.front()}));
    for (std::string line; std::getline(text, line);) explanation.remarks.push_back(line);
    if (const std::string reason = whyUntiled(kernel, footprint, device); !reason.empty())
        explanation.remarks.insert(explanation.remarks.begin() + 1, "It runs no more, because " + reason + ".");
    for (std::size_t at = 1; at < candidates.size(); ++at) explanation.alternatives.push_back(describe(candidates[at]));
    return explanation;
}

}  // namespace

std::string explanationText(const TranslationRequest& request, ClassPath& classes, const Options& options) {
    const Translation translation = translate(request, classes);
    const KernelInterface& kernel = translation.interface();
    const LaunchShape shape = shapeFor(kernel, options);
    const Footprint footprint = evaluateFootprint(kernel, shape, inputsFor(kernel, options));
    const std::vector devices{explainOn("GPU", kGpu, translation, footprint),
                              explainOn("CPU", kCpu, translation, footprint)};
    if (options.json) return explanationJson(request.className, kernel, devices);

    std::string text = fmt::format("For {} work items, integer fields of {}, and arrays that are long enough.\n",
                                   fmt::join(shape.globalSize, " x "), options.intValue);
    for (const DeviceExplanation& each : devices) {
        text += fmt::format("\nOn a {}\n  {}\n", each.device, fmt::join(each.remarks, "\n  "));
        if (!each.alternatives.empty())
            text += fmt::format("  Tuning also tries:\n    {}\n", fmt::join(each.alternatives, "\n    "));
    }
    return text;
}

}  // namespace bytelift::cli
