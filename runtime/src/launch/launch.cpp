#include "bytelift/runtime/launch.hpp"

#include "launch/execution.hpp"

namespace bytelift {

LaunchReport launch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host,
                    const PassObserver& observer) {
    return Execution(kernel, request, host).run(observer);
}

/// Owns what the request and the host's memory point to.
struct QueuedLaunch::State {
    State(Kernel& kernel, const LaunchRequest& asked, const HostMemory& memory)
        : inputs(asked.inputs.begin(), asked.inputs.end()),
          arrayCounts(asked.arrayCounts.begin(), asked.arrayCounts.end()),
          arrays(memory.arrays.begin(), memory.arrays.end()),
          request(withOwnValues(asked)),
          host{arrays, memory.pinner, memory.zeroCopy},
          execution(kernel, request, host) {}

    [[nodiscard]] LaunchRequest withOwnValues(LaunchRequest asked) const {
        asked.inputs = inputs;
        asked.arrayCounts = arrayCounts;
        return asked;
    }

    std::vector<std::int64_t> inputs;
    std::vector<std::int64_t> arrayCounts;
    std::vector<HostArray> arrays;
    LaunchRequest request;
    HostMemory host;
    Execution execution;
};

QueuedLaunch::QueuedLaunch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host, bool isNext)
    : state_(std::make_unique<State>(kernel, request, host)) {
    state_->execution.capture(isNext);
    state_->execution.announceWrites(1);
}

QueuedLaunch::~QueuedLaunch() {
    state_->execution.announceWrites(-1);
}

LaunchReport QueuedLaunch::run(Pinner& pinner, const PassObserver& observer) {
    state_->host.pinner = &pinner;
    return state_->execution.run(observer);
}

}  // namespace bytelift
