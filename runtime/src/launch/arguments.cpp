#include "launch/arguments.hpp"

#include <algorithm>

namespace bytelift {
namespace {

using Kind = Argument::Kind;

ArgumentValue valueOf(const Allocation* allocation) {
    if (allocation == nullptr) return {ArgumentValue::Kind::Buffer};
    return {ArgumentValue::Kind::Buffer, static_cast<std::int64_t>(allocation->id), allocation->buffer()};
}

bool hasWindow(const KernelInterface& kernel, const Argument& argument) {
    return argument.kind == Kind::Buffer && kernel.buffers[argument.index].space != Buffer::Space::Local;
}

}  // namespace

Arguments::Arguments(const KernelCode& code, const LaunchRequest& request, const Configuration& config)
    : kernel_(code.interface.get()) {
    const int narrowest = code.narrowScalars ? 1 : sizeof(cl_int);
    const auto firstValue = [&](const Argument& argument) -> ArgumentValue {
        const auto index = static_cast<std::size_t>(argument.index);
        switch (argument.kind) {
        case Kind::Input:
            return scalar(request.inputs[index], std::max(byteSize(kernel_->inputs[index].type), narrowest));
        case Kind::GlobalSize: return scalar(request.shape.globalSize.at(index));
        case Kind::Pass: return scalar(0);
        default: break;
        }
        if (argument.kind != Kind::Buffer || hasWindow(*kernel_, argument)) return valueOf(nullptr);
        return {ArgumentValue::Kind::Local, config.buffers[index].localBytes};
    };
    values_.reserve(kernel_->arguments.size());
    for (const Argument& argument : kernel_->arguments) values_.push_back(firstValue(argument));
    if (!config.wanted.windowed) return;
    windowStarts_.resize(
        std::ranges::count_if(kernel_->arguments, [&](const Argument& each) { return hasWindow(*kernel_, each); }));
    values_.resize(values_.size() + (kernel_->packsWindows() ? 1 : windowStarts_.size()));
}

void Arguments::set(Kind kind, std::size_t index, const ArgumentValue& value) {
    for (std::size_t position = 0; position < kernel_->arguments.size(); ++position) {
        const Argument& argument = kernel_->arguments[position];
        if (argument.kind == kind && (kind != Kind::Buffer || argument.index == static_cast<int>(index))) {
            values_[position] = value;
        }
    }
}

void Arguments::setPass(int pass) {
    set(Kind::Pass, 0, scalar(pass));
}

void Arguments::setBuffer(std::size_t buffer, const Allocation* allocation) {
    set(Kind::Buffer, buffer, valueOf(allocation));
}

void Arguments::setBuffer(std::size_t buffer, const cl::Buffer& memory) {
    set(Kind::Buffer, buffer, {ArgumentValue::Kind::Buffer, 0, memory()});
}

void Arguments::setPackedInputs(const Allocation* allocation) {
    set(Kind::PackedInputs, 0, valueOf(allocation));
}

void Arguments::setFailureRecord(const Stream& stream) {
    set(Kind::Failure, 0, {ArgumentValue::Kind::Buffer, -1, stream.failure()});  // Streams are never freed.
}

void Arguments::setWindow(std::size_t buffer, std::int64_t firstByte) {
    std::size_t position = 0;
    for (const Argument& argument : kernel_->arguments) {
        if (!hasWindow(*kernel_, argument)) continue;
        if (argument.index == static_cast<int>(buffer)) {
            windowStarts_.at(position) = firstByte / byteSize(kernel_->buffers[buffer].element);
        }
        ++position;
    }
}

void Arguments::packWindows(const cl::Context& context) {
    const auto first = values_.begin() + std::ssize(kernel_->arguments);
    if (!kernel_->packsWindows()) {
        std::ranges::transform(windowStarts_, first, [](cl_long start) { return scalar(start, sizeof start); });
        return;
    }
    windowTable_ = cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, std::span(windowStarts_).size_bytes(),
                              windowStarts_.data());
    *first = {ArgumentValue::Kind::Buffer, 0, windowTable_()};
}

}  // namespace bytelift
