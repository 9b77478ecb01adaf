// Running a translated kernel on a device.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/internal/compiler.hpp"
#include "bytelift/runtime/arrays.hpp"

namespace bytelift {

/// Its compiler may be called on any thread, even after the kernel is gone.
struct KernelCode {
    std::string name;  ///< For messages.
    std::shared_ptr<const KernelInterface> interface;
    std::filesystem::path cacheFolder;  ///< Empty when built programs are not kept on disk.
    bool narrowScalars = false;         ///< Inputs of one and two bytes are passed as they are, not as ints.
    bool mayFlushDenormals = false;     ///< On a device that lacks them.
};

struct KernelLimits {
    int maxGroupSize = 1;
    int preferredGroupMultiple = 1;
    std::int64_t localBytes = 0;
    std::int64_t privateBytes = 0;
};

class DeviceProgram;

/// A kernel with the variants built of it on each device. Any thread may use it.
class Kernel {
public:
    explicit Kernel(KernelCode code);
    ~Kernel();
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

    [[nodiscard]] const KernelCode& code() const { return code_; }

    /// The source of the variant that a launch on `device` reported, or for -1 of the kernel with every check.
    [[nodiscard]] std::string source(int device, int variant) const;

    /// The limits that hold for every variant built so far; builds one if there is none. Throws Refusal.
    [[nodiscard]] KernelLimits limits(int device, std::span<const std::int64_t> inputs) const;

    [[nodiscard]] DeviceProgram& on(int device) const;

private:
    KernelCode code_;
    std::vector<std::unique_ptr<DeviceProgram>> programs_;
};

enum class GroupSize : std::uint8_t {
    Open,       ///< The runtime chooses.
    Given,      ///< The shape's local size, or BadGroupSize.
    Preferred,  ///< The shape's local size if the kernel allows it, else as Open.
    Required,   ///< As Given, but the error suggests no other size, which could cost a build.
};

/// Whether a kernel may run otherwise than as written.
enum class TilingMode : std::uint8_t {
    On,
    Off,
    AsOnGpu,  ///< For tests: schedules as for a GPU that any range fills, so that a CPU device runs that code too.
};

/// How the variant and an open group size are chosen.
enum class TuningMode : std::uint8_t {
    On,    ///< By timing launches. Variants are built in the background while another can serve.
    Off,   ///< By the cost model alone. A launch waits for its variant.
    Each,  ///< For tests: launches cycle through all candidates, and wait for their variants.
    /// The same with schedules that are drawn at random. One that cannot be built is an error.
    Sample,
};

/// Whether a launch's own time is wanted even if it is queued, or runs behind queued ones. That takes microseconds.
enum class TimeWanted : std::uint8_t {
    No,
    Roughly,  ///< For a brief launch, the time of an earlier one with the same configuration will do.
    Exactly,
};

struct LaunchRequest {
    int device = 0;
    int dimensions = 1;
    LaunchShape shape;  ///< At least one work item and one pass.
    GroupSize groupSize = GroupSize::Open;
    TilingMode tiling = TilingMode::On;
    TuningMode tuning = TuningMode::On;
    bool countsByArray = false;
    /// Lets it return before it has run, if it cannot fail and writes only Explicit and Scratch arrays.
    bool mayQueue = false;
    TimeWanted timeWanted = TimeWanted::No;
    int hostThreads = 0;  ///< The JVM threads that could run it instead. With 0, it is never refused for being slow.
    std::span<const std::int64_t> inputs;
    /// By buffer: how many of the host's arrays, taken in order, lie back to back in it. Either each of them has a
    /// Resident or none has.
    std::span<const std::int64_t> arrayCounts;
};

/// The time of a launch that was only queued.
class KernelTimer;

/// Waits for the launch. Throws DeviceError.
std::chrono::nanoseconds awaitKernelTime(const KernelTimer& timer);

struct LaunchReport {
    std::array<int, 3> localSize{};
    int variant = 0;
    int completedPasses = 0;
    bool built = false;  ///< No launch has used the variant before.
    bool isTuning = false;
    std::chrono::nanoseconds buildTime{};
    std::chrono::nanoseconds uploadTime{};
    std::chrono::nanoseconds kernelTime{};
    std::chrono::nanoseconds downloadTime{};
    TransferCounts transfers;
    std::optional<FailureRecord> failure;
    bool isQueued = false;
    std::shared_ptr<const KernelTimer> timer;  ///< For a queued launch that wants its time.
};

/// Follows a launch that waits. Either may be empty. Nothing is pinned while they are called.
struct Observer {
    /// Hears how many passes have finished. Returning false drops those not yet queued.
    std::function<bool(int completedPasses)> onPasses;
    /// Asked between the cuts of a long pass. The items that have not run by then never do.
    std::function<bool()> mustStop;
};

/// Runs all passes and waits for them, unless it may queue them. Throws Refusal, BadGroupSize or DeviceError.
LaunchReport launch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host,
                    const Observer& observer = {});

/// Waits for the builds that are under way, and refuses new ones. It also runs from `atexit`, but by then a driver may
/// have destroyed some of what its compiler uses.
void prepareForExit();

/// A launch whose implicit inputs are captured now, and that runs later, on any thread.
class CapturedLaunch {
public:
    /// Every array that the host may change meanwhile needs a Resident. Unless `isNext`, earlier captured launches may
    /// still be using the arrays, but nothing else may. Throws Refusal or BadGroupSize.
    CapturedLaunch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host, bool isNext);

    /// A launch that never ran must also be destroyed in its turn.
    ~CapturedLaunch();
    CapturedLaunch(const CapturedLaunch&) = delete;
    CapturedLaunch& operator=(const CapturedLaunch&) = delete;

    /// Call once, when the earlier launches that share its arrays are over.
    LaunchReport run(Pinner& pinner, const Observer& observer = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bytelift
