#pragma once

#include <functional>

#include "analysis/affine.hpp"
#include "bytelift/interface/ranges.hpp"
#include "ir/ir.hpp"
#include "support/interner.hpp"

namespace bytelift::analysis {

using RangeOp = RangeStep::Op;
using RangeOf = std::function<RangeId(ir::Value)>;

/// Writes a range program, each distinct step once.
class RangeProgram {
public:
    RangeId add(const RangeStep& step) { return steps_.intern(step); }
    RangeId constant(Interval values) { return add({.bounds = values}); }
    RangeId constant(std::int64_t value) { return constant(Interval{value, value}); }
    RangeId all(ir::Type type) { return constant(ir::valuesOf(type)); }
    RangeId none() { return constant(Interval{}); }

    RangeId apply(RangeOp op, RangeId left, RangeId right);
    RangeId single(RangeId range) { return add({.op = RangeOp::Single, .left = range}); }
    RangeId plus(RangeId range, std::int64_t amount) { return apply(RangeOp::Add, range, constant(amount)); }
    RangeId intersect(RangeId a, RangeId b) {
        return a == b ? a : apply(RangeOp::AtLeast, apply(RangeOp::AtMost, a, b), b);
    }
    RangeId wrap(RangeId exact, Interval values) { return add({.op = RangeOp::Wrap, .left = exact, .bounds = values}); }
    /// The part of `left` for which `left comparison right` may hold; with `isMirrored`, `right comparison left`.
    RangeId satisfying(RangeId left, ir::Op comparison, RangeId right, bool isMirrored = false);

    /// The values of a pure integer node.
    RangeId transfer(const ir::Function& function, ir::Value value, const RangeOf& rangeOf);
    /// The values of the sum itself, before any wrap-around.
    RangeId evaluate(const Affine& form, const RangeOf& rangeOf);
    /// The result of an addition, subtraction or multiplication before it wraps.
    RangeId unwrapped(const ir::Node& node, const RangeOf& rangeOf);
    /// Empty if that sum, difference or product surely fits its type.
    RangeId overflows(const ir::Node& node, const RangeOf& rangeOf);

    [[nodiscard]] std::vector<RangeStep> steps() const { return {steps_.begin(), steps_.end()}; }

private:
    RangeId shift(const ir::Function& function, const ir::Node& node, const RangeOf& rangeOf);

    Interner<RangeStep> steps_;
};

}  // namespace bytelift::analysis
