// What one device knows of one kernel: its variants, its tuning, its recent configurations and their times.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "launch/configurator.hpp"
#include "launch/kernel_timer.hpp"
#include "launch/workload.hpp"
#include "tuning/host_race.hpp"
#include "tuning/tuner.hpp"

namespace bytelift {

/// Whether one variant has run with one group shape. Until it has, a driver may compile during the launch, and PoCL
/// does so again for an NDRange with an offset.
struct WarmUp {
    std::atomic<bool> whole{false};
    std::atomic<bool> sliced{false};
};

/// A configuration, with its predicted time and the tuning that its measured time goes to.
struct TunedConfiguration : Configuration {
    Choice choice;
    std::shared_ptr<Tuning> tuning;  ///< Null when the time decides nothing.
    WarmUp* warmUp = nullptr;
    Seconds estimate{};        ///< The cost model's, for one pass. Zero if it has none.
    Seconds longestCompile{};  ///< What the driver may add to its first launch.
    Seconds estimateOnHost{};  ///< See Ranking::secondsOnHost.
    Seconds loss{};            ///< How much longer a stand-in should take than the wanted variant.
    /// The device's time for an earlier such launch, if that was brief and the data cannot change it. Else zero.
    std::unique_ptr<std::atomic<std::chrono::nanoseconds>> briefTime =
        std::make_unique<std::atomic<std::chrono::nanoseconds>>();
    bool isFinal = false;  ///< The variant is exact, and tuning is over.

    /// Whether it is a stand-in that has more checks than the wanted variant, or a slower schedule.
    [[nodiscard]] bool isClearlyWorse() const;
    [[nodiscard]] bool isBrief() const { return briefTime->load().count() > 0; }
};

/// Any thread may use it.
class DeviceProgram {
public:
    struct Decision {
        std::shared_ptr<const TunedConfiguration> config;
        bool learnsFromTime = false;
        bool wantsTime = false;  ///< Measure it, even if that slows it a little.
        int launches = 1;        ///< This one, and the untimed ones since the last sample.
    };

    /// A queued launch whose time is not known yet.
    struct PendingTime {
        std::shared_ptr<const TunedConfiguration> config;
        std::shared_ptr<const KernelTimer> timer;
        Timing timing;
        int passes = 1;
        Workload workload;
    };

    DeviceProgram(Device& device, const KernelCode& code);

    /// Reuses the configuration of an earlier launch with the same Key. A positive `windowGroup` asks for a windowed
    /// variant, and bounds an open group.
    Decision configure(const LaunchRequest& request, bool constantMemory, int windowGroup, LaunchReport& report);

    /// Throws Refusal once launches have shown that `hostThreads` would be far quicker than the device's stand-in for
    /// doubles.
    void requireWorthwhile(int hostThreads) const;

    /// Returns whether configuring again can help.
    bool recordRejectedGroup(const Configuration& config);

    /// `workload` may be empty. Returns whether a faster way to run such launches is still being sought.
    bool recordTime(const Decision& decision, const Timing& timing, int passes, Workload workload);
    /// The same, once the launch has ended. It waits if too many have yet to.
    bool expectTime(PendingTime pending);

    /// An estimate that errs on the long side. Empty before the first launch with a workload.
    std::optional<Seconds> expectedTime(const Workload& workload);
    /// The same, but empty also while the only time may be mostly a compiler's.
    std::optional<Seconds> expectedWarmTime(const Workload& workload);

    /// How many times its estimate the last long launch took.
    [[nodiscard]] double slowdown() const { return slowdown_.load(std::memory_order_relaxed); }

    /// The time of the last launch, whatever its size. Infinite at first.
    [[nodiscard]] Seconds lastTime() const { return Seconds(lastSeconds_.load(std::memory_order_relaxed)); }

    KernelLimits limits(std::span<const std::int64_t> inputs);
    std::string source(int index);

private:
    /// All that is derived from one Key: the sizes, modes and inputs that a configuration depends on.
    struct CacheEntry {
        Size3 globalSize{};
        TuningMode mode = TuningMode::On;
        bool constantMemory = false;
        int windowGroup = 0;
        Footprint footprint;
        ScheduleChoices choices;
        std::span<const GroupBounds> groups;
        std::shared_ptr<Tuning> tuning;

        std::shared_ptr<const TunedConfiguration> config;
        std::uint64_t configuredAt = 0;  ///< See `changes_`.
        int untimedLaunches = 0;
    };
    using Key = std::vector<std::int64_t>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };

    CacheEntry& find(const LaunchRequest& request, bool constantMemory, int windowGroup);
    void makeKey(const LaunchRequest& request, bool constantMemory, int windowGroup);
    CacheEntry makeEntry(const LaunchRequest& request, bool constantMemory, int windowGroup);
    std::shared_ptr<const TunedConfiguration> configureChoice(const CacheEntry& entry, const LaunchRequest& request,
                                                              Choice choice, LaunchReport& report);
    std::shared_ptr<const TunedConfiguration> findChallenger(const CacheEntry& entry, const LaunchRequest& request,
                                                             LaunchReport& report);
    [[nodiscard]] bool wantsTime(const TunedConfiguration& config, bool isSampled) const;
    void noteTime(const TunedConfiguration& config, const Timing& timing, int passes);
    bool learn(const TunedConfiguration& config, const Timing& timing, Workload workload);
    bool paysForBuild(const TunedConfiguration& config, const Timing& timing);
    void collectTimes();
    void recordTrial(const TunedConfiguration& config, const Timing& timing);
    void saveTuning(Tuning& tuning);
    void logChoice(const CacheEntry& entry, const TunedConfiguration& config, std::string_view reason) const;

    Device* device_;
    const KernelCode* code_;
    const KernelInterface* kernel_;
    std::mutex mutex_;
    Variants variants_;
    ScheduleChooser chooser_;
    Configurator configurator_;
    Tuner tuner_;
    std::unordered_map<Key, CacheEntry, KeyHash> cache_;
    Key key_;
    std::uint64_t changes_ = 1;  ///< Counts the events that may outdate a configuration.
    TuningMode lastMode_ = TuningMode::On;
    std::deque<PendingTime> pending_;
    std::map<std::tuple<int, Size3, bool>, WarmUp> warmUps_;
    unsigned cycle_ = 0;  ///< For TuningMode::Each.
    bool hasRunInexact_ = false;
    std::vector<std::pair<Schedule, Seconds>> timeWithout_;  ///< By unbuilt schedule: time spent in stand-ins.
    Workload lastWorkload_;
    Seconds lastWorkloadTime_{};
    bool isWorkloadTimeWarm_ = false;
    std::atomic<double> slowdown_{4};
    HostRace hostRace_;
    std::atomic<double> lastSeconds_{Seconds::max().count()};
};

}  // namespace bytelift
