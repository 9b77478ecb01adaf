// The ranges of indices, where intervals alone lose how two values relate: `tile[j - start]`, `a[k + 3]` in a loop
// that steps by 4 from a row's start, or `a[row + x + d]` after a test of `x + d`.
#pragma once

#include <map>

#include "analysis/counted_loop.hpp"
#include "analysis/value_ranges.hpp"
#include "analysis/variance.hpp"

namespace bytelift::analysis {

class IndexRanges {
public:
    IndexRanges(const ir::Function& function, const Conditions& conditions, const Variance& variance,
                ValueRanges& ranges, RangeProgram& program);

    RangeId of(ir::Value index, int context);

private:
    [[nodiscard]] bool varies(ir::Value value) const { return variance_.of(value) != 0; }
    [[nodiscard]] bool isRunning(ir::Value atom, int context) const;
    RangeId byIterations(Affine form, int context);
    RangeId byFact(const Affine& form, const Fact& fact, int context);

    const ir::Function& function_;
    const Conditions& conditions_;
    const Variance& variance_;
    ValueRanges& ranges_;
    RangeProgram& program_;
    AffineForms forms_;
    AffineForms testedWhole_;  ///< Keeps tested values as atoms, so that their narrowed ranges apply.
    std::map<ir::Value, Counting> counters_;
};

}  // namespace bytelift::analysis
