#include "launch/pipeline.hpp"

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
constexpr std::chrono::microseconds kPatience{500};

const ByteRanges& rangesOf(const Traffic& traffic, Direction direction) {
    return direction == Direction::Up ? traffic.up : traffic.down;
}

const Allocation& memoryOf(const Stream& stream, std::size_t step) {
    return *stream.memory[step % stream.memory.size()];
}

}  // namespace

Pipeline::Pipeline(Mover& mover, const Configuration& config, const LaunchPlan& plan, std::vector<Stream> streams,
                   Arguments& arguments)
    : up_(&mover),
      lanes_(mover.device().borrowSliceLanes()),
      down_(mover.device(), lanes_->down, mover.host(), mover.counts()),
      config_(&config),
      plan_(&plan),
      streams_(std::move(streams)),
      arguments_(&arguments),
      isLocked_(!streams_.empty() && std::ranges::none_of(streams_, &ByteRange::empty, &Stream::locked)) {
    lanes_->compute.renewIfFailed();
    up_->setUsesHeapLocks(false);
    down_.setUsesHeapLocks(false);
}

Pipeline::~Pipeline() {
    if (retired_ < kernels_.size()) up_->abandon();
    // The queue must learn whether they failed.
    for (; retired_ < kernels_.size(); ++retired_) *lanes_->compute.trackWithEvent() = std::move(kernels_[retired_]);
    lanes_->compute.abandon();
    up_->setUsesHeapLocks(true);
}

bool Pipeline::hasMoreToQueue() const {
    return kernels_.size() < plan_->steps.size() && refusal_ == CL_SUCCESS && !hasFailed_ && !isStopped_;
}

bool Pipeline::run(int pass, const std::function<bool()>& mustStop) {
    arguments_->setPass(pass);
    kernels_.clear();
    kernels_.reserve(plan_->steps.size());
    retired_ = 0;
    while (hasMoreToQueue() || retired_ < kernels_.size()) {
        isLocked_ = isLocked_ && runRound();
        if (!isLocked_) runStagedStep();
        if (config_->wanted.windowed && mustStop && hasMoreToQueue()) isStopped_ = mustStop();
    }
    return refusal_ == CL_SUCCESS;
}

/// Returns false, having done nothing, if a collection has taken the locks.
bool Pipeline::runRound() {
    if (!hasMoreToQueue()) kernels_[retired_].wait();
    std::vector<ArrayPart> parts;
    for (const Stream& stream : streams_) parts.push_back({stream.bundle.first, stream.locked});
    const LockedArrays arrays(up_->device(), up_->host(), parts, up_->operation(), false);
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
    Queue& uploads = up_->lane().queue;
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
bool Pipeline::endsSoon(Queue::Mark uploads) const {
    auto deadline = Clock::now() + kPatience;
    while (!isComplete(kernels_[retired_])) {
        if (up_->lane().queue.checkEnded() < uploads) deadline = Clock::now() + kPatience;
        if (Clock::now() > deadline) return false;
        std::this_thread::yield();
    }
    return true;
}

/// Returns whether there was anything to queue.
bool Pipeline::enqueueLocked(const LockedArrays& arrays, Direction direction, std::size_t step) {
    Mover& mover = direction == Direction::Up ? *up_ : down_;
    bool hasQueued = false;
    for (std::size_t i = 0; i < streams_.size(); ++i) {
        const Stream& stream = streams_[i];
        for (const ByteRange range : rangesOf(plan_->steps[step].buffers[stream.buffer], direction)) {
            mover.enqueue(direction, memoryOf(stream, step).buffer, range.begin, arrays.bytes(i, range));
            mover.count(direction, std::array{Piece{stream.bundle.first, range, range.begin}});
            mover.device().countPageLocked(range.size());
            hasQueued = true;
        }
    }
    if (hasQueued) mover.queue().flush();
    return hasQueued;
}

void Pipeline::runStagedStep() {
    if (hasMoreToQueue() && kernels_.size() - retired_ < (plan_->overlaps ? 2 : 1)) {
        moveStaged(Direction::Up, kernels_.size());
        enqueueKernel(nullptr);
        return;
    }
    kernels_[retired_].wait();
    retireKernel();
    moveStaged(Direction::Down, retired_ - 1);
    // Whole buffers come down in parts that later slices do not repeat, so only windows can stop early.
    if (config_->footprint.mayFail && config_->wanted.windowed) {
        std::int32_t site = 0;
        down_.queue().enqueueReadBuffer(up_->lane().failure, CL_TRUE, 0, sizeof site, &site, nullptr, down_.track());
        down_.drain();
        hasFailed_ = site != 0;
    }
}

void Pipeline::moveStaged(Direction direction, std::size_t step) {
    Mover& mover = direction == Direction::Up ? *up_ : down_;
    for (const Stream& stream : streams_) {
        const Traffic& traffic = plan_->steps[step].buffers[stream.buffer];
        std::vector<Piece> pieces = stream.bundle.pieces(rangesOf(traffic, direction));
        for (Piece& piece : pieces) piece.deviceOffset -= traffic.origin;
        mover.move(direction, memoryOf(stream, step).buffer, pieces);
    }
    mover.finish();
}

void Pipeline::enqueueKernel(const cl::Event* after) {
    const std::size_t index = kernels_.size();
    const Step& step = plan_->steps[index];
    for (const Stream& stream : streams_) {
        arguments_->setBuffer(stream.buffer, &memoryOf(stream, index));
        if (config_->wanted.windowed) arguments_->setWindow(stream.buffer, step.buffers[stream.buffer].origin);
    }
    if (config_->wanted.windowed) arguments_->packWindows(up_->device().context());
    const cl::CommandQueue& compute = lanes_->compute.handle();
    cl::Event done;
    const cl_int status = config_->variant->enqueue(compute, arguments_->values(), step.grid, &done, after);
    if (status != CL_SUCCESS) {
        if (hasStarted_) throw cl::Error(status, "clEnqueueNDRangeKernel");
        refusal_ = status;
        return;
    }
    hasStarted_ = true;
    kernels_.push_back(std::move(done));
    compute.flush();
}

/// The oldest kernel must have ended. Its results count only if it and its uploads ended well.
void Pipeline::retireKernel() {
    up_->lane().queue.checkEnded();
    if (!isComplete(kernels_[retired_])) kernels_[retired_].wait();
    const cl::Event& kernel = kernels_[retired_++];
    const cl_ulong start = kernel.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    const cl_ulong end = kernel.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (end > start) kernelTime_ += std::chrono::nanoseconds(end - start);
}

}  // namespace bytelift
