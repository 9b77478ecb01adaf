#pragma once

#include <string>
#include <string_view>

namespace bytelift {

/// Decodes modified UTF-8. Each malformed byte becomes U+FFFD.
std::u16string toUtf16(std::string_view modifiedUtf8);

/// "a/b/C" as "a.b.C".
std::string dotted(std::string_view internalName);

/// "a/b/C$D" as "C$D".
std::string simpleName(std::string_view internalName);

}  // namespace bytelift
