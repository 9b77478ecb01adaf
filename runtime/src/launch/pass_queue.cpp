#include "launch/pass_queue.hpp"

#include <algorithm>
#include <chrono>

namespace bytelift {
namespace {

constexpr int kLargestBatch = 1024;
constexpr std::chrono::milliseconds kShortBatch{1};
constexpr std::chrono::milliseconds kLongBatch{20};

}  // namespace

FailureRecord& failureCopy(const Stream& stream, int which) {
    return reinterpret_cast<FailureRecord*>(stream.failureCopies.bytes().data())[which];
}

PassQueue::PassQueue(Mover& mover, const Configuration& config, Arguments& arguments, KernelTimer* timer,
                     bool& hasStarted)
    : mover_(&mover), config_(&config), arguments_(&arguments), timer_(timer), hasStarted_(&hasStarted) {}

cl_int PassQueue::enqueue(int pass, const NdRange& ndRange) {
    const cl::CommandQueue& queue = mover_->queue();
    arguments_->setPass(pass);
    cl::Event* const done = timer_ == nullptr ? mover_->track() : mover_->stream().queue.trackWithEvent();
    const cl_int status = config_->variant->enqueue(queue, arguments_->values(), ndRange, done);
    if (status != CL_SUCCESS && *hasStarted_) throw cl::Error(status, "clEnqueueNDRangeKernel");
    *hasStarted_ = status == CL_SUCCESS;
    if (*hasStarted_ && timer_ != nullptr) timer_->add(*done);
    return status;
}

void PassQueue::readFailure(FailureRecord& copy) {
    copy.sitePlusOne = 0;
    if (!config_->footprint.mayFail) return;
    mover_->queue().enqueueReadBuffer(mover_->stream().failure, CL_FALSE, 0, sizeof copy.sitePlusOne, &copy.sitePlusOne,
                                      nullptr, mover_->track());
}

int PassQueue::proceed(int passes, const Observer& observer) {
    Queue::Mark earlierDone = 0;
    int earlierEnd = 0;
    int queued = 1;
    auto lastWake = std::chrono::steady_clock::now();
    for (int batch = 0, size = 1; queued < passes; ++batch) {
        for (const int end = queued + std::min(size, passes - queued); queued < end; ++queued)
            enqueue(queued, config_->ndRange);
        readFailure(failureCopy(mover_->stream(), batch % 2));
        const Queue::Mark done = mover_->stream().queue.mark();
        mover_->queue().flush();
        if (batch > 0) {
            mover_->stream().queue.await(earlierDone);
            if (failureCopy(mover_->stream(), 1 - batch % 2).sitePlusOne != 0) break;
        }
        if (observer.onPasses && !observer.onPasses(earlierEnd)) break;
        const auto now = std::chrono::steady_clock::now();
        if (batch > 0 && now - lastWake < kShortBatch) size = std::min(size * 4, kLargestBatch);
        if (now - lastWake > kLongBatch) size = std::max(size / 4, 1);
        lastWake = now;
        earlierDone = done;
        earlierEnd = queued;
    }
    return queued;
}

}  // namespace bytelift
