#include <limits>

#include "bytelift/runtime/hand_written.hpp"

namespace bytelift {
namespace {

constexpr RangeId kEveryIndex = 0;

class GivenSource : public Compiler {
public:
    explicit GivenSource(std::string source) : source_(std::move(source)) {}

    [[nodiscard]] Nests nests(const std::vector<bool>& /*proved*/) const override { return {}; }
    [[nodiscard]] std::string openCl(const VariantSpec& /*variant*/, const Target& /*target*/,
                                     const StageObserver& /*onStage*/) const override {
        return source_;
    }
    [[nodiscard]] std::string explain(const VariantSpec& /*variant*/) const override { return ""; }

private:
    std::string source_;
};

void addInput(KernelInterface& kernel, int index, Primitive type) {
    if (std::ssize(kernel.inputs) <= index) kernel.inputs.resize(static_cast<std::size_t>(index) + 1);
    kernel.inputs[index].type = type;
}

void addPointer(KernelInterface& kernel, const ParameterUse& use) {
    if (std::ssize(kernel.buffers) <= use.buffer) kernel.buffers.resize(static_cast<std::size_t>(use.buffer) + 1);
    Buffer& buffer = kernel.buffers[use.buffer];
    buffer.element = use.type;
    if (use.space == AddressSpace::Local) {
        addInput(kernel, use.input, Primitive::Int);
        buffer.space = Buffer::Space::Local;
        buffer.localLength = static_cast<RangeId>(kernel.ranges.size());
        kernel.ranges.push_back({.op = RangeStep::Op::Input, .index = use.input, .bounds = {}});
        return;
    }
    buffer.mayRead = true;
    buffer.read = kEveryIndex;
    buffer.mayWrite = buffer.mayWrite || use.mayWrite;
    if (buffer.mayWrite) buffer.written = kEveryIndex;
}

}  // namespace

KernelCode handWrittenCode(const std::string& name, const std::string& source, std::span<const ParameterUse> uses,
                           const std::filesystem::path& cacheFolder) {
    const auto kernel = std::make_shared<KernelInterface>();
    kernel->functionName = name;
    kernel->compiler = std::make_shared<GivenSource>(source);
    kernel->tiling.obstacle = "it is written in OpenCL C";
    kernel->usesGroup = true;  // It has no guard against a padded NDRange.
    kernel->ranges.push_back({.bounds = {0, std::numeric_limits<int>::max()}});
    for (const ParameterUse& use : uses) {
        if (use.space == AddressSpace::Private) {
            addInput(*kernel, use.input, use.type);
            kernel->arguments.push_back({Argument::Kind::Input, use.input});
        } else {
            addPointer(*kernel, use);
            kernel->arguments.push_back({Argument::Kind::Buffer, use.buffer});
        }
    }
    return {.name = name, .interface = kernel, .cacheFolder = cacheFolder, .narrowScalars = true};
}

}  // namespace bytelift
