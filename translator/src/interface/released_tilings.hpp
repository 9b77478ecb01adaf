// Tiling and Variant, from the installed headers, in terms of schedules and targets.
#pragma once

#include "bytelift/internal/compiler.hpp"

namespace bytelift {

VariantSpec specOf(const KernelInterface& kernel, const Variant& variant);
Target targetOf(const Variant& variant);

}  // namespace bytelift
