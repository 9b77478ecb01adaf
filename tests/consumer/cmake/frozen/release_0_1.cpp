// Uses every declaration that the headers of release 0.1.0 have. It stands for programs that are already written, so
// when it fails, mend the library and leave this file as it is. Takes the folders of consumer.Product and the API.
#include <algorithm>
#include <bytelift/interface/footprint.hpp>
#include <bytelift/interface/host.hpp>
#include <bytelift/interface/kernel_interface.hpp>
#include <bytelift/interface/ranges.hpp>
#include <bytelift/interface/tiling.hpp>
#include <bytelift/translator/diagnostic.hpp>
#include <bytelift/translator/host_facts.hpp>
#include <bytelift/translator/translator.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <type_traits>

using namespace bytelift;

namespace {

using Size = std::array<int, 3>;
constexpr int kSide = 1024;
constexpr std::int64_t kCells = std::int64_t{kSide} * kSide;

int failures = 0;

void expect(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "changed since 0.1.0: " << what << "\n";
    ++failures;
}

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

template <typename Enum>
void expectDistinct(std::initializer_list<Enum> values) {
    expect(std::set<Enum>(values).size() == values.size(), "enumerators");
}

class Folders : public ClassSource {
public:
    explicit Folders(std::vector<std::string> paths) : paths_(std::move(paths)) {}

    std::optional<std::vector<std::uint8_t>> find(const std::string& name) override {
        for (const std::string& path : paths_) {
            std::ifstream file(path + "/" + name + ".class", std::ios::binary);
            if (file) return std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {});
        }
        return std::nullopt;
    }

private:
    std::vector<std::string> paths_;
};

std::int64_t valueOf(const Input& input) {
    return input.kind == Input::Kind::Length ? kCells : input.kind == Input::Kind::Value ? kSide : 0;
}

/// Three separate square matrices.
class Matrices : public HostFacts {
public:
    void declare(const HostPath& path) override { paths_.push_back(path); }
    ObjectFacts objects(PathId path) override {
        const bool isReceiver = paths_.at(path).kind == HostPath::Kind::Receiver;
        return {.classes = {isReceiver ? "consumer/Product" : "[F"}, .mayBeNull = false, .isReceiver = isReceiver};
    }
    std::int64_t value(const Input& input) override { return valueOf(input); }
    bool isStable(const Input& /*input*/) override { return false; }
    bool isGrid(PathId /*path*/) override { return false; }
    std::vector<int> storageGroups(const std::vector<PathId>& paths) override { return paths; }

private:
    std::vector<HostPath> paths_;
};

void useEnumerators() {
    using P = Primitive;
    expectDistinct({P::Boolean, P::Byte, P::Char, P::Short, P::Int, P::Long, P::Float, P::Double});
    using H = HostPath::Kind;
    expectDistinct({H::Receiver, H::Argument, H::Static, H::Field, H::Pooled, H::Element, H::AnyField});
    using I = Input::Kind;
    expectDistinct({I::Value, I::Length, I::Capacity, I::IsNull, I::Handle, I::FirstElement});
    using A = Assumption::Kind;
    expectDistinct(
        {A::Null, A::NonNull, A::IsReceiver, A::NotReceiver, A::Classes, A::NoNulls, A::Grid, A::Equals, A::AtMost});
    using R = Recipe::Kind;
    expectDistinct(
        {R::Null, R::Text, R::Operand, R::Host, R::HeapObject, R::Concat, R::Array, R::Call, R::Choice, R::BadCast});
    using B = Buffer::Kind;
    expectDistinct({B::Array, B::Grid, B::Rows, B::Direct, B::StaticField, B::Column, B::ClassIds, B::Starts,
                    B::Lengths, B::Elements, B::PrintLog, B::Result});
    expectDistinct({Buffer::Space::Global, Buffer::Space::Constant, Buffer::Space::Local});
    using G = Argument::Kind;
    expectDistinct({G::Input, G::PackedInputs, G::Buffer, G::GlobalSize, G::Pass, G::Failure});
    using O = RangeStep::Op;
    expectDistinct({O::Constant, O::Input,      O::GlobalSize, O::LocalSize, O::Passes,    O::GlobalId,
                    O::Add,      O::Subtract,   O::Multiply,   O::Divide,    O::Remainder, O::And,
                    O::Or,       O::ShiftRight, O::Min,        O::Max,       O::Wrap,      O::Hull,
                    O::AtMost,   O::AtLeast,    O::Except,     O::Outside,   O::Single,    O::When});
    using D = Diagnostic::Kind;
    expectDistinct({D::Unsupported, D::Limit, D::BadInput, D::Internal});
}

