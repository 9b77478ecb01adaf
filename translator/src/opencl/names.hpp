#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace bytelift::opencl {

/// Hands out distinct identifiers that stay close to Java's.
///
/// Whatever a driver may define as a macro, and every name of our own, starts with a capital or has an inner
/// underscore. Java names of that form, and keywords, get a trailing underscore, which none of those have.
class Names {
public:
    /// In `wanted`, each dot or '#' starts a new word of a camel-case name.
    std::string fresh(std::string_view wanted);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> uses_;
};

/// Letters, digits and underscores only, starting with a letter.
std::string identifierFrom(std::string_view text);
/// Text that can neither end a comment nor continue it on the next line.
std::string commentFrom(std::string_view text);

}  // namespace bytelift::opencl
