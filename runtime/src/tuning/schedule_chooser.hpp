// Asks the cost model for the schedules of a launch, and keeps its answers for launches that are alike.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "bytelift/internal/cost_model.hpp"
#include "bytelift/runtime/devices.hpp"
#include "bytelift/runtime/launch.hpp"

namespace bytelift {

struct Ranking {
    std::vector<Schedule> contenders{{}};  ///< Those worth timing, the first choice first.
    /// Those that may serve while a better one is built, or when it cannot be, best first. The kernel as written is
    /// last.
    std::vector<Schedule> substitutes{{}};
    std::vector<double> losses{0};  ///< By substitute: its estimated seconds beyond the first choice's.
    double secondsAsWritten = 0;    ///< Its estimate for one pass, with a guess for loops of unknown length.
    double speedUp = 1;             ///< That over the first choice's.
    std::string whyAsWritten;
    double seconds = 0;  ///< The first choice's estimate for one pass. Zero if the length of some loop is not known.
    double secondsOnHost = 0;  ///< The same as written, on one core. Only where the device lacks the kernel's doubles.

    /// Whether the kernel as written is worth a trial against a schedule whose pass takes this long. A driver optimises
    /// it in ways that the model does not know, and a schedule may be much slower than its estimate.
    [[nodiscard]] bool asWrittenMayBeat(double measured) const {
        constexpr double kMargin = 5;
        return speedUp <= kMargin || (seconds > 0 && secondsAsWritten <= kMargin * measured);
    }
};

/// What one launch may choose from.
struct ScheduleChoices {
    std::shared_ptr<const Nests> nests = std::make_shared<Nests>();
    LaunchSizes sizes;
    std::shared_ptr<const Ranking> ranking = std::make_shared<Ranking>();
};

/// Not thread-safe.
class ScheduleChooser {
public:
    ScheduleChooser(const DeviceInfo& device, const KernelInterface& kernel);

    ScheduleChoices choose(const LaunchRequest& request, const Footprint& footprint);
    /// The same for a kernel that uses its work group.
    ScheduleChoices chooseForGroups(const LaunchRequest& request, const Footprint& footprint,
                                    const std::array<int, 3>& group);
    /// The inputs that footprints and choices have depended on so far.
    [[nodiscard]] const std::set<int>& inputs() const { return inputs_; }

private:
    void noteInputs(const std::vector<RangeStep>& steps);
    std::shared_ptr<const Nests> nestsFor(const std::vector<bool>& proved);

    const DeviceInfo* device_;
    const KernelInterface* kernel_;
    std::set<int> inputs_;
    std::map<std::vector<bool>, std::shared_ptr<const Nests>> nests_;
    std::map<std::tuple<std::vector<bool>, std::vector<int>, TilingMode, TuningMode>, std::shared_ptr<const Ranking>>
        rankings_;
};

}  // namespace bytelift
