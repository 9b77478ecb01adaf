#pragma once

#include "analysis/counted_loop.hpp"
#include "ir/copier.hpp"

namespace bytelift::passes {

/// The base of passes that reshape counted loops. A state is a value for each of a loop's carried values.
class LoopCopier : public ir::Copier {
public:
    using Copier::Copier;

protected:
    /// Whether the loop goes on from `state`.
    ir::Value test(const analysis::CountedLoop& counted, const ir::Values& state);
    /// Defines the carried values, and copies what comes before the test.
    void open(const analysis::CountedLoop& counted, const ir::Values& state);
    /// Copies one iteration without its test, and gives the next state.
    ir::Values iterate(const analysis::CountedLoop& counted, const ir::Values& state);
    /// Copies the way out of the loop. Control does not go on.
    bool finish(const analysis::CountedLoop& counted, const ir::Values& state);
    /// The trip count as a long, zero or negative if the loop does not run. `start` overrides the loop's own.
    ir::Value iterationsOf(const analysis::CountedLoop& counted, ir::Value start = {});
    /// The trip count as an int, which is not negative unless it wraps.
    ir::Value tripsOf(const analysis::CountedLoop& counted, ir::Value start = {});
    /// Builds the sum, from the copies of its atoms.
    ir::Value spell(const analysis::Affine& form, ir::Type type = ir::Type::Int);
};

}  // namespace bytelift::passes
