// A launch of a fixture, as far as the cost model sees it.
#pragma once

#include "bytelift/internal/compiler.hpp"
#include "bytelift/internal/cost_model.hpp"
#include "support.hpp"

namespace bytelift::test {

inline constexpr DeviceCosts kTypicalGpu{.computeUnits = 80};
inline constexpr DeviceCosts kTypicalCpu{.isCpu = true, .computeUnits = 8};

struct LaunchValues {
    std::array<int, 3> size{1, 1, 1};
    int n = 0;             ///< The field n, and each integer that has no value of its own here.
    int m = n;             ///< The field m.
    int length = 1 << 30;  ///< Of each array.
};

struct MeasuredLaunch {
    Translation translation;
    LaunchShape shape;
    Footprint footprint;
    Nests nests;
    LaunchSizes sizes;

    MeasuredLaunch(const std::string& method, const LaunchValues& values);

    [[nodiscard]] std::vector<Estimate> ranked(const DeviceCosts& device) const {
        return rankSchedules(nests, sizes, device);
    }
    /// Throws if the kernel has no such form.
    [[nodiscard]] const NestSizes& sizesOf(const NestForm& form) const;
};

/// The inverse of keyOf. Throws for a word that it does not know.
Schedule scheduleOf(const std::string& key);

}  // namespace bytelift::test
