// Lets kernels use the host's own memory.
#pragma once

#include <optional>
#include <vector>

#include "launch/arguments.hpp"
#include "launch/plan.hpp"

namespace bytelift {

/// Pins and wraps the arrays that a plan leaves in place, if any, for as long as it lasts.
class InPlaceArrays {
public:
    InPlaceArrays(Mover& mover, const Operands& operands, const LaunchPlan& plan, Arguments& arguments);
    /// Waits for the kernels that may still use them.
    ~InPlaceArrays();
    InPlaceArrays(const InPlaceArrays&) = delete;
    InPlaceArrays& operator=(const InPlaceArrays&) = delete;

    /// Waits until the host's memory has the kernels' results.
    void finish(const Configuration& config);

private:
    struct Wrapper {
        std::size_t buffer;
        std::int64_t bytes;
        cl::Buffer memory;
    };

    Mover* mover_;
    std::optional<Pins> pins_;
    std::vector<Wrapper> wrappers_;  // After the pins: they must go first.
};

}  // namespace bytelift
