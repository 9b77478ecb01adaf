#pragma once

#include "analysis/counted_loop.hpp"
#include "ir/copier.hpp"
#include "variant/variant_passes.hpp"

namespace bytelift::variant {

/// The base of passes that reshape counted loops. A state is a value for each of a loop's carried values.
class LoopCopier : public ir::Copier {
public:
    explicit LoopCopier(Draft& draft) : Copier(draft.kernel, draft.fastMath), draft_(draft) {}

protected:
    /// Whether the loop goes on from `state`.
    ir::Value test(const analysis::CountedLoop& counted, const ir::Values& state);
    /// Copies one iteration without its test, and gives the next state.
    ir::Values iterate(const analysis::CountedLoop& counted, const ir::Values& state);
    /// Copies the way out of the loop. Control does not go on.
    bool finish(const analysis::CountedLoop& counted, const ir::Values& state);
    /// As a long, which may be zero or negative for none.
    ir::Value iterationsOf(const analysis::CountedLoop& counted);

    Draft& draft() { return draft_; }

private:
    void open(const analysis::CountedLoop& counted, const ir::Values& state);

    Draft& draft_;
};

}  // namespace bytelift::variant
