// The one thread that builds variants ahead of their use, and the gate that keeps the process from exiting under a
// driver's compiler, whose static objects would be destroyed beneath it.
#pragma once

#include <functional>

namespace bytelift {

/// Jobs run in order, on a large stack. The thread ends when it has none left. What a job throws is logged.
void runInBackground(std::function<void()> job);

/// The same, but once a second has passed without a launch or a build, or else at the exit if there is time.
void runWhenIdle(std::function<void()> job);

/// Held during a launch, which keeps idle jobs waiting.
class RunningLaunch {
public:
    RunningLaunch();
    ~RunningLaunch();
    RunningLaunch(const RunningLaunch&) = delete;
    RunningLaunch& operator=(const RunningLaunch&) = delete;
};

/// Held during a build. Throws Refusal once the process has begun to exit.
class BuildPermit {
public:
    BuildPermit();
    ~BuildPermit();
    BuildPermit(const BuildPermit&) = delete;
    BuildPermit& operator=(const BuildPermit&) = delete;
};

}  // namespace bytelift
