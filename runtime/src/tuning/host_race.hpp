// Decides whether a kernel's launches are clearly slower on a device than they would be on the host's threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>

namespace bytelift {

/// Any thread may use it.
class HostRace {
public:
    /// Takes a launch's measured time, and the estimate for one of the host's cores.
    void record(std::chrono::duration<double> onDevice, std::chrono::duration<double> onCore) {
        const std::lock_guard lock(mutex_);
        const double ratio = onDevice / onCore;
        leastRatio_ = longLaunches_ == 0 ? ratio : std::min(leastRatio_, ratio);
        longLaunches_ = onDevice < kShortestTelling ? 0 : std::min(longLaunches_ + 1, kLaunchesInARow);
        shownRatio_ = longLaunches_ == kLaunchesInARow ? leastRatio_ : 0;
    }

    [[nodiscard]] bool isLost(int hostThreads) const { return shownRatio_ * hostThreads > kMargin; }

private:
    /// A shorter launch, or a single one, may only have been held up.
    static constexpr std::chrono::duration<double> kShortestTelling{0.1};
    static constexpr int kLaunchesInARow = 3;
    /// The estimate is for compiled code without checks, which a JVM may miss by several times.
    static constexpr double kMargin = 8;

    std::mutex mutex_;
    int longLaunches_ = 0;
    double leastRatio_ = 0;
    std::atomic<double> shownRatio_{0};
};

}  // namespace bytelift
