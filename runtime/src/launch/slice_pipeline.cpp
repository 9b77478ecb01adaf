#include "launch/slice_pipeline.hpp"

#include <algorithm>
#include <thread>

#include "device/polling.hpp"

namespace bytelift {
namespace {

using Clock = std::chrono::steady_clock;

/// Bounds the time for which one round holds its pins.
constexpr std::int64_t kMostRoundBytes = std::int64_t{1} << 30;
constexpr std::chrono::milliseconds kLongestRound{40};
/// How long a round waits for a kernel once it has nothing left to upload.
constexpr std::chrono::microseconds kLongestKernelWait{500};

const ByteRanges& rangesOf(const Traffic& traffic, Direction direction) {
    return direction == Direction::Up ? traffic.up : traffic.down;
}

const Allocation& memoryOf(const SlicedBuffer& part, std::size_t step) {
    return *part.memory[step % part.memory.size()];
}

}  // namespace

SlicePipeline::SlicePipeline(Mover& mover, const Configuration& config, const LaunchPlan& plan,
                             std::vector<SlicedBuffer> sliced, Arguments& arguments)
    : up_(&mover),
      streams_(mover.device().borrowSliceStreams()),
      down_(mover.device(), streams_->down, mover.host(), mover.counts()),
      config_(&config),
      plan_(&plan),
      sliced_(std::move(sliced)),
      arguments_(&arguments),
      isLocked_(!sliced_.empty() && std::ranges::none_of(sliced_, &ByteRange::empty, &SlicedBuffer::locked)) {
    streams_->compute.renewIfFailed();
    up_->setUsesHeapLocks(false);
    down_.setUsesHeapLocks(false);
}

SlicePipeline::~SlicePipeline() {
    if (retired_ < kernels_.size()) up_->abandon();
    // The queue must learn whether they failed.
    for (; retired_ < kernels_.size(); ++retired_) *streams_->compute.trackWithEvent() = std::move(kernels_[retired_]);
    streams_->compute.abandon();
    up_->setUsesHeapLocks(true);
}

bool SlicePipeline::hasMoreToQueue() const {
    return kernels_.size() < plan_->steps.size() && rejection_ == CL_SUCCESS && !hasFailed_ && !isStopped_;
}

bool SlicePipeline::run(int pass, const std::function<bool()>& mustStop) {
    arguments_->setPass(pass);
    kernels_.clear();
    kernels_.reserve(plan_->steps.size());
    retired_ = 0;
    while (hasMoreToQueue() || retired_ < kernels_.size()) {
        isLocked_ = isLocked_ && runRound();
        if (!isLocked_) runBouncedStep();
        if (config_->wanted.windowed && mustStop && hasMoreToQueue()) isStopped_ = mustStop();
    }
    return rejection_ == CL_SUCCESS;
}

/// Returns false, having done nothing, if a collection has taken the locks.
bool SlicePipeline::runRound() {
    if (!hasMoreToQueue()) kernels_[retired_].wait();
    std::vector<ArrayPart> parts;
    for (const SlicedBuffer& part : sliced_) parts.push_back({part.bundle.first, part.locked});
    const PageLockedArrays arrays(up_->device(), up_->host(), parts, up_->operation(), false);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (arrays.locked(i) != parts[i].range) return false;
    }
    const DrainOnError drainUploads(*up_);
    const DrainOnError drainDownloads(down_);
    const auto deadline = Clock::now() + kLongestRound;
    const TransferCounts& counts = up_->counts();
    const std::int64_t uploadedBefore = counts.uploadedBytes;
    const std::int64_t downloadedBefore = counts.downloadedBytes;
    const auto retire = [&] {
        retireKernel();
        enqueueLocked(arrays, Direction::Down, retired_ - 1);
    };
    Queue& uploads = up_->stream().queue;
    while (hasMoreToQueue() && counts.uploadedBytes - uploadedBefore < kMostRoundBytes) {
        const bool hasUploads = enqueueLocked(arrays, Direction::Up, kernels_.size());
        enqueueKernel(hasUploads ? &uploads.last() : nullptr);
        if (retired_ < kernels_.size() && isComplete(kernels_[retired_])) retire();
    }
    while (retired_ < kernels_.size() && counts.downloadedBytes - downloadedBefore < kMostRoundBytes &&
           Clock::now() < deadline && endsSoon(uploads.mark())) {
        retire();
    }
    up_->drain();
    down_.drain();
    return true;
}

