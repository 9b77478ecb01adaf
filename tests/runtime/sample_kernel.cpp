#include "sample_kernel.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace bytelift::testing {
namespace {

constexpr std::string_view kSource = R"(
kernel void sample(global const int* in, global int* out, int add, int failAt, int count, int pass,
                   global int* failure) {
    size_t i = get_global_id(0) * LANES;
    if (i >= (size_t)count) return;
#if CHECKED
    if (failure[1] != 0 && failure[1] <= pass) return;
    if ((int)i == failAt) {
        if (atomic_cmpxchg(failure, 0, 1) == 0) {
            failure[1] = pass + 1;
            failure[2] = (int)i;
        }
        return;
    }
#endif
    for (size_t end = min(i + LANES, (size_t)count); i < end; ++i) out[i] = in[i] + add + (ACCUMULATES ? out[i] : 0);
})";

Rows joined(const Call& call) {
    Rows all = call.in;
    all.insert(all.end(), call.out.begin(), call.out.end());
    return all;
}

/// Owns what a request points to.
struct Request {
    explicit Request(const Call& call)
        : inputs{call.add, call.failAt},
          counts{std::ssize(call.in), std::ssize(call.out)},
          request{.device = call.device,
                  .shape = {{call.count, 1, 1}, {std::max(call.groupSize, 1), 1, 1}, call.passes},
                  .groupSize = call.groupSize == 0 ? GroupSize::Open : GroupSize::Given,
                  .tuning = TuningMode::Off,
                  .mayQueue = call.mayQueue,
                  .inputs = inputs,
                  .arrayCounts = counts} {}

    std::array<std::int64_t, 2> inputs;
    std::array<std::int64_t, 2> counts;
    LaunchRequest request;
};

}  // namespace

std::shared_ptr<const KernelInterface> describeSample(bool accumulates,
                                                      const std::function<void(KernelInterface&)>& adjust) {
    using Op = RangeStep::Op;
    using Kind = Argument::Kind;
    enum Step : std::uint8_t { kZero, kOne, kCount, kLast, kIds, kFailAt, kNotBelow, kFailing };
    KernelInterface kernel{
        .functionName = "sample",
        .arguments = {{Kind::Buffer, 0},
                      {Kind::Buffer, 1},
                      {Kind::Input, 0},
                      {Kind::Input, 1},
                      {Kind::GlobalSize, 0},
                      {Kind::Pass},
                      {Kind::Failure}},
        .inputs = {Input{}, Input{}},
        .buffers = {{.mayRead = true, .read = kIds},
                    {.mayRead = accumulates,
                     .mayWrite = true,
                     .read = accumulates ? kIds : -1,
                     .written = kIds,
                     .sureStores = {{kZero, {{kOne, kIds}}}}}},
        .ranges = {{.bounds = {0, 0}},
                   {.bounds = {1, 1}},
                   {Op::GlobalSize},
                   {Op::Subtract, kCount, kOne},
                   {Op::GlobalId},
                   {.op = Op::Input, .index = 1},
                   {Op::AtLeast, kFailAt, kZero},
                   {Op::AtMost, kNotBelow, kLast}},
        .proofs = {kFailing},
        .failures = {kFailing},
    };
    adjust(kernel);
    return std::make_shared<const KernelInterface>(std::move(kernel));
}

bool TestArray::isAll(int value) const {
    const int* const end = values.data() + values.size();
    const int* next = values.data();
    while (next != end && *next == value) ++next;
    return next == end;
}

TestHost::TestHost(Rows arrays, bool zeroCopy) : arrays_(std::move(arrays)) {
    for (const TestArray* array : arrays_)
        table_.push_back({array->bytes(), nullptr, array->resident.get(), array->sync});
    memory_ = {table_, this, zeroCopy};
}

