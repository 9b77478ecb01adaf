// Divergence analysis: what each value may vary with (its causes), and where control diverges. A value with no cause is
// uniform over the launch; one without kItem and kWritten over a group; one without an axis's bit along that axis.
#pragma once

#include <vector>

#include "bytelift/internal/nest.hpp"
#include "ir/ir.hpp"

namespace bytelift::analysis {

class Variance {
public:
    static constexpr Causes kItem = 1U << kMostAxes;  ///< A local or global id.
    static constexpr Causes kGroup = kItem << 1;      ///< A group id, or a tile's start.
    static constexpr Causes kPassId = kItem << 2;
    static constexpr Causes kLoaded = kItem << 3;
    static constexpr Causes kWritten = kItem << 4;  ///< Loaded from memory that the kernel writes.
    static constexpr Causes kReal = kItem << 5;     ///< Computed from a float or double.

    /// Where control diverges along one of the axes `together`, the results vary along all of them.
    Variance(const ir::Function& function, const std::vector<ir::Memory>& memories, Causes together = 0);

    [[nodiscard]] Causes of(ir::Value value) const { return causes_[value]; }
    [[nodiscard]] bool differs(ir::Value value, Causes with) const { return (causes_[value] & with) != 0; }
    /// The causes of divergence in a region: what decides an item's path through it, and when it leaves. The target of
    /// a jump and all regions that it leaves have the same causes.
    [[nodiscard]] Causes maskOf(ir::Value region) const { return masks_[region]; }
    /// The same for the function's own body, which Return and Fail leave.
    [[nodiscard]] Causes maskOfBody() const { return bodyMask_; }
    /// Loops count from 1, in the order of the text.
    [[nodiscard]] int numberOf(ir::Value loop) const { return numbers_[loop]; }

private:
    void walk(const ir::Body& body);
    void jump(const ir::Node& node);
    void add(Causes& to, Causes causes);
    void mask(ir::Value region, Causes causes);

    const ir::Function& function_;
    const std::vector<ir::Memory>& memories_;
    const Causes together_;
    const ir::Jumps jumps_;
    ir::PerValue<Causes> causes_;
    ir::PerValue<Causes> masks_;
    ir::PerValue<int> numbers_;
    std::vector<ir::Value> open_;
    Causes bodyMask_ = 0;
    bool changed_ = true;
};

/// See KernelInterface::hasOpenLoops.
bool hasOpenLoops(const ir::Module& module);

}  // namespace bytelift::analysis
