// What a counted loop carries from one iteration to the next, and so which of its work must stay in order.
#pragma once

#include <set>
#include <vector>

#include "analysis/counted_loop.hpp"

namespace bytelift::analysis {

struct Recurrences {
    /// `value = value op term`, any number of times and under any conditions, with the same result in any order.
    struct Reduction {
        ir::Value carried;
        ir::Op op = ir::Op::Add;
    };
    /// `if (term < best) { best = term; index = ...; }`, or the like with another comparison.
    struct Search {
        std::vector<ir::Value> carried;  ///< The best, then what goes with it.
        ir::Op comparison = ir::Op::Less;
        bool seeksLeast = true;
        std::set<std::pair<ir::Value, bool>> conditions;  ///< An iteration wins if each has its truth.
    };

    std::vector<Reduction> reductions;
    std::vector<Search> searches;
    std::vector<ir::Value> ordered;  ///< The other carried values, the counter aside.

    /// The loop's nodes in three parts: those that need no ordered value, those that lead from one iteration's ordered
    /// values to the next's, and the rest.
    ir::Body before;
    ir::Body inOrder;
    ir::Body after;
    std::vector<ir::Value> fedIn;   ///< What `inOrder` takes from elsewhere, constants and launch values aside.
    std::vector<ir::Value> fedOut;  ///< What `after` and the searches take from `inOrder` and the ordered values.
    /// Whether `inOrder` only computes, and loads what the kernel does not write. It may hold branches.
    bool isSeparable = true;
};

Recurrences findRecurrences(const ir::Function& function, const std::vector<ir::Memory>& memories,
                            const CountedLoop& counted, bool fastMath);

/// The values that `nodes` define for the code after them, and their free values.
std::set<ir::Value> definedBy(const ir::Function& function, const ir::Body& nodes);
std::set<ir::Value> takenBy(const ir::Function& function, const ir::Body& nodes);

}  // namespace bytelift::analysis
