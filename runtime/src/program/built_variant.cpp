#include "program/built_variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"
#include "device/driver_cache.hpp"
#include "device/signal_guard.hpp"
#include "program/background.hpp"
#include "program/program_cache.hpp"

namespace bytelift {
namespace {

/// Never -cl-fast-relaxed-math: checks and conversions rely on NaN and infinity.
std::string buildOptions(const DeviceInfo& device, const KernelInterface& kernel) {
    std::string options = "-cl-std=CL1.2 -w";
    if (kernel.fastMath) return options + " -cl-mad-enable -cl-no-signed-zeros";
    // Without doubles, some of their divisions are done on floats.
    const bool dividesFloats = kernel.needs.floatDivide || (kernel.needs.doubles && !device.doubles);
    return dividesFloats && device.exactFloatDivide ? options + " -cl-fp32-correctly-rounded-divide-sqrt" : options;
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

std::string sourceOf(const KernelCode& code, const VariantSpec& variant, const Device& device) {
    Target target = device.target();
    target.lacksDenormals = target.lacksDenormals && !code.mayFlushDenormals;
    return code.interface->compiler->openCl(variant, target);
}

std::string cacheKey(const DeviceInfo& device, const KernelInterface& kernel, const std::string& source) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", device.platformName, device.platformVersion, device.name,
                       device.driverVersion, device.maxGroupSize, buildOptions(device, kernel), source);
}

void BuiltVariant::build(Device& device, const KernelCode& code) {
    const std::string source = sourceOf(code, variant_, device);
    const std::string options = buildOptions(device.info(), *code.interface);
    const std::string key = cacheKey(device.info(), *code.interface, source);
    requireRoomToBuild(device.info().platformName);
    const BuildPermit permit;
    const SavedSignalHandlers handlers;
    if (auto binary = code.cacheFolder.empty() ? std::nullopt : ProgramCache(code.cacheFolder).load(key)) {
        if (auto kernel = fromBinary(device, code, options, std::move(*binary))) {
            logDebug(fmt::format("loaded {} for {} from the cache", code.name, device.info().name));
            kernel_ = std::move(*kernel);
            return;
        }
    }
    logDebug(fmt::format("compiling {} for {}", code.name, device.info().name));
    cl::Program program = fromSource(device, options, source);
    kernel_ = cl::Kernel(program, code.interface->functionName.c_str());
    if (!code.cacheFolder.empty())
        unsaved_ = Unsaved{std::move(program), code.cacheFolder, key, device.info().platformName};
}

bool BuiltVariant::isUnsaved() {
    const std::lock_guard lock(mutex_);
    return unsaved_.has_value();
}

void BuiltVariant::save() {
    std::unique_lock lock(mutex_);
    const std::optional<Unsaved> unsaved = std::exchange(unsaved_, std::nullopt);
    lock.unlock();
    if (!unsaved) return;
    const ProgramCache cache(unsaved->folder);
    if (!cache.isWritable()) return;
    try {
        requireRoomToBuild(unsaved->platformName);
        const SavedSignalHandlers handlers;
        const auto binaries = unsaved->program.getInfo<CL_PROGRAM_BINARIES>();
        if (!binaries.empty() && !binaries.front().empty()) cache.store(unsaved->key, binaries.front());
    } catch (const cl::Error& error) {
        logInfo("the driver gave no binary to cache: " + describe(error));
    } catch (const Refusal& refusal) {
        logInfo(refusal.what());
    }
}

BuiltVariant::BuiltVariant(Device& device, const KernelCode& code, VariantSpec variant) : variant_(std::move(variant)) {
    build(device, code);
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

cl_int BuiltVariant::enqueue(const cl::CommandQueue& queue, std::span<const ArgumentValue> arguments,
                             const NdRange& ndRange, cl::Event* done, const cl::Event* after) {
    const std::lock_guard lock(mutex_);
    current_.resize(arguments.size());
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const ArgumentValue& value = arguments[index];
        const bool anonymous = value.buffer != nullptr && value.bits == 0;
        if (value == current_[index] && !anonymous) continue;
        current_[index] = {};
        if (const cl_int status = setArgument(kernel_(), index, value); status != CL_SUCCESS) return status;
        current_[index] = value;
    }
    cl_event event = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(
        queue(), kernel_(), ndRange.dimensions, ndRange.offset.data(), ndRange.global.data(), ndRange.local.data(),
        after == nullptr ? 0 : 1, after == nullptr ? nullptr : &(*after)(), done == nullptr ? nullptr : &event);
    if (done != nullptr && status == CL_SUCCESS) *done = event;
    return status;
}

void checkNeeds(const KernelInterface& kernel, const DeviceInfo& device) {
    if (device.longAtomics || !kernel.compiler->needsLongAtomics()) return;
    throw Refusal(device.name +
                  " has no 64-bit atomics; use int or float elements, or only add to longs and ignore the result");
}

}  // namespace bytelift
