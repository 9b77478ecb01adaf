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
    return plan_->variant->enqueue(queue, arguments_->values(), grid, mover_->lastCommand());
}

void PassQueue::enqueueNext(cl::Event* done) {
    const cl::CommandQueue& queue = mover_->queue();
    arguments_->setPass(queued_++);
    const cl_int status = plan_->variant->enqueue(queue, arguments_->values(), plan_->grid, done);
    if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueNDRangeKernel");
}

int PassQueue::enqueueAll(int passes) {
    while (queued_ < passes) enqueueNext(queued_ + 1 == passes ? mover_->lastCommand() : nullptr);
    return queued_;
}

cl::Event PassQueue::enqueueBatch(int end, FailureRecord& failure) {
    cl::Event done;
    while (queued_ < end) enqueueNext(queued_ + 1 == end && !plan_->footprint.mayFail ? &done : nullptr);
    failure.sitePlusOne = 0;
    if (plan_->footprint.mayFail) {
        mover_->queue().enqueueReadBuffer(mover_->lane().failure, CL_FALSE, 0, sizeof failure.sitePlusOne,
                                          &failure.sitePlusOne, nullptr, &done);
    }
    mover_->queue().flush();
    return done;
}

int PassQueue::proceed(int passes, const PassObserver& observer) {
    cl::Event earlierDone;
    int earlierEnd = 0;
    auto lastWake = std::chrono::steady_clock::now();
    for (int batch = 0, size = 1; queued_ < passes; ++batch) {
        cl::Event done =
            enqueueBatch(queued_ + std::min(size, passes - queued_), failureCopy(mover_->lane(), batch % 2));
        if (batch > 0) {
            earlierDone.wait();
            if (failureCopy(mover_->lane(), 1 - batch % 2).sitePlusOne != 0) break;
        }
        if (observer && !observer(earlierEnd)) break;
        const auto now = std::chrono::steady_clock::now();
        if (batch > 0 && now - lastWake < kShortBatch) size = std::min(size * 4, kLargestBatch);
        if (now - lastWake > kLongBatch) size = std::max(size / 4, 1);
        lastWake = now;
        earlierDone = std::move(done);
        earlierEnd = queued_;
    }
    return queued_;
}

}  // namespace bytelift
