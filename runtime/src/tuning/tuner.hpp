// The contests of one kernel on one device, and their states on disk.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bytelift/runtime/launch.hpp"
#include "device/device.hpp"
#include "tuning/contest.hpp"

namespace bytelift {

/// Launches that are alike enough for the same way to be fastest.
struct LaunchKind {
    std::array<int, 3> magnitudes{};  ///< The power of two nearest to each global size.
    std::array<int, 3> givenGroup{};  ///< Zeros if the runtime chooses the group.
    std::vector<bool> proved;
    std::vector<Schedule> schedules;
    int groups = 1;

    bool operator==(const LaunchKind&) const = default;
};

struct Tuning {
    LaunchKind kind;
    Contest contest;
    bool isRemembered = false;  ///< An earlier process began it.
    bool isUnreported = false;  ///< The log has yet to hear of its outcome.
    int challengerVariant = 0;
    std::string challengerText;
};

/// Not thread-safe.
class Tuner {
public:
    Tuner(const Device& device, const KernelCode& code) : device_(&device), code_(&code) {}

    /// Null when a kernel has had too many kinds of launch.
    std::shared_ptr<Tuning> find(const LaunchKind& kind);

    /// Writes the state to the cache, in the background.
    void remember(const Tuning& tuning);

private:
    std::string keyOf(const LaunchKind& kind);
    ContestState recall(const LaunchKind& kind);

    const Device* device_;
    const KernelCode* code_;
    std::string identity_;
    std::vector<std::shared_ptr<Tuning>> tunings_;
};

}  // namespace bytelift
