#pragma once

#include <string>
#include <string_view>

namespace bytelift {

/// Decodes standard or modified UTF-8. Each malformed byte becomes U+FFFD. The standard library's converters reject
/// the modified form, which class files use.
std::u16string toUtf16(std::string_view modifiedUtf8);

}  // namespace bytelift
