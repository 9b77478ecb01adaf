// Chooses which source text of a kernel a launch runs, and bounds the number that are built.
#pragma once

#include <chrono>
#include <deque>
#include <string>

#include "program/built_variant.hpp"

namespace bytelift {

/// Not thread-safe. What it returns lives as long as it does.
class Variants {
public:
    Variants(Device& device, const KernelCode& code) : device_(&device), code_(&code) {}

    /// The index of a variant that assumes no more than `wanted` does, and has its tiling or none.
    /// Throws Refusal or cl::Error.
    int select(const Variant& wanted, LaunchReport& report);

    /// Records a launch that ran more checks than it needed. Returns whether its own variant is now worth a build.
    bool chargeInexact(std::chrono::nanoseconds kernelTime);

    [[nodiscard]] BuiltVariant& at(int index) { return built_.at(static_cast<std::size_t>(index)); }
    [[nodiscard]] int size() const { return static_cast<int>(built_.size()); }

private:
    int bestBuilt(const Variant& wanted);
    int selectTiled(const Variant& wanted, LaunchReport& report);
    int selectUntiled(const Variant& wanted, LaunchReport& report);
    int build(const Variant& variant, LaunchReport& report);
    [[nodiscard]] bool mayBuildExact() const;

    Device* device_;
    const KernelCode* code_;
    std::deque<BuiltVariant> built_;
    std::string rejection_;  ///< A driver that rejects one variant is not asked again.
    bool tilingFailed_ = false;
    std::chrono::nanoseconds slowestBuild_{};
    std::chrono::nanoseconds inexactTime_{};
};

}  // namespace bytelift
