// What the user is told about a variant.
#pragma once

#include "variant/variant_passes.hpp"

namespace bytelift::variant {

/// Remarks on the checks that remain.
void noteChecks(Draft& draft);

/// The tiling, then the remarks in the order of their lines.
std::string explanationOf(const Draft& draft, const std::vector<ir::Position>& positions);

}  // namespace bytelift::variant
