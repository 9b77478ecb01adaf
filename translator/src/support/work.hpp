// A bound on the time and memory that one input can cost, whatever its shape. It counts steps and not seconds, so a
// kernel is accepted or refused alike on every machine. A step stands for about ten nanoseconds or two bytes.
#pragma once

#include <cstdint>

namespace bytelift {

/// While one exists, its thread may spend limits::kWork steps. One made inside another shares the outer one's steps.
class WorkLimit {
public:
    WorkLimit();
    WorkLimit(const WorkLimit&) = delete;
    WorkLimit& operator=(const WorkLimit&) = delete;
    ~WorkLimit();

    [[nodiscard]] static bool isReached();
    [[nodiscard]] static bool isMostlySpent();

private:
    bool isOutermost_;
};

/// While one exists, its thread's steps do not count towards a WorkLimit that was made before it.
class SeparateWork {
public:
    SeparateWork();
    SeparateWork(const SeparateWork&) = delete;
    SeparateWork& operator=(const SeparateWork&) = delete;
    ~SeparateWork();

private:
    bool wasRunning_;
    std::uint64_t steps_;
};

/// Refuses the kernel once the limit is reached, and from then on.
void spend(std::uint64_t steps);

/// As a member, it makes each copy of its owner count.
struct CostOfCopy {
    static constexpr int kSteps = 2;
    CostOfCopy() = default;
    CostOfCopy(const CostOfCopy& /*other*/) { spend(kSteps); }
    CostOfCopy(CostOfCopy&&) noexcept = default;
    CostOfCopy& operator=(const CostOfCopy& /*other*/) {
        spend(kSteps);
        return *this;
    }
    CostOfCopy& operator=(CostOfCopy&&) noexcept = default;
};

}  // namespace bytelift
