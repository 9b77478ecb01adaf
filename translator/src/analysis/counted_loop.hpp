#pragma once

#include <optional>
#include <set>
#include <span>

#include "analysis/affine.hpp"

namespace bytelift::analysis {

/// `for (int counter = start; counter < bound; counter += step)`, or the same downwards, where the bound is fixed.
struct Counting {
    ir::Value loop;
    ir::Value counter;
    ir::Value start;
    ir::Value bound;
    std::int64_t step = 1;
    bool includesBound = false;
    bool mayWrap = false;  ///< The counter may overflow as it passes the bound.
};

/// Its body is, in order: pure nodes (`opening`), the test, the `work`, and the loop's only Continue.
struct CountedLoop : Counting {
    std::span<const ir::Value> opening;
    ir::Value test;  ///< The comparison.
    bool staysIfTrue = true;
    ir::Value exit;  ///< The jump by which the test leaves the loop.
    std::span<const ir::Value> work;
    ir::Value next;  ///< The Continue.

    std::set<ir::Value> inside;  ///< Its nodes, their results and the carried values.
    bool hasOtherExits = false;  ///< Failed checks aside.
    bool holdsLoops = false;

    /// The number of iterations if the counter's end is `distance` past its start.
    [[nodiscard]] std::int64_t iterationsOver(std::int64_t distance) const;
};

/// A loop of that shape with any test. Its counter, start, bound and step are not filled in.
std::optional<CountedLoop> asTopTestedLoop(const ir::Function& function, ir::Value loop);
/// A top-tested loop with a counter, which may wrap.
std::optional<CountedLoop> asSteppedLoop(const ir::Function& function, ir::Value loop);
/// A stepped loop whose counter cannot wrap.
std::optional<CountedLoop> asCountedLoop(const ir::Function& function, ir::Value loop);

/// The number of iterations, if it is the same every time.
std::optional<std::int64_t> fixedIterations(const ir::Function& function, const CountedLoop& counted);

/// What every iteration adds to a carried integer, if that is the same on each way round. Its atoms may lie in the
/// loop.
std::optional<Affine> stepOf(const ir::Function& function, const ir::Jumps& jumps, AffineForms& forms,
                             ir::Value carried);

/// The int induction variables, the counter among them, each with its step.
std::map<ir::Value, Affine> inductionsOf(const ir::Function& function, const CountedLoop& counted);

}  // namespace bytelift::analysis
