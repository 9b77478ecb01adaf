#pragma once

#include "kernels/judge.hpp"

namespace bytelift::check {

/// Adds a verdict for each lambda, method reference or object that the targets give to Parallel or Matrices, directly
/// or not, and for each place where the code that is given cannot be known.
void checkLaunchedCode(const Setting& setting, const TranslationRequest& options, Report& report);

}  // namespace bytelift::check
