// An in-order queue whose commands are all accounted for.
//
// A command that the driver has terminated counts as ended, and clFinish need not report it. Only its event tells. Some
// drivers also drop whatever comes later on the same queue, so a queue that has failed is not used again.
#pragma once

#include <cstdint>
#include <vector>

#include "device/opencl.hpp"

namespace bytelift {

/// Unless said otherwise, its methods throw cl::Error when they find a command that has failed.
class Queue {
public:
    /// Stands for all commands up to some moment; 0 for none.
    using Mark = std::uint64_t;

    Queue(const cl::Context& context, const cl::Device& device, cl_command_queue_properties properties = 0);

    [[nodiscard]] const cl::CommandQueue& handle() const { return handle_; }

    /// Where the event of the next command belongs. Every command whose effect matters must be given one.
    cl::Event* track() { return &commands_.emplace_back(); }
    /// The event of the command that has just been queued. Valid until the next call.
    [[nodiscard]] const cl::Event& last() const { return commands_.back(); }
    [[nodiscard]] Mark mark() const { return checked_ + commands_.size(); }

    void await(Mark commands);
    /// Checks the commands that have ended, without waiting, and returns their mark.
    Mark checkEnded();
    /// Waits for all commands.
    void finish(bool polls = false);
    /// The same, but only remembers a failure.
    void abandon() noexcept;

    /// Replaces the driver's queue if it has failed, and returns whether it did. It must be idle.
    bool renewIfFailed();

private:
    /// Returns whether the command has ended.
    bool check(const cl::Event& command);
    void forget(std::size_t count);

    const cl::Context* context_;
    const cl::Device* device_;
    cl_command_queue_properties properties_;
    cl::CommandQueue handle_;
    std::vector<cl::Event> commands_;  ///< Not yet known to have ended well. Null where queuing failed.
    Mark checked_ = 0;
    bool hasFailed_ = false;
};

}  // namespace bytelift
