#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "bytelift/interface/host.hpp"

namespace bytelift {

struct Diagnostic {
    enum class Kind : std::uint8_t {
        Unsupported,  ///< Valid Java that has no translation.
        Limit,        ///< Too large or too deep.
        BadInput,     ///< A missing, damaged or ill-typed class.
        Internal,     ///< A fault in the translator.
    };
    Kind kind = Kind::Unsupported;
    std::string reason;
    std::string advice;            ///< What to write instead.
    std::vector<JavaFrame> stack;  ///< From the refused line out to the entry method.
};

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