void TestHost::pin(std::span<const int> arrays, std::span<std::byte*> addresses) {
    if (std::exchange(pinned_, true)) throw std::logic_error("two sets of arrays are pinned at once");
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        addresses[i] = std::as_writable_bytes(std::span(arrays_.at(arrays[i])->values)).data();
    }
}

void TestHost::pinRows(int array, int firstRow, std::span<std::byte*> addresses) {
    std::byte* first = nullptr;
    pin(std::array{array}, {&first, 1});
    for (std::size_t i = 0, row = firstRow; i < addresses.size(); ++i, ++row)
        addresses[i] = first + (row == 0 ? 0 : arrays_.at(array)->rowEnds.at(row - 1));
}

std::vector<ByteRange> TestHost::everything() const {
    std::vector<ByteRange> ranges;
    for (const TestArray* array : arrays_) ranges.push_back({0, array->bytes()});
    return ranges;
}

class SampleKernel::Source : public Compiler {
public:
    Source(SampleKernel& kernel, bool accumulates) : kernel_(&kernel), accumulates_(accumulates) {}

    /// One id, and so much arithmetic that vectors pay on a CPU, and nothing else does.
    [[nodiscard]] Nests nests(const std::vector<bool>& /*proved*/) const override {
        using Op = RangeStep::Op;
        return {{{.ranges = {{Op::GlobalSize}, {.bounds = {1, 1}}},
                  .axes = {{0, 0}, {1, 1}, {1, 2}},
                  .loops = {{.trips = 1, .work = {{.causes = axisBit(0), .narrow = 100}}}}}}};
    }

    [[nodiscard]] std::string openCl(const VariantSpec& variant, const Target& /*target*/,
                                     const StageObserver& /*onStage*/) const override {
        ++kernel_->builds_;
        return std::string(variant.proved.at(0) ? "#define CHECKED 0\n" : "#define CHECKED 1\n")
            .append(accumulates_ ? "#define ACCUMULATES 1" : "#define ACCUMULATES 0")
            .append(kernel_->rejectsTiles && !variant.schedule.isAsWritten ? "\n#error no tiles" : "")
            .append("\n#define LANES ")
            .append(std::to_string(variant.schedule.tileSize(0)))
            .append(kSource);
    }

    [[nodiscard]] std::string explain(const VariantSpec& /*variant*/) const override { return ""; }

private:
    SampleKernel* kernel_;
    bool accumulates_;
};

SampleKernel::SampleKernel(bool accumulates, const std::function<void(KernelInterface&)>& adjust)
    : kernel_({.name = "sample", .interface = describeSample(accumulates, [&](KernelInterface& interface) {
                                     interface.compiler = std::make_shared<Source>(*this, accumulates);
                                     if (adjust) adjust(interface);
                                 })}) {}

LaunchReport SampleKernel::run(const Call& call) {
    return launch(kernel_, Request(call).request, TestHost(joined(call), call.zeroCopy).memory(), call.observer);
}

SampleKernel::Captured SampleKernel::capture(const Call& call, bool isNext) {
    auto host = std::make_unique<TestHost>(joined(call), call.zeroCopy);
    auto queued = std::make_unique<CapturedLaunch>(kernel_, Request(call).request, host->memory(), isNext);
    return {std::move(host), std::move(queued)};
}

LaunchReport SampleKernel::Captured::run() {
    return std::exchange(launch, nullptr)->run(*host);
}

SampleKernel& SampleKernel::assigning() {
    static auto* const kernel = new SampleKernel(false);
    return *kernel;
}

SampleKernel& SampleKernel::accumulating() {
    static auto* const kernel = new SampleKernel(true);
    return *kernel;
}

TransferCounts put(const Rows& arrays, int device) {
    const TestHost host(arrays);
    return putArrays(device, host.memory(), host.everything());
}

TransferCounts get(const Rows& arrays) {
    const TestHost host(arrays);
    return getArrays(host.memory(), host.everything());
}

}  // namespace bytelift::testing
