#pragma once

#include <stdexcept>
#include <string>

#include "bytelift/interface/diagnostic.hpp"

namespace bytelift {

/// Compiler-style text in UTF-8: "File.java:12: error: reason", the call chain, then the advice.
std::string render(const Diagnostic& diagnostic);

/// Text from a class file as valid UTF-8 with no control characters.
std::string printable(const std::string& modifiedUtf8);

class TranslationError : public std::runtime_error {
public:
    explicit TranslationError(Diagnostic diagnostic);
    [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

}  // namespace bytelift
