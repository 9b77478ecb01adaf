// How a kernel turns its ids into coordinates. An id is read as a mixed-radix number, with digits such as `id % n`
// and `id / n`.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "analysis/formula.hpp"

namespace bytelift::analysis {

/// Its values refer to the function that it was found in.
struct IdSpace {
    /// A comparison of an id with a limit. Items for which it is not `truth` do nothing at all.
    struct Guard {
        ir::Value test;
        bool truth = true;
        Formula limit;  ///< The first id that it excludes.
    };
    /// The number that an id's digits from `first` up to `end` make.
    struct Digits {
        int dimension = 0;
        int first = 0;
        int end = 0;
    };

    std::array<std::optional<Guard>, 3> guards;
    /// By dimension, what the id is divided by, smallest first. The digits lie between them.
    std::array<std::vector<Formula>, 3> cuts;
    std::map<ir::Value, Digits> digits;
};

IdSpace findIdSpace(const ir::Function& kernel);

}  // namespace bytelift::analysis
