// Decides a launch's group size and variant.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bytelift/internal/cost_model.hpp"
#include "launch/configuration.hpp"
#include "program/variants.hpp"
#include "tuning/schedule_chooser.hpp"

namespace bytelift {

inline bool insistsOnGroup(const LaunchRequest& request) {
    return request.groupSize == GroupSize::Given || request.groupSize == GroupSize::Required;
}

struct Preference {
    bool constantMemory = false;
    bool windowed = false;
    const Footprint* footprint = nullptr;  ///< From Configurator::footprintOf, unless the kernel looks at its group.
    Schedule schedule;
    GroupBounds group;
    const ScheduleChoices* choices = nullptr;  ///< Null for the kernel as written and nothing else.
    bool waitsForBuild = true;                 ///< Even when a variant that is built already could stand in.
};

/// Not thread-safe.
class Configurator {
public:
    Configurator(const DeviceInfo& device, const KernelInterface& kernel, Variants& variants)
        : device_(&device), kernel_(&kernel), variants_(&variants) {}

    /// For a group of one item, and so for any group of a kernel that does not look at its own.
    [[nodiscard]] Footprint footprintOf(const LaunchRequest& request) const;

    /// The group that a kernel which looks at its own will get, unless it breaks a limit.
    [[nodiscard]] Size3 likelyGroup(const LaunchRequest& request, GroupBounds bounds) const;

    /// Whether the kernel as written should get groups that divide the range, and so needs no test for padding.
    [[nodiscard]] bool staysUnpadded(const LaunchRequest& request) const;

    /// May build. Throws Refusal, BadGroupSize or cl::Error.
    Configuration configure(const LaunchRequest& request, const Preference& preference, LaunchReport& report);

    /// Whether `built` can run the request's own group size, if it has one.
    [[nodiscard]] bool allowsGivenGroup(const LaunchRequest& request, const VariantSpec& built) const;

    /// Remembers that the driver rejected a group that its limits allow. Returns false if there is no smaller one.
    bool recordRejectedGroup(Size3 localSize);

    /// For when even a group of one was rejected, so that the size was not the cause.
    void forgetRejectedGroups();

    [[nodiscard]] int mostItems() const;

private:
    struct Context;
    struct BrokenLimit {
        std::string text;
        int mostItems;  ///< A bound for the next try.
    };
    struct Candidate {
        Configuration config;
        std::optional<BrokenLimit> broken;
    };

    Candidate attempt(const Context& context, Size3 localSize, const Schedule& schedule);
    Candidate attemptGiven(const Context& context, Size3 localSize);
    [[nodiscard]] static std::vector<ThreadGrid> threadsOf(const Context& context, const Schedule& schedule);
    template <typename ChooseGroup>
    Candidate attemptSchedules(const Context& context, const ChooseGroup& chooseGroup);
    Configuration configureOpen(const Context& context, int mostItems, bool mustDivide);
    [[nodiscard]] Size3 groupWithinArrays(const Context& context, GroupBounds bounds) const;
    [[nodiscard]] std::optional<BrokenLimit> checkShape(Size3 localSize) const;
    [[nodiscard]] int mostItemsForPrivateMemory() const;

    const DeviceInfo* device_;
    const KernelInterface* kernel_;
    Variants* variants_;
    /// What the driver has rejected: flat groups above one size, and other shapes above another.
    int mostFlatItems_ = std::numeric_limits<int>::max();
    int mostShapedItems_ = std::numeric_limits<int>::max();
};

}  // namespace bytelift
