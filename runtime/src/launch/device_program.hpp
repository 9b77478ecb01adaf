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
/// does so again for a grid with an offset.
struct Warmth {
    std::atomic<bool> whole{false};
    std::atomic<bool> sliced{false};
};

/// A configuration, and what to do with its time.
struct Assignment : Configuration {
    Choice choice;
    std::shared_ptr<Tuning> tuning;  ///< Null when the time decides nothing.
    Warmth* warmth = nullptr;
    Seconds estimate{};        ///< The cost model's, for one pass. Zero if it has none.
    Seconds estimateOnHost{};  ///< See Ranking::secondsOnHost.
    Seconds loss{};            ///< What the cost model says that a variant which only stands in adds to that.
    /// The device's time for an earlier such launch, if that was brief and the data cannot change it. Else zero.
    std::unique_ptr<std::atomic<std::chrono::nanoseconds>> briefTime =
        std::make_unique<std::atomic<std::chrono::nanoseconds>>();
    bool isFinal = false;  ///< The variant is exact, and tuning is over.

    /// Than the variant that it stands in for.
    [[nodiscard]] bool isClearlyWorse() const;
    [[nodiscard]] bool isBrief() const { return briefTime->load().count() > 0; }
};

/// Any thread may use it.
class DeviceProgram {
public:
    struct Answer {
        std::shared_ptr<const Assignment> config;
        bool learnsFromTime = false;
        bool wantsTime = false;  ///< Even if the launch must be slowed a little to measure it.
        int launches = 1;        ///< That such a time would stand for.
    };

    /// A launch whose time the device will tell.
    struct PendingTime {
        std::shared_ptr<const Assignment> config;
        std::shared_ptr<const KernelTimer> timer;
        Timing timing;
        int passes = 1;
        Workload workload;
    };

    DeviceProgram(Device& device, const KernelCode& code);

    /// Reuses an earlier answer when nothing that it rests on differs. A positive `windowGroup` asks for a windowed
    /// variant, and bounds an open group.
    Answer configure(const LaunchRequest& request, bool constantMemory, int windowGroup, LaunchReport& report);

    /// Throws Refusal once launches have shown that `hostThreads` would be far quicker than the device's stand-in for
    /// doubles.
    void requireWorthwhile(int hostThreads) const;

    /// Returns whether configuring again can help.
    bool recordRefusal(const Configuration& config);

    /// `workload` may be empty. Returns whether a faster way to run such launches is still being sought.
    bool recordTime(const Answer& answer, const Timing& timing, int passes, Workload workload);
    /// The same, once the launch has ended. It waits if too many have yet to.
    bool expectTime(PendingTime pending);

    /// Errs on the long side. Empty before the first launch with a workload.
    std::optional<Seconds> expectedTime(const Workload& workload);
    /// The same, but empty also while the only time may be mostly a compiler's.
    std::optional<Seconds> expectedWarmTime(const Workload& workload);

    /// How many times its estimate the last long launch took.
    [[nodiscard]] double slowdown() const { return slowdown_.load(std::memory_order_relaxed); }

    /// Of any launch. Only a hint, and infinite at first.
    [[nodiscard]] Seconds lastTime() const { return Seconds(lastSeconds_.load(std::memory_order_relaxed)); }

    KernelLimits limits(std::span<const std::int64_t> inputs);
    std::string source(int index);

private:
    /// What follows from the values that a configuration rests on.
    struct Question {
        Size3 globalSize{};
        TuningMode mode = TuningMode::On;
        bool constantMemory = false;
        int windowGroup = 0;
        Footprint footprint;
        ScheduleChoices choices;
        std::span<const GroupBounds> groups;
        std::shared_ptr<Tuning> tuning;

        std::shared_ptr<const Assignment> answer;
        std::uint64_t answeredAt = 0;  ///< See `changes_`.
        int untimedLaunches = 0;
    };
    using Key = std::vector<std::int64_t>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };

    Question& find(const LaunchRequest& request, bool constantMemory, int windowGroup);
    void makeKey(const LaunchRequest& request, bool constantMemory, int windowGroup);
    Question ask(const LaunchRequest& request, bool constantMemory, int windowGroup);
    std::shared_ptr<const Assignment> assign(const Question& question, const LaunchRequest& request, Choice choice,
                                             LaunchReport& report);
    std::shared_ptr<const Assignment> findChallenger(const Question& question, const LaunchRequest& request,
                                                     LaunchReport& report);
    [[nodiscard]] bool wantsTime(const Assignment& config, bool isSampled) const;
    void noteTime(const Assignment& config, const Timing& timing, int passes);
    bool learn(const Assignment& config, const Timing& timing, Workload workload);
    bool paysForBuild(const Assignment& config, const Timing& timing);
    void collectTimes();
    void recordTrial(const Assignment& config, const Timing& timing);
    void keepStanding(Tuning& tuning);
    void logChoice(const Question& question, const Assignment& config, std::string_view reason) const;

    Device* device_;
    const KernelCode* code_;
    const KernelInterface* kernel_;
    std::mutex mutex_;
    Variants variants_;
    ScheduleChooser chooser_;
    Configurator configurator_;
    Tuner tuner_;
    std::unordered_map<Key, Question, KeyHash> questions_;
    Key key_;
    std::uint64_t changes_ = 1;  ///< Counts the events that may outdate an answer.
    TuningMode lastMode_ = TuningMode::On;
    std::deque<PendingTime> pending_;
    std::map<std::tuple<int, Size3, bool>, Warmth> warmth_;
    unsigned turns_ = 0;  ///< For TuningMode::Each.
    bool hasRunInexact_ = false;
    std::vector<std::pair<Schedule, Seconds>> timeWithout_;  ///< By the schedule that launches wanted and lacked.
    Workload lastWorkload_;
    Seconds lastWorkloadTime_{};
    bool isWorkloadTimeWarm_ = false;
    std::atomic<double> slowdown_{4};
    HostRace hostRace_;
    std::atomic<double> lastSeconds_{Seconds::max().count()};
};

}  // namespace bytelift
