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

PassQueue::PassQueue(Mover& mover, const KernelInterface& kernel, const Plan& plan,
                     std::vector<ArgumentValue> arguments)
    : mover_(&mover), plan_(&plan), arguments_(std::move(arguments)) {
    const auto pass = std::ranges::find(kernel.arguments, Argument::Kind::Pass, &Argument::kind);
    if (pass != kernel.arguments.end()) passArgument_ = &arguments_[pass - kernel.arguments.begin()];
}

cl_int PassQueue::enqueue(int pass, cl::Event* done) {
    if (passArgument_ != nullptr) passArgument_->bits = pass;
    return plan_->variant->enqueue(mover_->queue(), arguments_, plan_->grid, done);
}

cl_int PassQueue::start() {
    queued_ = 1;
    return enqueue(0, nullptr);
}

cl::Event PassQueue::enqueueBatch(int end, FailureRecord& failure) {
    cl::Event done;
    for (; queued_ < end; ++queued_) {
        const cl_int status = enqueue(queued_, queued_ + 1 == end && !plan_->mayFail ? &done : nullptr);
        if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueNDRangeKernel");
    }
    failure.sitePlusOne = 0;
    if (plan_->mayFail) {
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
