#pragma once

#include <map>

#include "analysis/value_ranges.hpp"

namespace bytelift::analysis {

/// By memory: stores that every launch performs unless it fails, at indices that are linear in the ids and loop
/// counters.
std::map<int, std::vector<SureStore>> findSureStores(const ir::Module& module, const Conditions& conditions,
                                                     const ir::Jumps& jumps, ValueRanges& ranges,
                                                     RangeProgram& program);

}  // namespace bytelift::analysis
