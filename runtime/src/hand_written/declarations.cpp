#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/hand_written.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/log.hpp"
#include "device/device.hpp"
#include "device/driver_cache.hpp"
#include "device/signal_guard.hpp"

namespace bytelift {
namespace {

std::vector<std::string> builtInTypes(bool withDoubles, bool withHalfVectors) {
    std::vector<std::string> types;
    for (const std::string_view scalar :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
        if (scalar == "double" && !withDoubles) continue;
        types.emplace_back(scalar);
        if (scalar == "half" && !withHalfVectors) continue;
        for (const int width : {2, 3, 4, 8, 16}) types.push_back(fmt::format("{}{}", scalar, width));
    }
    return types;
}

cl::Program build(Device& device, const std::string& source) {
    cl::Program program(device.context(), source);
    try {
        requireRoomToBuild(device.info().platformName);
        program.build("-cl-std=CL1.2 -cl-kernel-arg-info");
    } catch (const Refusal& refusal) {
        throw DeviceError(refusal.what());
    } catch (const cl::BuildError& error) {
        if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
        throw DeviceError(fmt::format("the driver of {} rejected the OpenCL C:\n{}", device.info().name,
                                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle())));
    }
    return program;
}

/// Some drivers count more than one terminator into a text.
std::string trimmed(std::string text, std::string_view ending = {"\0", 1}) {
    text.erase(text.find_last_not_of(ending) + 1);
    return text;
}

AddressSpace spaceOf(cl_kernel_arg_address_qualifier qualifier) {
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return AddressSpace::Global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return AddressSpace::Constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return AddressSpace::Local;
    default: return AddressSpace::Private;
    }
}

std::array<int, 3> requiredGroupOf(const cl::Kernel& kernel, const Device& device) {
    const auto sizes = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle());
    return {static_cast<int>(sizes[0]), static_cast<int>(sizes[1]), static_cast<int>(sizes[2])};
}

DeclaredKernel declarationOf(const cl::Kernel& kernel, const Device& device) {
    DeclaredKernel declared{trimmed(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()), requiredGroupOf(kernel, device), {}};
    for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
        declared.parameters.push_back(
            {.name = trimmed(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
             .space = spaceOf(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)),
             .isConst = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0,
             .type = trimmed(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index), {"\0 *", 3}),
             .builtIn = {}});
    }
    return declared;
}

/// Drivers report a typedef by its name. So the compiler is asked what each name is, and answers through the one
/// constant of a kernel that the host can read without running it: the required group size.
void resolveTypedefs(Device& device, std::string source, std::map<std::string, std::string>& meanings) {
    const std::vector<std::string> candidates = builtInTypes(device.info().doubles, false);
    int probe = 0;
    for (const auto& [name, meaning] : meanings) {
        std::string answer = "1";
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            answer += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", index + 1, name, candidates[index]);
        }
        source += fmt::format(
            "\n\nkernel __attribute__((reqd_work_group_size({}, 1, 1))) void bytelift_probe{}(global int* p) {{}}",
            answer, probe++);
    }
    try {
        const cl::Program program = build(device, source);
        probe = 0;
        for (auto& [name, meaning] : meanings) {
            const cl::Kernel kernel(program, fmt::format("bytelift_probe{}", probe++).c_str());
            const int index = requiredGroupOf(kernel, device)[0] - 2;
            if (index >= 0 && index < std::ssize(candidates)) meaning = candidates[index];
        }
    } catch (const DeviceError& error) {
        logInfo(std::string("typedefs cannot be resolved: ") + error.what());
    }
}

bool mayBeTypedef(const std::string& type) {
    return type != "void" && type != "sampler_t" && !type.starts_with("struct ") && !type.starts_with("union ") &&
           !type.starts_with("image1d") && !type.starts_with("image2d") && !type.starts_with("image3d");
}

std::vector<DeclaredKernel> inspect(Device& device, const std::string& source) {
    const SavedSignalHandlers handlers;
    cl::Program program = build(device, source);
    std::vector<cl::Kernel> kernels;
    if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0) program.createKernels(&kernels);

    const std::vector<std::string> builtIn = builtInTypes(true, true);
    std::vector<DeclaredKernel> declared;
    std::map<std::string, std::string> typedefs;
    for (const cl::Kernel& kernel : kernels) {
        for (DeclaredParameter& parameter : declared.emplace_back(declarationOf(kernel, device)).parameters) {
            if (std::ranges::count(builtIn, parameter.type) != 0) {
                parameter.builtIn = parameter.type;
            } else if (mayBeTypedef(parameter.type)) {
                typedefs.emplace(parameter.type, "");
            }
        }
    }
    if (!typedefs.empty()) resolveTypedefs(device, source, typedefs);
    for (DeclaredKernel& kernel : declared) {
        for (DeclaredParameter& parameter : kernel.parameters) {
            if (typedefs.contains(parameter.type)) parameter.builtIn = typedefs[parameter.type];
        }
    }
    return declared;
}

}  // namespace

std::vector<DeclaredKernel> declaredKernels(int device, const std::string& source) {
    std::vector<DeclaredKernel> declared;
    try {
        runOnLargeStack([&] { declared = inspect(deviceAt(device), source); });
    } catch (const cl::Error& error) {
        throw DeviceError(deviceInfo(device).name + ": " + describe(error));
    }
    return declared;
}

}  // namespace bytelift
