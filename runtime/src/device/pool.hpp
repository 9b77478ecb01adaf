// Objects that are costly to make, lent to one thread at a time.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace bytelift {

template <typename T>
class Pool {
public:
    struct Return {
        Pool* pool = nullptr;
        void operator()(T* item) const { pool->giveBack(std::unique_ptr<T>(item)); }
    };
    using Loan = std::unique_ptr<T, Return>;

    explicit Pool(std::size_t capacity) : capacity_(capacity) { idle_.reserve(capacity); }

    /// Waits while all are on loan. `arguments` construct a new one.
    template <typename... Arguments>
    Loan borrow(const Arguments&... arguments) {
        std::unique_lock lock(mutex_);
        returned_.wait(lock, [&] { return !idle_.empty() || made_ < capacity_; });
        if (idle_.empty()) {
            idle_.push_back(std::make_unique<T>(arguments...));
            ++made_;
        }
        Loan loan(idle_.back().release(), Return{this});
        idle_.pop_back();
        return loan;
    }

private:
    void giveBack(std::unique_ptr<T> item) {
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(item));
        returned_.notify_one();
    }

    std::size_t capacity_;
    std::size_t made_ = 0;
    std::vector<std::unique_ptr<T>> idle_;
    std::mutex mutex_;
    std::condition_variable returned_;
};

}  // namespace bytelift
