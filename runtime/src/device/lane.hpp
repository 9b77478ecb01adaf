// An in-order queue, and the memory that goes with it.
#pragma once

#include "bytelift/interface/kernel_interface.hpp"
#include "device/locked_memory.hpp"
#include "device/queue.hpp"

namespace bytelift {

/// One operation uses it at a time. Commands on different lanes are ordered by the host alone.
struct Lane {
    static constexpr std::size_t kScratchBytes = std::size_t{512} << 10;

    Lane(const cl::Context& context, const cl::Device& device, const DeviceInfo& info, QueueTraits traits)
        : queue(context, device, traits),
          scratch(context, info, kScratchBytes),
          failure(context, CL_MEM_READ_WRITE, sizeof(FailureRecord)),
          failureCopies(context, info, 2 * sizeof(FailureRecord)) {}

    Queue queue;
    LockedMemory scratch;  ///< Small transfers pass through here.
    std::size_t scratchUsed = 0;
    cl::Buffer failure;
    LockedMemory failureCopies;  ///< Two FailureRecords, for the two batches of passes that are in flight.
    bool failureIsZero = false;
};

}  // namespace bytelift
