#pragma once

#include <memory>

#include "bytelift/internal/compiler.hpp"
#include "ir/ir.hpp"

namespace bytelift {

/// For a module whose interface is complete, but for the tiling hints, which it fills in.
std::shared_ptr<const Compiler> makeCompiler(ir::Module& module);

}  // namespace bytelift
