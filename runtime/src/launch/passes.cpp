#include "launch/passes.hpp"

#include <algorithm>
#include <chrono>

namespace bytelift {
namespace {

constexpr int kLargestBatch = 1024;
constexpr std::chrono::milliseconds kShortBatch{1};
constexpr std::chrono::milliseconds kLongBatch{20};

}  // namespace

FailureRecord& failureCopy(const Lane& lane, int which) {
    return reinterpret_cast<FailureRecord*>(lane.failureCopies.bytes().data())[which];
}

PassQueue::PassQueue(Mover& mover, const Plan& plan, Arguments& arguments)
    : mover_(&mover), plan_(&plan), arguments_(&arguments) {}

cl_int PassQueue::start(const Grid& grid) {
    queued_ = 1;
    const cl::CommandQueue& queue = mover_->queue();
    arguments_->setPass(0);
    return plan_->variant->enqueue(queue, arguments_->values(), grid, mover_->track());
}

void PassQueue::enqueueNext() {
    const cl::CommandQueue& queue = mover_->queue();
    arguments_->setPass(queued_++);
    const cl_int status = plan_->variant->enqueue(queue, arguments_->values(), plan_->grid, mover_->track());
    if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueNDRangeKernel");
}

int PassQueue::enqueueAll(int passes) {
    while (queued_ < passes) enqueueNext();
    return queued_;
}

Queue::Mark PassQueue::enqueueBatch(int end, FailureRecord& failure) {
    while (queued_ < end) enqueueNext();
    failure.sitePlusOne = 0;
    if (plan_->footprint.mayFail) {
        mover_->queue().enqueueReadBuffer(mover_->lane().failure, CL_FALSE, 0, sizeof failure.sitePlusOne,
                                          &failure.sitePlusOne, nullptr, mover_->track());
    }
    mover_->queue().flush();
    return mover_->lane().queue.mark();
}

int PassQueue::proceed(int passes, const PassObserver& observer) {
    Queue::Mark earlierDone = 0;
    int earlierEnd = 0;
    auto lastWake = std::chrono::steady_clock::now();
    for (int batch = 0, size = 1; queued_ < passes; ++batch) {
        const Queue::Mark done =
            enqueueBatch(queued_ + std::min(size, passes - queued_), failureCopy(mover_->lane(), batch % 2));
        if (batch > 0) {
            mover_->lane().queue.await(earlierDone);
            if (failureCopy(mover_->lane(), 1 - batch % 2).sitePlusOne != 0) break;
        }
        if (observer && !observer(earlierEnd)) break;
        const auto now = std::chrono::steady_clock::now();
        if (batch > 0 && now - lastWake < kShortBatch) size = std::min(size * 4, kLargestBatch);
        if (now - lastWake > kLongBatch) size = std::max(size / 4, 1);
        lastWake = now;
        earlierDone = done;
        earlierEnd = queued_;
    }
    return queued_;
}

}  // namespace bytelift
