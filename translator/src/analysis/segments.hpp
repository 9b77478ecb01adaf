// Cuts a kernel at its barriers. A segment is a run of nodes that one item can complete before the next begins. What
// lies between segments is collective: barriers, the regions round them, and the jumps out of those regions.
#pragma once

#include "analysis/variance.hpp"
#include "ir/ir.hpp"

namespace bytelift::analysis {

class Segments {
public:
    Segments(const ir::Function& kernel, const std::vector<ir::Memory>& memories);

    /// Whether all items of a group take one path through the collective nodes.
    [[nodiscard]] bool areInStep() const { return areInStep_; }
    [[nodiscard]] bool isCollective(ir::Value node) const { return isCollective_[node]; }
    /// Whether it is the same for all items of a group.
    [[nodiscard]] bool isUniform(ir::Value value) const {
        return !variance_.differs(value, Variance::kItem | Variance::kWritten);
    }
    /// Whether a later segment had better work it out again, from ids and uniform values.
    [[nodiscard]] bool isRecomputed(ir::Value value) const { return isRecomputed_[value]; }
    /// Whether it outlives its segment, and must wait in memory.
    [[nodiscard]] bool isSpilled(ir::Value value) const { return isSpilled_[value]; }

private:
    [[nodiscard]] bool isForWholeGroup(ir::Value node) const;
    void cut(const ir::Body& body, std::size_t collectiveEnd);
    void addToSegment(ir::Value node);
    void addCollective(ir::Value node);
    void keepAvailable(ir::Value value);

    const ir::Function& kernel_;
    const std::vector<ir::Memory>& memories_;
    const Variance variance_;
    ir::PerValue<bool> isCollective_;
    ir::PerValue<bool> isRecomputed_;
    ir::PerValue<bool> isSpilled_;
    ir::PerValue<bool> isAvailable_;
    ir::PerValue<int> segmentOf_;  ///< From 1. Zero for leaves, and for what collective regions bind.
    int segment_ = 1;
    bool areInStep_ = true;
};

}  // namespace bytelift::analysis
