// Queues the kernels of a launch on one stream.
#pragma once

#include "launch/arguments.hpp"
#include "launch/kernel_timer.hpp"
#include "memory/mover.hpp"

namespace bytelift {

class PassQueue {
public:
    /// `timer` may be null. Sets `hasStarted` when the driver has accepted a kernel.
    PassQueue(Mover& mover, const Configuration& config, Arguments& arguments, KernelTimer* timer, bool& hasStarted);

    /// Queues one pass over `ndRange`. Returns the driver's status for the first kernel, and throws for any other.
    cl_int enqueue(int pass, const NdRange& ndRange);

    /// Queues the passes after the first in batches, and keeps the device one batch ahead of the host, so that it never
    /// idles while progress, cancelling and failures are noticed within a few milliseconds. The last batch may still be
    /// running on return. Returns the number of passes queued.
    int proceed(int passes, const Observer& observer);

    /// Queues a copy of the failure record's first word, if the launch can fail.
    void readFailure(FailureRecord& copy);

private:
    Mover* mover_;
    const Configuration* config_;
    Arguments* arguments_;
    KernelTimer* timer_;
    bool* hasStarted_;
};

/// One of the stream's two page-locked places for a copy of its failure record.
FailureRecord& failureCopy(const Stream& stream, int which);

}  // namespace bytelift
