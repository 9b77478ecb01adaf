// What one device knows of one kernel: its variants, its tuning, its last plan and how long it took.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "launch/planner.hpp"
#include "launch/workload.hpp"
#include "tuning/tuner.hpp"

namespace bytelift {

/// Whether one variant has run with one group shape. Until it has, a driver may compile during the launch, and PoCL
/// does so again for a grid with an offset.
struct Warmth {
    std::atomic<bool> whole{false};
    std::atomic<bool> sliced{false};
};

/// A plan, and what to do with its time.
struct Assignment : Plan {
    Choice choice;
    std::shared_ptr<Tuning> tuning;  ///< Null when the time decides nothing.
    Warmth* warmth = nullptr;
    bool isFinal = false;  ///< The variant is exact, and tuning is over.
};

/// Any thread may use it.
class DeviceProgram {
public:
    DeviceProgram(Device& device, const KernelCode& code);

    /// Reuses the last plan when nothing that it rests on has changed. A positive `windowGroup` asks for a windowed
    /// variant, and bounds an open group.
    std::shared_ptr<const Assignment> plan(const LaunchRequest& request, bool constantMemory, int windowGroup,
                                           LaunchReport& report);

    /// Returns whether planning again can help.
    bool recordRefusal(const Plan& plan);

    /// `workload` may be empty. Returns whether a faster way to run such launches is still being sought.
    bool recordTime(const Assignment& plan, const Timing& timing, Workload workload);

    /// Errs on the long side. Empty before the first launch with a workload.
    std::optional<Seconds> expectedTime(const Workload& workload);

    /// Of any launch. Only a hint, and infinite at first.
    [[nodiscard]] Seconds lastTime() const { return Seconds(lastSeconds_.load(std::memory_order_relaxed)); }

    KernelLimits limits(std::span<const std::int64_t> inputs);
    std::string source(int index);

private:
    /// What a plan rests on, and what follows from that alone.
    struct Question {
        LaunchShape shape;
        GroupSize groupSize = GroupSize::Open;
        TilingMode tiling = TilingMode::On;
        TuningMode mode = TuningMode::On;
        bool constantMemory = false;
        int windowGroup = 0;
        std::vector<std::int64_t> inputs;

        Footprint footprint;
        ScheduleChoices choices;
        std::span<const GroupBounds> groups;
        std::shared_ptr<Tuning> tuning;
    };

    [[nodiscard]] bool isLastQuestion(const LaunchRequest& request, bool constantMemory, int windowGroup) const;
    void ask(const LaunchRequest& request, bool constantMemory, int windowGroup);
    std::shared_ptr<const Assignment> assign(const LaunchRequest& request, Choice choice, LaunchReport& report);
    std::shared_ptr<const Assignment> findChallenger(const LaunchRequest& request, LaunchReport& report);
    void recordTrial(const Assignment& plan, const Timing& timing);
    void keepStanding(Tuning& tuning);
    void logChoice(const Assignment& plan, std::string_view reason) const;

    Device* device_;
    const KernelCode* code_;
    const KernelInterface* kernel_;
    std::mutex mutex_;
    Variants variants_;
    ScheduleChooser chooser_;
    Planner planner_;
    Tuner tuner_;
    std::optional<Question> question_;
    std::shared_ptr<const Assignment> lastPlan_;
    std::map<std::tuple<int, Size3, bool>, Warmth> warmth_;
    unsigned turns_ = 0;  ///< For TuningMode::Each.
    bool hasRunInexact_ = false;
    Workload lastWorkload_;
    Seconds lastWorkloadTime_{};
    std::atomic<double> lastSeconds_{Seconds::max().count()};
};

}  // namespace bytelift
