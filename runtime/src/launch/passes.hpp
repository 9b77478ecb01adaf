// Queues the passes of a launch.
#pragma once

#include "launch/arguments.hpp"
#include "launch/plan.hpp"
#include "memory/mover.hpp"

namespace bytelift {

class PassQueue {
public:
    PassQueue(Mover& mover, const Plan& plan, Arguments& arguments);

    /// Queues pass 0 and returns the driver's status. Nothing has run unless it is CL_SUCCESS.
    cl_int start(const Grid& grid);

    /// Queues the other passes at once. Returns their number.
    int enqueueAll(int passes);

    /// Queues the other passes in batches, and keeps the device one batch ahead of the host, so that it never idles
    /// while progress, cancelling and failures are noticed within a few milliseconds. The last batch may still be
    /// running on return. Returns the number of passes queued.
    int proceed(int passes, const PassObserver& observer);

private:
    void enqueueNext();
    Queue::Mark enqueueBatch(int end, FailureRecord& failure);

    Mover* mover_;
    const Plan* plan_;
    Arguments* arguments_;
    int queued_ = 0;
};

/// One of the lane's two page-locked places for a copy of its failure record.
FailureRecord& failureCopy(const Lane& lane, int which);

}  // namespace bytelift