static_assert(std::is_same_v<PathId, int> && kNoPath == -1);
static_assert(std::is_same_v<RangeId, int>);
static_assert(byteSize(Primitive::Boolean) == 1 && byteSize(Primitive::Char) == 2 && byteSize(Primitive::Long) == 8);
static_assert(FailureRecord::kMaxOperands == 29 && sizeof(FailureRecord) == 256 && PrintLog::kLength == 1 << 18);
static_assert(Tiling::kInterleavedThreads == 32 && Tiling::kStagingSide == 16 && Tiling::kStagingLine == 128);
static_assert(kTranslatorStackBytes >= std::size_t{1} << 20);
static_assert(std::totally_ordered<HostPath> && std::totally_ordered<Input> && std::totally_ordered<Assumption>);
static_assert(std::totally_ordered<Interval> && std::totally_ordered<RangeStep> && std::totally_ordered<Slice>);
static_assert(std::totally_ordered<LaunchShape> && std::regular<Tiling> && std::regular<Variant>);
static_assert(std::has_virtual_destructor_v<ClassSource> && std::has_virtual_destructor_v<HostFacts>);
static_assert(std::is_base_of_v<std::runtime_error, TranslationError>);
static_assert(std::is_constructible_v<Translation, std::shared_ptr<const Translation::Contents>>);

/// out[id] = ..., for a launch of one dimension, with every field named in its order.
KernelInterface madeByHand() {
    const HostPath path{.kind = HostPath::Kind::Field, .parent = 0, .owner = "A", .name = "out", .descriptor = "[I"};
    const Input length{.kind = Input::Kind::Length, .path = 1, .dimension = 0, .type = Primitive::Int};
    const Recipe recipe{.kind = Recipe::Kind::Text,
                        .type = Primitive::Int,
                        .index = 0,
                        .owner = "",
                        .text = "late",
                        .descriptor = "",
                        .parts = {}};
    const JavaFrame frame{.className = "A", .method = "run", .file = "A.java", .line = 3};
    const Site site{.recipe = recipe, .operandCount = 0, .stack = {frame}};
    const SureStore store{.base = 1, .axes = {SureStore::Axis{.stride = 2, .steps = 0}}};
    const Buffer buffer{.kind = Buffer::Kind::Array,
                        .space = Buffer::Space::Global,
                        .element = Primitive::Int,
                        .name = "out",
                        .paths = {1},
                        .owner = "",
                        .field = "",
                        .mayRead = false,
                        .mayWrite = true,
                        .read = -1,
                        .written = 0,
                        .localLength = -1,
                        .sureStores = {store}};
    const TilingTraits traits{.sharesLoadsAlongX = false,
                              .sharesLoadsAlongY = false,
                              .readsNeighbours = false,
                              .stagedBytes = {0, 0},
                              .stagedBytesForAll = 0,
                              .work = 4,
                              .scatteredAccesses = 0};
    const TilingHints hints{.mostCopies = 0,
                            .obstacle = "it was made by hand",
                            .isInStep = true,
                            .hasLoops = false,
                            .guardProofs = {},
                            .idLimits = {-1, -1, -1},
                            .rowLength = -1,
                            .traits = {{{traits, traits}, {traits, traits}}}};
    return {.functionName = "a",
            .arguments = {Argument{.kind = Argument::Kind::Buffer, .index = 0}},
            .inputs = {length},
            .buffers = {buffer},
            .paths = {HostPath{}, path},
            .assumptions = {{.kind = Assumption::Kind::NonNull, .path = 1, .input = length, .value = 0, .classes = {}}},
            .heapClasses = {},
            .initializedClasses = {},
            .failureSites = {site},
            .printSites = {},
            .ranges = {{.op = RangeStep::Op::GlobalId, .left = -1, .right = -1, .index = 0, .bounds = {}},
                       {.bounds = {.low = 0, .high = 0}},
                       {.bounds = {1, 1}}},
            .proofs = {},
            .failures = {},
            .tiling = hints,
            .needs = {.floats = false, .floatDivide = false, .doubles = false, .longAtomics = false},
            .fastMath = false,
            .usesGroup = false,
            .hasBarriers = false,
            .hasOpenLoops = false,
            .privateBytes = 0};
}

