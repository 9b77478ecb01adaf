// What a launch's running time is likely to depend on. It decides whether arrays may be pinned while a kernel runs.
#pragma once

#include <vector>

#include "bytelift/runtime/launch.hpp"

namespace bytelift {

/// Sizes that may each be a loop bound: the work items of all passes, every integer input, and the largest element of
/// every small integer array, since parameters are often passed that way.
using Workload = std::vector<double>;

Workload workloadOf(const KernelInterface& kernel, const LaunchRequest& request, const HostMemory& host);

/// How many times longer than `earlier` the launch `now` may take, if the time grows with each size that has grown.
double growth(const Workload& earlier, const Workload& now);

}  // namespace bytelift
