#pragma once

#include "bytelift/translator/translator.hpp"
#include "ir/ir.hpp"

namespace bytelift::lift {

/// The entry method and all that it calls, as IR. The interface lacks only what analysis and emission add.
ir::Module liftKernel(const TranslationRequest& request, ClassSource& source, HostFacts* facts);

}  // namespace bytelift::lift
