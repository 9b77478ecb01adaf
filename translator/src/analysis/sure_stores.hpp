#pragma once

#include <map>

#include "analysis/value_ranges.hpp"
#include "analysis/variance.hpp"

namespace bytelift::analysis {

/// By memory: stores that every launch performs unless it fails, at indices that are linear in the ids and loop
/// counters.
std::map<int, std::vector<SureStore>> findSureStores(const ir::Module& module, const Conditions& conditions,
                                                     const Variance& variance, ValueRanges& ranges,
                                                     RangeProgram& program);

}  // namespace bytelift::analysis