/// Whether the oldest kernel ends while the uploads last, or little later.
bool SlicePipeline::endsSoon(Queue::Mark uploads) const {
    auto deadline = Clock::now() + kLongestKernelWait;
    while (!isComplete(kernels_[retired_])) {
        if (up_->stream().queue.checkEnded() < uploads) deadline = Clock::now() + kLongestKernelWait;
        if (Clock::now() > deadline) return false;
        std::this_thread::yield();
    }
    return true;
}

/// Returns whether there was anything to queue.
bool SlicePipeline::enqueueLocked(const PageLockedArrays& arrays, Direction direction, std::size_t step) {
    Mover& mover = direction == Direction::Up ? *up_ : down_;
    bool hasQueued = false;
    for (std::size_t i = 0; i < sliced_.size(); ++i) {
        const SlicedBuffer& part = sliced_[i];
        for (const ByteRange range : rangesOf(plan_->steps[step].buffers[part.buffer], direction)) {
            mover.enqueue(direction, memoryOf(part, step).buffer, range.begin, arrays.bytes(i, range));
            mover.count(direction, std::array{Piece{part.bundle.first, range, range.begin}});
            mover.device().countPageLocked(range.size());
            hasQueued = true;
        }
    }
    if (hasQueued) mover.queue().flush();
    return hasQueued;
}

void SlicePipeline::runBouncedStep() {
    if (hasMoreToQueue() && kernels_.size() - retired_ < (plan_->overlaps ? 2 : 1)) {
        moveBounced(Direction::Up, kernels_.size());
        enqueueKernel(nullptr);
        return;
    }
    kernels_[retired_].wait();
    retireKernel();
    moveBounced(Direction::Down, retired_ - 1);
    // Whole buffers come down in parts that later slices do not repeat, so only windows can stop early.
    if (config_->footprint.mayFail && config_->wanted.windowed) {
        std::int32_t site = 0;
        down_.queue().enqueueReadBuffer(up_->stream().failure, CL_TRUE, 0, sizeof site, &site, nullptr, down_.track());
        down_.drain();
        hasFailed_ = site != 0;
    }
}

void SlicePipeline::moveBounced(Direction direction, std::size_t step) {
    Mover& mover = direction == Direction::Up ? *up_ : down_;
    for (const SlicedBuffer& part : sliced_) {
        const Traffic& traffic = plan_->steps[step].buffers[part.buffer];
        std::vector<Piece> pieces = part.bundle.pieces(rangesOf(traffic, direction));
        for (Piece& piece : pieces) piece.deviceOffset -= traffic.origin;
        mover.move(direction, memoryOf(part, step).buffer, pieces);
    }
    mover.finish();
}

void SlicePipeline::enqueueKernel(const cl::Event* after) {
    const std::size_t index = kernels_.size();
    const Step& step = plan_->steps[index];
    for (const SlicedBuffer& part : sliced_) {
        arguments_->setBuffer(part.buffer, &memoryOf(part, index));
        if (config_->wanted.windowed) arguments_->setWindow(part.buffer, step.buffers[part.buffer].origin);
    }
    if (config_->wanted.windowed) arguments_->packWindows(up_->device().context());
    const cl::CommandQueue& compute = streams_->compute.handle();
    cl::Event done;
    const cl_int status = config_->variant->enqueue(compute, arguments_->values(), step.ndRange, &done, after);
    if (status != CL_SUCCESS) {
        if (hasStarted_) throw cl::Error(status, "clEnqueueNDRangeKernel");
        rejection_ = status;
        return;
    }
    hasStarted_ = true;
    kernels_.push_back(std::move(done));
    compute.flush();
}

/// The oldest kernel must have ended. Its results count only if it and its uploads ended well.
void SlicePipeline::retireKernel() {
    up_->stream().queue.checkEnded();
    if (!isComplete(kernels_[retired_])) kernels_[retired_].wait();
    const cl::Event& kernel = kernels_[retired_++];
    const cl_ulong start = kernel.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = kernel.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (end > start) kernelTime_ += std::chrono::nanoseconds(end - start);
}

}  // namespace bytelift
