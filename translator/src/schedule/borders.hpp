// A stencil compares each coordinate, plus an offset, with the ends of its axis, or wraps it round them. This supposes
// that such operations come out as they do in the middle, and works out for which items that is so.
#pragma once

#include <map>

#include "analysis/affine.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

struct Borders {
    /// Multiples of coordinates and launch values.
    using Terms = std::map<analysis::Affine::Product, std::int64_t>;

    /// The comparisons, minima and maxima that are settled, and whether their first operand is the lesser. An absolute
    /// value is compared with zero.
    std::map<ir::Value, bool> isLess;
    /// The remainders and masks that are settled, and the periods that they take from their first operand.
    std::map<ir::Value, int> periods;
    /// All that holds where no sum of these terms and its constant is negative.
    std::map<Terms, std::int64_t> conditions;
    Causes axes = 0;  ///< Those that the conditions test.
};

Borders findBorders(const Draft& draft);

/// How a comparison of two unequal operands comes out.
inline bool truthOf(ir::Op comparison, bool isLess) {
    return comparison == ir::Op::NotEqual || (comparison != ir::Op::Equal && isLess);
}

}  // namespace bytelift::schedule
