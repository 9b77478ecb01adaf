// The sizes of a nest, as a range program.
#pragma once

#include <map>

#include "analysis/accesses.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

class NestRanges {
public:
    explicit NestRanges(const Draft& draft) : draft_(draft), kernel_(draft.kernel), forms_(kernel_) {}

    [[nodiscard]] analysis::RangeProgram& program() { return program_; }
    /// For any item and iteration. It knows nothing of branches.
    RangeId of(ir::Value value);
    RangeId tripsOf(const analysis::CountedLoop& counted);
    /// The iterations from the earliest start of any item to the latest bound.
    RangeId spanOf(const analysis::CountedLoop& counted);
    /// `trips` are the subject's, if it is the counter of `loop`.
    Separation separationOf(const analysis::Distance& distance, const analysis::CountedLoop* loop, RangeId trips);

private:
    RangeId compute(ir::Value value);
    RangeId of(const analysis::Affine& form);
    RangeId distance(ir::Value from, ir::Value to, int depth);
    RangeId iterationsOver(const analysis::CountedLoop& counted, RangeId distance);

    const Draft& draft_;
    const ir::Function& kernel_;
    analysis::AffineForms forms_;
    analysis::RangeProgram program_;
    std::map<ir::Value, RangeId> ranges_;
};

}  // namespace bytelift::schedule
