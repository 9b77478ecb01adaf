#include "device/backlog.hpp"

#include <algorithm>

namespace bytelift {
namespace {

constexpr std::uint64_t kBatchLaunches = 256;
constexpr int kUntimedBeforeSwitch = 8;
constexpr std::size_t kMostTemporaries = 48;
constexpr std::int64_t kMostTemporaryBytes = std::int64_t{256} << 20;

}  // namespace

Backlog::Backlog(const cl::Context& context, const cl::Device& device, const DeviceInfo& info)
    : device_(&info), stream_(context, device, info, {.isTimed = true, .failsAsAWhole = info.queuesFailAsAWhole}) {}

void Backlog::Access::makeRoom() {
    Backlog& self = *backlog_;
    Queue& queue = self.stream_.queue;
    std::int64_t bytes = 0;
    for (const Lease& temporary : self.temporaries_) bytes += temporary.get()->bytes;
    try {
        if (self.temporaries_.size() > kMostTemporaries ||
            bytes > std::min(kMostTemporaryBytes, self.device_->globalBytes / 8)) {
            queue.finish();
        } else if (self.queued_ - self.earlierBatchEnd_ >= kBatchLaunches) {
            const Queue::Mark mark = queue.mark();
            queue.handle().flush();
            queue.await(std::exchange(self.earlierBatchMark_, mark));
            self.ended_.store(std::exchange(self.earlierBatchEnd_, self.queued_), std::memory_order_release);
            self.earlierLeases_.clear();
            self.earlierLeases_.swap(self.leases_);
        }
    } catch (const cl::Error&) {
        queue.abandon();
    }
    self.retireEnded();
}

void Backlog::Access::prepareTiming(bool isTimed) {
    int& untimed = backlog_->untimedLaunches_;
    untimed = isTimed ? 0 : std::min(untimed + 1, kUntimedBeforeSwitch);
    if (backlog_->device_->type != DeviceType::Cpu) stream().queue.setTimed(untimed < kUntimedBeforeSwitch);
}

Lease Backlog::Access::reuse(std::int64_t bytes) {
    std::vector<Lease>& temporaries = backlog_->temporaries_;
    // One that the next launch has taken already is leased twice.
    const auto found = std::ranges::find_if(
        temporaries, [&](const Lease& each) { return each.get()->bytes == bytes && each.get()->leases == 1; });
    return found == temporaries.end() ? Lease() : found->again();
}

void Backlog::Access::hold(Lease lease, bool isTemporary) {
    if (!isTemporary) {
        backlog_->leases_.push_back(std::move(lease));
    } else if (lease.get()->leases == 1) {
        backlog_->temporaries_.push_back(std::move(lease));
    }
}

void Backlog::tryAccess(std::optional<Access>& access) {
    if (mutex_.try_lock()) access.emplace(*this);
}

/// A failure counts for every launch that was not known to have ended.
void Backlog::retireEnded() noexcept {
    const cl::Error* failure = stream_.queue.failure();
    if (failure != nullptr && !stream_.queue.isIdle()) stream_.queue.abandon();
    if (!stream_.queue.isIdle() || ended_ == queued_) return;
    if (failure != nullptr) {
        const std::lock_guard lock(failuresMutex_);
        failures_.push_back({ended_ + 1, queued_, device_->name + ": " + describe(*failure)});
        hasFailures_ = true;
    }
    earlierBatchEnd_ = queued_;
    ended_.store(queued_, std::memory_order_release);
    earlierLeases_.clear();
    leases_.clear();
    temporaries_.clear();
}

void Backlog::await(std::uint64_t launch) {
    if (hasEnded(launch)) return;
    mutex_.lock();
    const Access access(*this);
    if (!hasEnded(launch)) stream_.queue.abandon();
}

std::optional<std::string> Backlog::failureOf(std::uint64_t launch) const {
    if (!hasFailures_) return std::nullopt;
    const std::lock_guard lock(failuresMutex_);
    const auto found = std::ranges::lower_bound(failures_, launch, {}, &Failure::last);
    return found != failures_.end() && found->first <= launch ? std::optional(found->message) : std::nullopt;
}

bool Backlog::isIdle() {
    if (stream_.queue.isIdle()) return true;
    if (!mutex_.try_lock()) return false;
    const Access access(*this);
    try {
        stream_.queue.checkEnded();
    } catch (const cl::Error&) {
        return false;
    }
    return stream_.queue.isIdle();
}

bool Backlog::tryDrain() {
    if (!mutex_.try_lock()) return false;
    const Access access(*this);
    if (ended_ == queued_) return false;
    stream_.queue.abandon();
    return true;
}

}  // namespace bytelift
