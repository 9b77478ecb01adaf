#pragma once

#include <string>
#include <string_view>

#include "bytelift/internal/utf16.hpp"

namespace bytelift {

/// "a/b/C" as "a.b.C".
std::string dotted(std::string_view internalName);

/// "a/b/C$D" as "C$D".
std::string simpleName(std::string_view internalName);

}  // namespace bytelift
