#pragma once

#include "kernels/judge.hpp"

namespace bytelift::check {

/// Adds a verdict for each concrete subclass of Kernel in the targets. `options` lacks only the class.
void checkKernelClasses(Setting setting, TranslationRequest options, Report& report);

}  // namespace bytelift::check
