#include "program/built_variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/log.hpp"
#include "device/signal_guard.hpp"
#include "program/program_cache.hpp"

namespace bytelift {
namespace {

/// Never -cl-fast-relaxed-math: checks and conversions rely on NaN and infinity.
std::string buildOptions(const KernelInterface& kernel) {
    std::string options = "-cl-std=CL1.2 -w";
    if (kernel.fastMath) return options + " -cl-mad-enable";
    return kernel.needs.floatDivide ? options + " -cl-fp32-correctly-rounded-divide-sqrt" : options;
}

std::string cacheKey(const DeviceInfo& device, const std::string& options, const std::string& source) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", device.platformName, device.platformVersion, device.name,
                       device.driverVersion, device.maxGroupSize, options, source);
}

std::optional<cl::Kernel> fromBinary(Device& device, const KernelCode& code, const std::string& options,
                                     std::vector<unsigned char> binary) {
    try {
        const cl::Program program(device.context(), {device.handle()}, {std::move(binary)});
        program.build(options.c_str());
        return cl::Kernel(program, code.interface->functionName.c_str());
    } catch (const cl::Error& error) {
        logInfo("the driver refused a cached program: " + describe(error));
        return std::nullopt;
    }
}

cl::Program fromSource(Device& device, const std::string& options, const std::string& source) {
    cl::Program program(device.context(), source);
    try {
        program.build(options.c_str());
    } catch (const cl::BuildError& error) {
        if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
        throw Refusal(fmt::format("the driver of {} rejected the generated OpenCL C:\n{}", device.info().name,
                                  program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle())));
    }
    return program;
}

void save(const cl::Program& program, const ProgramCache& cache, const std::string& key) {
    try {
        if (!cache.isWritable()) return;
        const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        if (!binaries.empty() && !binaries.front().empty()) cache.store(key, binaries.front());
    } catch (const cl::Error& error) {
        logInfo("the driver gave no binary to cache: " + describe(error));
    }
}

cl::Kernel build(Device& device, const KernelCode& code, const Variant& variant) {
    const std::string source = code.source(variant);
    const std::string options = buildOptions(*code.interface);
    const std::string key = cacheKey(device.info(), options, source);
    const ProgramCache cache(code.cacheFolder);
    const SavedSignalHandlers handlers;
    if (auto binary = code.cacheFolder.empty() ? std::nullopt : cache.load(key)) {
        if (auto kernel = fromBinary(device, code, options, std::move(*binary))) {
            logDebug(fmt::format("loaded {} for {} from the cache", code.name, device.info().name));
            return *kernel;
        }
    }
    logDebug(fmt::format("compiling {} for {}", code.name, device.info().name));
    const cl::Program program = fromSource(device, options, source);
    if (!code.cacheFolder.empty()) save(program, cache, key);
    return {program, code.interface->functionName.c_str()};
}

cl_int setArgument(cl_kernel kernel, cl_uint index, const ArgumentValue& value) {
    static_assert(std::endian::native == std::endian::little, "a narrow scalar is the first bytes of its bits");
    switch (value.kind) {
    case ArgumentValue::Kind::Scalar: return clSetKernelArg(kernel, index, value.scalarBytes, &value.bits);
    case ArgumentValue::Kind::Local:
        return clSetKernelArg(kernel, index, static_cast<std::size_t>(value.bits), nullptr);
    default: return clSetKernelArg(kernel, index, sizeof(cl_mem), &value.buffer);
    }
}

}  // namespace

BuiltVariant::BuiltVariant(Device& device, const KernelCode& code, Variant variant)
    : variant_(std::move(variant)), current_(code.interface->arguments.size()) {
    runOnLargeStack([&] { kernel_ = build(device, code, variant_); });
    const auto toInt = [](std::size_t size) {
        return static_cast<int>(std::clamp<std::size_t>(size, 1, std::numeric_limits<int>::max()));
    };
    const cl::Device& handle = device.handle();
    limits_ = {
        .maxGroupSize = toInt(kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handle)),
        .preferredGroupMultiple = toInt(kernel_.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(handle)),
        .localBytes = static_cast<std::int64_t>(kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(handle)),
        .privateBytes = static_cast<std::int64_t>(kernel_.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(handle)),
    };
}

cl_int BuiltVariant::enqueue(const cl::CommandQueue& queue, std::span<const ArgumentValue> arguments, const Grid& grid,
                             cl::Event* done) {
    const std::lock_guard lock(mutex_);
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const ArgumentValue& value = arguments[index];
        const bool anonymous = value.buffer != nullptr && value.bits == 0;
        if (value == current_[index] && !anonymous) continue;
        current_[index] = {};
        if (const cl_int status = setArgument(kernel_(), index, value); status != CL_SUCCESS) return status;
        current_[index] = value;
    }
    cl_event event = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(queue(), kernel_(), 3, nullptr, grid.global.data(), grid.local.data(),
                                                 0, nullptr, done == nullptr ? nullptr : &event);
    if (done != nullptr && status == CL_SUCCESS) *done = event;
    return status;
}

void checkNeeds(const KernelInterface& kernel, const DeviceInfo& device) {
    const auto require = [&](bool met, std::string_view lack) {
        if (!met) throw Refusal(fmt::format("{} {}", device.name, lack));
    };
    const DeviceNeeds& needs = kernel.needs;
    require(!needs.doubles || device.doubles, "has no double arithmetic; use float, and write literals as 1.0f");
    require(!needs.longAtomics || device.longAtomics, "has no 64-bit atomics; use int or float elements");
    require(!needs.floats || kernel.fastMath || device.floatDenormals,
            "flushes tiny floats to zero, so its results could differ from the JVM's; @FastMath accepts that");
    require(!needs.floatDivide || kernel.fastMath || device.exactFloatDivide,
            "does not round float division and square roots as the JVM does; @FastMath accepts that");
}

}  // namespace bytelift
