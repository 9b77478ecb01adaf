#include "launch/device_program.hpp"

#include <algorithm>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {

DeviceProgram::DeviceProgram(Device& device, const KernelCode& code)
    : device_(&device),
      kernel_(code.interface.get()),
      variants_(device, code),
      planner_(device.info(), *code.interface, variants_) {
    for (const RangeStep& step : kernel_->ranges) {
        if (step.op == RangeStep::Op::Input) footprintInputs_.push_back(step.index);
    }
}

bool DeviceProgram::isLastQuestion(const LaunchRequest& request, bool constantMemory) const {
    return lastPlan_ && lastQuestion_.shape == request.shape && lastQuestion_.groupSize == request.groupSize &&
           lastQuestion_.tiling == request.tiling && lastQuestion_.constantMemory == constantMemory &&
           std::ranges::all_of(footprintInputs_,
                               [&](int input) { return lastQuestion_.inputs[input] == request.inputs[input]; });
}

std::shared_ptr<const Plan> DeviceProgram::plan(const LaunchRequest& request, bool constantMemory,
                                                LaunchReport& report) {
    const std::lock_guard lock(mutex_);
    if (!isLastQuestion(request, constantMemory)) {
        lastPlan_ = nullptr;
        lastQuestion_ = {request.shape,
                         request.groupSize,
                         request.tiling,
                         constantMemory,
                         {request.inputs.begin(), request.inputs.end()}};
        lastPlan_ = std::make_shared<const Plan>(planner_.plan(request, constantMemory, report));
    }
    return lastPlan_;
}

bool DeviceProgram::recordRefusal(const Plan& plan) {
    const std::lock_guard lock(mutex_);
    lastPlan_ = nullptr;
    if (planner_.recordRefusal(plan.localSize)) return true;
    planner_.forgetRefusals();
    return false;
}

void DeviceProgram::recordTime(const Plan& plan, Workload workload, std::chrono::nanoseconds kernelTime) {
    if (plan.exact && workload.empty()) return;
    const std::lock_guard lock(mutex_);
    if (!plan.exact && variants_.chargeInexact(kernelTime)) lastPlan_ = nullptr;
    if (workload.empty()) return;
    lastWorkload_ = std::move(workload);
    lastTime_ = kernelTime;
}

std::optional<std::chrono::duration<double>> DeviceProgram::expectedTime(const Workload& workload) {
    const std::lock_guard lock(mutex_);
    if (lastWorkload_.empty()) return std::nullopt;
    return lastTime_ * growth(lastWorkload_, workload);
}

KernelLimits DeviceProgram::limits(std::span<const std::int64_t> inputs) {
    const std::lock_guard lock(mutex_);
    checkNeeds(*kernel_, device_->info());
    if (variants_.size() == 0) {
        LaunchReport unused;
        variants_.select({std::vector<bool>(kernel_->proofs.size()), false}, unused);
    }
    KernelLimits limits = variants_.at(0).limits();
    limits.maxGroupSize = planner_.mostItems();
    for (int index = 0; index < variants_.size(); ++index) {
        limits.maxGroupSize = std::min(limits.maxGroupSize, variants_.at(index).limits().maxGroupSize);
    }
    limits.privateBytes = std::max(limits.privateBytes, kernel_->privateBytes);
    const Footprint footprint = evaluateFootprint(*kernel_, {}, inputs);
    for (std::size_t i = 0; i < footprint.buffers.size(); ++i) {
        limits.localBytes += footprint.buffers[i].localLength * byteSize(kernel_->buffers[i].element);
    }
    return limits;
}

Variant DeviceProgram::variant(int index) {
    const std::lock_guard lock(mutex_);
    return variants_.at(index).variant();
}

Kernel::Kernel(KernelCode code) : code_(std::move(code)) {
    for (int device = 0; device < deviceCount(); ++device) {
        programs_.push_back(std::make_unique<DeviceProgram>(deviceAt(device), code_));
    }
}

Kernel::~Kernel() = default;

DeviceProgram& Kernel::on(int device) const {
    return *programs_.at(static_cast<std::size_t>(device));
}

std::string Kernel::source(int device, int variant) const {
    return code_.source(on(device).variant(variant));
}

KernelLimits Kernel::limits(int device, std::span<const std::int64_t> inputs) const {
    try {
        return on(device).limits(inputs);
    } catch (const cl::Error& error) {
        throw Refusal(deviceInfo(device).name + ": " + describe(error));
    }
}

}  // namespace bytelift
