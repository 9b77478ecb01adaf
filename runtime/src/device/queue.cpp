#include "device/queue.hpp"

#include <algorithm>

#include "device/polling.hpp"

namespace bytelift {
namespace {

cl_command_queue_properties propertiesOf(QueueTraits traits) {
    return traits.isTimed ? CL_QUEUE_PROFILING_ENABLE : 0;
}

}  // namespace

Queue::Queue(const cl::Context& context, const cl::Device& device, QueueTraits traits)
    : context_(&context), device_(&device), traits_(traits), handle_(context, device, propertiesOf(traits)) {}

template <typename Action>
auto Queue::notingFailure(const Action& action) {
    try {
        return action();
    } catch (const cl::Error& error) {
        if (!hasFailed_) failure_ = error;
        hasFailed_ = true;
        throw;
    }
}

void Queue::setTimed(bool isTimed) {
    if (isTimed == traits_.isTimed) return;
    if (otherHandle_() == nullptr) otherHandle_ = cl::CommandQueue(*context_, *device_, propertiesOf({isTimed}));
    if (!isIdle()) {
        cl_event earlier = last()();
        handle_.flush();
        if (const cl_int status = clEnqueueBarrierWithWaitList(otherHandle_(), 1, &earlier, nullptr);
            status != CL_SUCCESS)
            throw cl::Error(status, "clEnqueueBarrierWithWaitList");
    }
    std::swap(handle_(), otherHandle_());
    traits_.isTimed = isTimed;
}

void Queue::submit() const {
    if (!traits_.failsAsAWhole) handle_.flush();
}

cl::Event* Queue::track() {
    if (!traits_.failsAsAWhole) return trackWithEvent();
    isIdle_.store(false, std::memory_order_relaxed);
    ++queued_;
    return nullptr;
}

cl::Event* Queue::trackWithEvent() {
    isIdle_.store(false, std::memory_order_relaxed);
    return &commands_.emplace_back(Command{++queued_, {}}).event;
}

const cl::Event& Queue::last() {
    if (commands_.empty() || commands_.back().mark != queued_ || commands_.back().event() == nullptr) {
        notingFailure([&] {
            handle_.enqueueMarkerWithWaitList(nullptr, trackWithEvent());
            handle_.flush();
        });
    }
    return commands_.back().event;
}

Queue::Mark Queue::mark() {
    if (!isIdle()) last();
    return queued_;
}

bool Queue::check(const Command& command) {
    return notingFailure([&] { return command.event() == nullptr || isComplete(command.event); });
}

void Queue::forget(Mark commands) {
    commands_.erase(commands_.begin(), std::ranges::upper_bound(commands_, commands, {}, &Command::mark));
    checked_ = commands;
    isIdle_.store(checked_ == queued_, std::memory_order_relaxed);
}

void Queue::await(Mark commands) {
    if (commands <= checked_) return;
    const auto awaited = std::ranges::lower_bound(commands_, commands, {}, &Command::mark);
    notingFailure([&] { return awaited->event.wait(); });
    std::for_each(commands_.begin(), std::next(awaited), [&](const Command& command) { check(command); });
    forget(commands);
}

Queue::Mark Queue::checkEnded() {
    Mark ended = checked_;
    for (const Command& command : commands_) {
        if (!check(command)) break;
        if (command.event() != nullptr || command.mark == ended + 1) ended = command.mark;
    }
    forget(ended);
    return checked_;
}

void Queue::finish(bool polls) {
    notingFailure([&] {
        const bool canPoll = polls && !isIdle() && !traits_.failsAsAWhole && commands_.back().event() != nullptr;
        if (canPoll) handle_.flush();
        if (!canPoll || !poll(commands_.back().event)) handle_.finish();
    });
    for (const Command& command : commands_) check(command);
    forget(queued_);
    if (hasFailed_) throw failure_;
}

void Queue::abandon() noexcept {
    try {
        finish();
    } catch (const cl::Error&) {
        forget(queued_);
    }
}

bool Queue::renewIfFailed() {
    if (!hasFailed_) return false;
    handle_ = cl::CommandQueue(*context_, *device_, propertiesOf(traits_));
    otherHandle_ = cl::CommandQueue();
    hasFailed_ = false;
    return true;
}

}  // namespace bytelift
