#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ir/ir.hpp"

namespace bytelift::lift {

/// Lifts a public method of one of the embedded `classes`, named as in "SoftDoubles.add", as the kernel of a module.
/// The module's functions are all of those methods, with only their names and result types.
ir::Module liftLibraryFunction(std::span<const std::string_view> classes, const std::string& name);

}  // namespace bytelift::lift
