// Plans are values, so none of this needs a device.
#include "launch/plan.hpp"

#include <doctest/doctest.h>

#include <array>

#include "sample_kernel.hpp"

namespace bytelift::testing {
namespace {

constexpr int kItems = 1 << 20;
constexpr std::int64_t kArrayBytes = std::int64_t{kItems} * 4;

/// The sample kernel, which reads `in` and overwrites `out`, over all of both.
struct Example {
    explicit Example(std::array<HostArray, 2> given = {{{kArrayBytes}, {kArrayBytes}}}) : arrays(given) {
        config.localSize = {256, 1, 1};
        config.threads = gridsOfItems(request.shape.globalSize);
        config.ndRange = ndRangeOf(request.shape.globalSize, config.localSize);
        config.footprint = evaluateFootprint(*kernel, request.shape, inputs);
        for (std::size_t i = 0; i < arrays.size(); ++i)
            config.buffers.push_back(useOf(kernel->buffers[i], config.footprint.buffers[i]));
    }

    std::shared_ptr<const KernelInterface> kernel = describeSample(false, [](KernelInterface& /*unchanged*/) {});
    std::array<std::int64_t, 2> inputs{0, -1};
    std::array<std::int64_t, 2> counts{1, 1};
    std::array<HostArray, 2> arrays;
    LaunchRequest request{.shape = {{kItems, 1, 1}}, .inputs = inputs, .arrayCounts = counts};
    HostMemory host{arrays};
    Operands operands{*kernel, request, host};
    Configuration config;
};

std::int64_t movedBySteps(const LaunchPlan& plan, std::size_t buffer, ByteRanges Traffic::*way) {
    std::int64_t bytes = 0;
    for (const Step& step : plan.steps) bytes += (step.buffers[buffer].*way).size();
    return bytes;
}

TEST_CASE("a plan of copies moves inputs up and results down, and leaves a resident's results") {
    const Example plain;
    const LaunchPlan plan = planCopies(plain.operands, plain.config);
    CHECK(plan.isPlain());
    CHECK(plan.placements[0].upload.size() == kArrayBytes);
    CHECK(plan.placements[0].download.empty());
    CHECK(plan.placements[1].upload.empty());
    CHECK(plan.placements[1].download.size() == kArrayBytes);

    const ResidentPtr resident = makeResident();
    const Example kept({{{kArrayBytes}, {kArrayBytes, nullptr, resident.get(), Sync::Explicit}}});
    const Placement result = planCopies(kept.operands, kept.config).placements[1];
    CHECK(result.place == Place::Resident);
    CHECK(result.download.empty());
}

TEST_CASE("a plan in place pins only when it may, and never uses a mapped file") {
    alignas(4) std::array<std::byte, 4> native{};
    const Example mixed({{{kArrayBytes, native.data()}, {kArrayBytes}}});
    CHECK(pinnableBytes(mixed.operands) == kArrayBytes);
    const LaunchPlan unpinned = planInPlace(mixed.operands, mixed.config, false);
    CHECK(!unpinned.pins);
    CHECK(unpinned.placements[0].place == Place::InPlace);
    CHECK(unpinned.placements[1].place == Place::Temporary);
    CHECK(planInPlace(mixed.operands, mixed.config, true).pins);

    const Example mapped({HostArray{.bytes = kArrayBytes, .address = native.data(), .isMapped = true}, {kArrayBytes}});
    CHECK(planInPlace(mapped.operands, mapped.config, true).placements[0].place == Place::Temporary);
}

TEST_CASE("an overlapping plan moves each byte once, in its steps") {
    const Example example;
    const SlicedParts sliced = slicedPartsOf(example.operands, planCopies(example.operands, example.config));
    CHECK(sliced.traffic == 2 * kArrayBytes);
    const LaunchPlan plan = planOverlap(example.operands, example.config, sliced, 8).value();
    CHECK(plan.steps.size() == 8);
    CHECK(plan.placements[0].upload.empty());
    CHECK(plan.placements[1].download.empty());
    CHECK(movedBySteps(plan, 0, &Traffic::up) == kArrayBytes);
    CHECK(movedBySteps(plan, 1, &Traffic::down) == kArrayBytes);
}

TEST_CASE("a plan with windows keeps within its budget, or there is none") {
    const Example example;
    const LaunchPlan plan =
        planWindows(example.operands, example.config, {kArrayBytes / 4, kArrayBytes, kArrayBytes}).value();
    CHECK(plan.placements[0].place == Place::Windows);
    CHECK((plan.placements[0].bytes + plan.placements[1].bytes) * (plan.overlaps ? 2 : 1) <= kArrayBytes / 4);
    CHECK(movedBySteps(plan, 1, &Traffic::down) == kArrayBytes);
    CHECK(!planWindows(example.operands, example.config, {100, kArrayBytes, kArrayBytes}));
}

TEST_CASE("cuts cover the range, and the first of them say what they have overwritten") {
    const Example example;
    LaunchPlan plan = planCopies(example.operands, example.config);
    cutSteps(plan, example.operands, example.config, 16);
    CHECK(joinRanges(plan.steps) == example.config.ndRange);
    const std::vector<ByteRanges> done =
        overwrittenBy(std::span(plan.steps).first(4), example.operands, example.config);
    CHECK(done[0].empty());
    CHECK(done[1].hull() == ByteRange{0, kArrayBytes / 4});

    cutSteps(plan, example.operands, example.config, 16, 4);
    CHECK(joinRanges(plan.steps).offset[0] == kItems / 4);
    distrustOverwrites(plan, example.config);
    CHECK(plan.placements[1].upload.size() == kArrayBytes);
}

TEST_CASE("cuts grow towards their time, within a bound") {
    const Pacing pacing{1, 8};
    CHECK(nextCut(pacing, 10, kCutTime / 1000) == 80);
    CHECK(nextCut(pacing, 10, kCutTime / 2) == 20);
    CHECK(nextCut(pacing, 10, kCutTime * 2) == 5);
    CHECK(nextCut(pacing, 1, kCutTime * 50) == 1);
}

}  // namespace
}  // namespace bytelift::testing
