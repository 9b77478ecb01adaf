#pragma once

#include <string>

#include "ir/ir.hpp"

namespace bytelift::ir {

/// Values are numbered in order of appearance, so equal programs print alike. parser.hpp describes the text.
std::string print(const Module& module);

}  // namespace bytelift::ir