void usePlainData() {
    const KernelInterface kernel = madeByHand();
    expect(pathText(kernel.paths, 1) == "this.out" && !kernel.paths[1].inHeap(), "pathText");
    expect(HostPath{.kind = HostPath::Kind::Element}.inHeap(), "HostPath::inHeap");
    expect(Interval{}.empty() && !Interval{2, 2}.empty(), "Interval::empty");
    const FailureRecord record{.sitePlusOne = 1, .passPlusOne = 1, .globalId = {}, .padding = 0, .operands = {}};
    expect(record.operands.size() == FailureRecord::kMaxOperands, "FailureRecord");

    const std::vector<std::int64_t> inputs{100};
    LaunchShape shape{.globalSize = {100, 1, 1}, .localSize = {1, 1, 1}, .passes = 1, .slice = {}};
    const Footprint footprint = evaluateFootprint(kernel, shape, inputs);
    const BufferFootprint& out = footprint.buffers.at(0);
    expect(out.read.empty() && out.written == Interval{0, 99} && out.overwritten == out.written, "evaluateFootprint");
    expect(tilingCandidates(kernel, footprint, {}) == std::vector{Tiling{}}, "the candidates of an untiled kernel");
    expect(whyUntiled(kernel, footprint, {}) == "it was made by hand", "whyUntiled");
    shape.slice = {.dimension = 0, .ids = {10, 19}};
    expect(evaluateRanges(kernel.ranges, shape, inputs).at(0) == Interval{10, 19}, "evaluateRanges");
    expect(evaluateRangesForAnyLaunch(kernel.ranges).at(0).high > 1 << 30, "evaluateRangesForAnyLaunch");
}

void useTilings() {
    const Tiling staged{.lanes = 1, .columns = 4, .rows = 4, .depth = 16, .splitsIds = false, .swapsAxes = false};
    expect(staged.threadsPerTile() == std::array{16, 16} && staged.itemsPerTile() == std::array{64, 64}, "a tile");
    expect(requiredGroup(staged) == Size{16, 16, 1} && !requiredGroup({.lanes = 8}), "requiredGroup");
    expect(has(describe(staged), "4 x 4") && has(describe({.lanes = 8}), "8"), "describe");

    const BufferFootprint buffer{.read = {}, .written = {}, .overwritten = {}, .localLength = 0};
    const Footprint footprint{
        .proved = {}, .mayFail = false, .buffers = {buffer}, .activeSize = {128, 256, 1}, .rowLength = 0};
    const LaunchShape shape{.globalSize = footprint.activeSize};
    expect(threadCounts({}, footprint, shape) == shape.globalSize, "threadCounts without tiles");
    expect(threadCounts(staged, footprint, shape) == Size{32, 64, 1}, "threadCounts");
    expect(threadCounts({.lanes = 8, .swapsAxes = true}, footprint, shape) == Size{32, 128, 1}, "swapped axes");

    const std::vector<ThreadSlice> slices = cutIntoSlices(staged, footprint, shape, {16, 16, 1}, 2);
    const ThreadSlice second{.items = {1, {128, 255}}, .offset = {0, 32, 0}, .count = {32, 32, 1}};
    expect(slices.size() == 2 && slices[1].items == second.items && slices[1].offset == second.offset &&
               slices[1].count == second.count,
           "cutIntoSlices");
}

