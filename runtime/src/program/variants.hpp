// Chooses which source text of a kernel a launch runs, and bounds the number that are built.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "program/built_variant.hpp"

namespace bytelift {

/// Not thread-safe. What it returns lives as long as it does.
class Variants {
public:
    enum class State : std::uint8_t { Ready, Building, Unavailable };

    Variants(Device& device, const KernelCode& code) : device_(&device), code_(&code) {}

    /// The index of a variant that assumes no more than `wanted` does, and has its schedule or none. It is built now if
    /// that is worth it. Throws Refusal or cl::Error.
    int select(const VariantSpec& wanted, LaunchReport& report);

    /// The index of the best built variant that can stand in for `wanted` and has one of `schedules`, or -1.
    [[nodiscard]] int findSubstitute(const VariantSpec& wanted, std::span<const Schedule> schedules) const;

    /// Records a launch that ran a worse variant than `wanted`. Returns whether that is now worth a build.
    bool chargeInexact(const VariantSpec& wanted, std::chrono::nanoseconds kernelTime);

    /// Starts to build `wanted` in the background, unless another build is under way. One that is only on trial does
    /// not count against the bound on exact builds, and is not cached until save().
    State prepare(const VariantSpec& wanted, bool isOnTrial);

    /// Takes in a background build that has ended, and returns how long it took. Else returns zero.
    std::chrono::nanoseconds collect();

    /// For a schedule whose code the device cannot run.
    void giveUp(const Schedule& schedule) { failedSchedules_.push_back(schedule); }
    [[nodiscard]] bool canUse(const Schedule& schedule) const;
    /// Why select() last failed to build a schedule, or empty.
    [[nodiscard]] const std::string& scheduleError() const { return scheduleError_; }

    /// Caches a variant, in the background.
    void save(int index);

    /// True once for each variant.
    bool claimFirstUse(int index);

    [[nodiscard]] BuiltVariant& at(int index) const { return *built_.at(static_cast<std::size_t>(index)).variant; }
    [[nodiscard]] std::chrono::nanoseconds slowestBuild() const { return slowestBuild_; }
    [[nodiscard]] int size() const { return static_cast<int>(built_.size()); }

private:
    struct Built {
        std::shared_ptr<BuiltVariant> variant;
        bool isUsed = false;
    };
    struct Pending;

    [[nodiscard]] int bestBuilt(const VariantSpec& wanted) const;
    [[nodiscard]] bool isWorthBuilding(const VariantSpec& wanted) const;
    [[nodiscard]] bool hasFailed(const VariantSpec& wanted) const;
    [[nodiscard]] bool mayBuildExact() const;
    int selectScheduled(const VariantSpec& wanted, LaunchReport& report);
    int selectAsWritten(const VariantSpec& wanted, LaunchReport& report);
    int build(const VariantSpec& variant, LaunchReport& report);
    void add(std::shared_ptr<BuiltVariant> variant, std::chrono::nanoseconds buildTime, bool isOnTrial);

    Device* device_;
    const KernelCode* code_;
    std::vector<Built> built_;
    std::shared_ptr<Pending> pending_;
    std::string rejection_;  ///< A driver that rejects the kernel as written is not asked again.
    std::vector<Schedule> failedSchedules_;
    std::string scheduleError_;
    int exactBuilds_ = 0;
    std::chrono::nanoseconds slowestBuild_{};
    std::chrono::nanoseconds inexactTime_{};
};

}  // namespace bytelift
