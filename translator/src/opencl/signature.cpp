#include "opencl/signature.hpp"

#include <fmt/core.h>

#include <set>

#include "opencl/names.hpp"
#include "support/errors.hpp"

namespace bytelift::opencl {

void chooseSignature(ir::Module& module) {
    constexpr std::size_t kMostArguments = KernelInterface::kMostArguments;
    constexpr std::size_t kLaunchArguments = 6;
    KernelInterface& kernel = module.interface;
    kernel.functionName = identifierFrom(module.kernel.name) + "_kernel";
    if (kernel.buffers.size() + kLaunchArguments > kMostArguments) {
        overLimit(fmt::format("the kernel uses {} arrays, and the limit is {}", kernel.buffers.size(),
                              kMostArguments - kLaunchArguments),
                  "Hold some of them as rows of a two-dimensional array.");
    }

    std::set<int> inputs;
    ir::forEachNode(module.kernel, module.kernel.body, [&](ir::Value value) {
        for (const ir::Value arg : module.kernel[value].args) {
            if (module.kernel[arg].op == ir::Op::Input) inputs.insert(static_cast<int>(module.kernel[arg].immediate));
        }
    });
    for (const ir::Memory& memory : module.memories)
        inputs.insert(memory.lengthInputs.begin(), memory.lengthInputs.end());
    for (int index = 0; index < std::ssize(kernel.buffers); ++index)
        kernel.arguments.push_back({Argument::Kind::Buffer, index});
    if (kernel.buffers.size() + inputs.size() + kLaunchArguments > kMostArguments) {
        kernel.arguments.push_back({Argument::Kind::PackedInputs});
    } else {
        for (const int index : inputs) kernel.arguments.push_back({Argument::Kind::Input, index});
    }
    for (const int dimension : {0, 1, 2}) kernel.arguments.push_back({Argument::Kind::GlobalSize, dimension});
    kernel.arguments.push_back({Argument::Kind::Pass});
    if (!kernel.failureSites.empty()) kernel.arguments.push_back({Argument::Kind::Failure});
}

}  // namespace bytelift::opencl
