// How small a float can be, and so whether a device that flushes denormals computes with it as Java does.
#pragma once

#include <optional>
#include <span>

#include "ir/ir.hpp"

namespace bytelift::lower {

/// Holds for a float unless it is zero, infinite or NaN.
struct Magnitude {
    static constexpr int kLeastNormal = -126;
    int least = -149;  ///< It is at least 2^least, apart from its sign.
    int grain = -149;  ///< It is a multiple of 2^grain.
    int most = 128;    ///< It is at most 2^most.

    static Magnitude atLeast(int least);
    static Magnitude multipleOf(int grain);
    static Magnitude of(float constant);

    [[nodiscard]] bool isNormal() const { return least >= kLeastNormal; }
    /// No sum of such values is denormal, and each is again such a value.
    [[nodiscard]] bool isSummable() const { return grain >= kLeastNormal; }
    [[nodiscard]] Magnitude orElse(Magnitude other) const;
    [[nodiscard]] Magnitude andAlso(Magnitude other) const;
};

/// Whether flushing can change what a pure node gives.
bool mindsFlushing(const ir::Function& function, const ir::Node& node);

/// What is known of the float that `node` gives. Empty if, with such operands, flushing may change its result.
/// An operand that is not a float is described as if it were converted to one.
std::optional<Magnitude> magnitudeOf(const ir::Function& function, const ir::Node& node,
                                     std::span<const Magnitude> operands);

}  // namespace bytelift::lower
