// A stream is an in-order queue with the memory that its commands use.
#pragma once

#include "bytelift/interface/kernel_interface.hpp"
#include "device/page_locked_block.hpp"
#include "device/queue.hpp"

namespace bytelift {

/// One operation uses it at a time. Commands on different streams are ordered by the host alone.
struct Stream {
    static constexpr std::size_t kBounceBytes = std::size_t{512} << 10;

    Stream(const cl::Context& context, const cl::Device& device, const DeviceInfo& info, QueueTraits traits)
        : queue(context, device, traits),
          bounce(context, info, kBounceBytes),
          failure(context, CL_MEM_READ_WRITE, sizeof(FailureRecord)),
          failureCopies(context, info, 2 * sizeof(FailureRecord)) {}

    Queue queue;
    PageLockedBlock bounce;  ///< Small transfers pass through here.
    std::size_t bounceUsed = 0;
    cl::Buffer failure;
    PageLockedBlock failureCopies;  ///< Two FailureRecords, for the two batches of passes that are in flight.
    bool failureIsZero = false;
};

}  // namespace bytelift