void useVariants(const Translation& translation) {
    const KernelInterface& kernel = translation.interface();
    std::vector<std::int64_t> inputs;
    std::ranges::transform(kernel.inputs, std::back_inserter(inputs), valueOf);
    const Footprint footprint = evaluateFootprint(kernel, {.globalSize = {kSide, kSide, 1}}, inputs);
    expect(!footprint.mayFail && footprint.proved.size() == kernel.proofs.size(), "the proofs of a launch that fits");
    expect(evaluateFootprint(kernel, {.globalSize = {kSide, kSide + 1, 1}}, inputs).mayFail, "a launch too large");

    const Variant plain{.proved = footprint.proved,
                        .constantMemory = true,
                        .tiling = {},
                        .windowed = false,
                        .groupSize = {},
                        .poclVersion = 0,
                        .isForIntelCpu = false,
                        .dividesInDouble = false};
    const auto sourceWith = [&](const Tiling& tiling) {
        return translation.openCl({.proved = footprint.proved, .tiling = tiling});
    };
    expect(translation.openCl(plain) != translation.openCl({}), "Variant::proved");
    expect(translation.openCl(plain) != translation.openCl({.proved = footprint.proved, .windowed = true}), "windows");
    expect(has(sourceWith({.lanes = 8}), "float8"), "Tiling::lanes");
    expect(has(sourceWith({.columns = 4, .rows = 4, .depth = 16}), "barrier("), "Tiling::depth");

    for (const DeviceTraits& device : {DeviceTraits{.isCpu = true, .floatVectorWidth = 8, .computeUnits = 4},
                                       DeviceTraits{.isCpu = false, .floatVectorWidth = 1, .computeUnits = 16}}) {
        const std::vector<Tiling> candidates = tilingCandidates(kernel, footprint, device);
        expect(std::ranges::count(candidates, Tiling{}) == 1 && candidates.front() != Tiling{}, "tilingCandidates");
        expect(whyUntiled(kernel, footprint, device).empty(), "whyUntiled for a tiled kernel");
        std::set<std::string> sources;
        for (const Tiling& tiling : candidates) {
            sources.insert(sourceWith(tiling));
            expect(has(translation.explain({.proved = footprint.proved, .tiling = tiling}), describe(tiling)),
                   "Translation::explain");
        }
        expect(sources.size() == candidates.size(), "a source for each tiling");
    }
}

void useTranslator(Folders& classes) {
    int stages = 0;
    const TranslationRequest request{.className = "consumer/Product",
                                     .entry = "run",
                                     .fastMath = false,
                                     .unchecked = false,
                                     .onStage = [&](std::string_view, const std::string&) { ++stages; }};
    const Translation declared = translate(request, classes);
    expect(stages > 1 && !declared.ir().empty(), "the IR");
    expect(has(declared.openCl({}), "kernel void " + declared.interface().functionName), "Translation::openCl");
    expect(translate({.className = "consumer/Product", .fastMath = true}, classes).interface().fastMath, "fastMath");
    Matrices facts;
    useVariants(translate(request, classes, &facts));

    const ClassSummary wanted{.name = "consumer/Product", .superName = "dev/bytelift/Kernel", .isAbstract = false};
    const ClassSummary summary = summarizeClass(classes.find(wanted.name).value());
    expect(summary.name == wanted.name && summary.superName == wanted.superName && !summary.isAbstract, "a summary");
}

void useDiagnostics(Folders& classes) {
    try {
        translate({.className = "consumer/Product", .entry = "refused"}, classes);
        expect(false, "a refusal");
    } catch (const TranslationError& error) {
        expect(error.diagnostic().kind == Diagnostic::Kind::Unsupported, "the kind of a refusal");
    }
    const TranslationError made(Diagnostic{
        .kind = Diagnostic::Kind::Limit, .reason = "big", .advice = "shrink", .stack = {{"A", "run", "A.java", 3}}});
    expect(has(render(made.diagnostic()), "A.java:3: error: big"), "render");
    expect(printable("a\xC0\x80").find('\xC0') == std::string::npos && printable("ab") == "ab", "printable");
}

}  // namespace

int main(int argc, char** argv) {
    Folders classes({argv + 1, argv + argc});
    useEnumerators();
    usePlainData();
    useTilings();
    useTranslator(classes);
    useDiagnostics(classes);
    if (failures == 0) std::cout << "as in 0.1.0\n";
    return failures == 0 ? 0 : 1;
}
