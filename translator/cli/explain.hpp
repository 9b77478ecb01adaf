#pragma once

#include "bytelift/internal/schedule.hpp"
#include "commands.hpp"

namespace bytelift::cli {

/// What becomes of a kernel on a typical GPU and a typical CPU, in the launch that the options describe.
std::string explanationText(const TranslationRequest& request, ClassPath& classes, const Options& options);

/// The variant that --device and --rank ask for.
VariantSpec scheduledVariant(const KernelInterface& kernel, const Options& options);

}  // namespace bytelift::cli
