#include "device/queue.hpp"

#include "device/polling.hpp"

namespace bytelift {

Queue::Queue(const cl::Context& context, const cl::Device& device, cl_command_queue_properties properties)
    : context_(&context), device_(&device), properties_(properties), handle_(context, device, properties) {}

bool Queue::check(const cl::Event& command) {
    try {
        return command() == nullptr || isComplete(command);
    } catch (const cl::Error&) {
        hasFailed_ = true;
        throw;
    }
}

void Queue::forget(std::size_t count) {
    commands_.erase(commands_.begin(), commands_.begin() + static_cast<std::ptrdiff_t>(count));
    checked_ += count;
}

void Queue::await(Mark commands) {
    if (commands <= checked_) return;
    const std::size_t count = commands - checked_;
    commands_.at(count - 1).wait();
    for (std::size_t at = 0; at < count; ++at) check(commands_[at]);
    forget(count);
}

Queue::Mark Queue::checkEnded() {
    std::size_t count = 0;
    while (count < commands_.size() && check(commands_[count])) ++count;
    forget(count);
    return checked_;
}

void Queue::finish(bool polls) {
    try {
        const bool canPoll = polls && !commands_.empty() && last()() != nullptr;
        if (canPoll) handle_.flush();
        if (!canPoll || !poll(last())) handle_.finish();
    } catch (const cl::Error&) {
        hasFailed_ = true;
        throw;
    }
    for (const cl::Event& command : commands_) check(command);
    forget(commands_.size());
}

void Queue::abandon() noexcept {
    try {
        finish();
    } catch (const cl::Error&) {
        forget(commands_.size());
    }
}

bool Queue::renewIfFailed() {
    if (!hasFailed_) return false;
    handle_ = cl::CommandQueue(*context_, *device_, properties_);
    hasFailed_ = false;
    return true;
}

}  // namespace bytelift
