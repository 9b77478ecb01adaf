#include "memory/parallel_copy.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "platform/threads.hpp"

namespace bytelift {
namespace {

constexpr std::size_t kGrainBytes = std::size_t{64} << 10;
constexpr std::size_t kSmallestSharedBytes = std::size_t{512} << 10;
constexpr int kMostThreads = 8;
/// The slots of one transfer follow each other faster than a sleeping thread wakes.
constexpr std::chrono::microseconds kSpinTime{300};

/// The copies laid end to end, and handed out in grains.
class Job {
public:
    explicit Job(std::span<const MemoryCopy> copies) : copies_(copies) {
        ends_.reserve(copies.size());
        for (const MemoryCopy& copy : copies) ends_.push_back(total_ += copy.bytes);
    }

    void work() {
        for (std::size_t at = next_.fetch_add(kGrainBytes); at < total_; at = next_.fetch_add(kGrainBytes)) {
            copyGrain(at, std::min(at + kGrainBytes, total_));
        }
    }

private:
    void copyGrain(std::size_t at, std::size_t end) const {
        for (auto index = static_cast<std::size_t>(std::ranges::upper_bound(ends_, at) - ends_.begin()); at < end;
             ++index) {
            const MemoryCopy& copy = copies_[index];
            const std::size_t offset = at - (ends_[index] - copy.bytes);
            const std::size_t bytes = std::min(end, ends_[index]) - at;
            std::memcpy(copy.to + offset, copy.from + offset, bytes);
            at += bytes;
        }
    }

    std::span<const MemoryCopy> copies_;
    std::vector<std::size_t> ends_;
    std::size_t total_ = 0;
    std::atomic<std::size_t> next_{0};
};

class Helpers {
public:
    Helpers() {
        const int cores = platform::usableCores();
        try {
            for (int i = 1; i < std::min(cores <= 4 ? cores : std::max(cores / 2, 4), kMostThreads); ++i) {
                std::thread([this] { serve(); }).detach();
            }
        } catch (const std::system_error&) {
            return;  // Fewer helpers only make copies slower.
        }
    }

    /// The helpers serve one job at a time. A second caller does its own.
    void run(Job& job) {
        const std::unique_lock exclusive(jobMutex_, std::try_to_lock);
        if (!exclusive) {
            job.work();
            return;
        }
        job_ = &job;
        {
            const std::lock_guard lock(mutex_);
            ++generation_;
        }
        posted_.notify_all();
        job.work();
        job_ = nullptr;
        while (working_ != 0) std::this_thread::yield();
    }

private:
    [[noreturn]] void serve() {
        for (unsigned seen = 0;;) {
            const auto sleepAt = std::chrono::steady_clock::now() + kSpinTime;
            while (generation_ == seen && std::chrono::steady_clock::now() < sleepAt) std::this_thread::yield();
            if (generation_ == seen) {
                std::unique_lock lock(mutex_);
                posted_.wait(lock, [&] { return generation_ != seen; });
            }
            seen = generation_;
            ++working_;
            if (Job* job = job_) job->work();
            --working_;
        }
    }

    std::mutex jobMutex_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::atomic<unsigned> generation_{0};
    std::atomic<Job*> job_{nullptr};
    std::atomic<int> working_{0};
};

}  // namespace

void copyInParallel(std::span<const MemoryCopy> copies) {
    std::size_t total = 0;
    for (const MemoryCopy& copy : copies) total += copy.bytes;
    if (total < kSmallestSharedBytes) {
        for (const MemoryCopy& copy : copies) std::memcpy(copy.to, copy.from, copy.bytes);
        return;
    }
    static auto* const helpers = new Helpers();  // Never destroyed: its threads run until the process exits.
    Job job(copies);
    helpers->run(job);
}

}  // namespace bytelift
