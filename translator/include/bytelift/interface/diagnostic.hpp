// Why some code has no translation.
#pragma once

#include <cstdint>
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

}  // namespace bytelift
