// An in-order queue whose commands are all accounted for.
//
// A command that the driver has terminated counts as ended, and clFinish need not report it. Only its event tells. Some
// drivers also drop whatever comes later on the same queue, so a queue that has failed is not used again.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "device/opencl.hpp"

namespace bytelift {

struct QueueTraits {
    bool isTimed = false;        ///< Its events tell when their commands ran.
    bool failsAsAWhole = false;  ///< See DeviceInfo::queuesFailAsAWhole.
};

/// Unless said otherwise, its methods throw cl::Error when they find a command that has failed.
class Queue {
public:
    /// Stands for all commands up to some moment; 0 for none.
    using Mark = std::uint64_t;

    Queue(const cl::Context& context, const cl::Device& device, QueueTraits traits);

    [[nodiscard]] const cl::CommandQueue& handle() const { return handle_; }

    /// Goes on in order on a second queue of the driver's, with or without times. NVIDIA's driver takes several
    /// microseconds longer for each copy on a queue that is timed.
    void setTimed(bool isTimed);

    /// Makes sure that the commands start. NVIDIA's driver starts them without a flush.
    void submit() const;

    /// What to pass for the event of the next command. Every command whose effect matters must be given this.
    cl::Event* track();
    /// The same, but never null. Valid until the next call.
    cl::Event* trackWithEvent();
    /// An event that ends with all commands so far, of which there must be some. Valid until the next call.
    const cl::Event& last();
    Mark mark();

    void await(Mark commands);
    /// Checks the commands that are seen to have ended, without waiting, and returns their mark.
    Mark checkEnded();
    /// Waits for all commands.
    void finish(bool polls = false);
    /// The same, but only remembers a failure.
    void abandon() noexcept;

    /// Whether all commands have been checked. Any thread may ask.
    [[nodiscard]] bool isIdle() const { return isIdle_.load(std::memory_order_relaxed); }
    /// Null while no command has failed.
    [[nodiscard]] const cl::Error* failure() const { return hasFailed_ ? &failure_ : nullptr; }

    /// Replaces the driver's queue if it has failed, and returns whether it did. It must be idle.
    bool renewIfFailed();

private:
    struct Command {
        Mark mark;
        cl::Event event;  ///< Null where queuing failed.
    };

    template <typename Action>
    auto notingFailure(const Action& action);
    /// Returns whether the command has ended.
    bool check(const Command& command);
    void forget(Mark commands);

    const cl::Context* context_;
    const cl::Device* device_;
    QueueTraits traits_;
    cl::CommandQueue handle_;
    cl::CommandQueue otherHandle_;   ///< Null until setTimed() needs it.
    std::vector<Command> commands_;  ///< Those with events that are not yet known to have ended well.
    Mark queued_ = 0;
    Mark checked_ = 0;
    std::atomic<bool> isIdle_{true};
    bool hasFailed_ = false;
    cl::Error failure_{CL_SUCCESS};
};

}  // namespace bytelift
