#include "support/errors.hpp"

#include "bytelift/translator/diagnostic.hpp"

namespace bytelift {

void unsupported(std::string reason, std::string advice) {
    throw TranslationError({Diagnostic::Kind::Unsupported, std::move(reason), std::move(advice), {}});
}

void overLimit(std::string reason, std::string advice) {
    throw TranslationError({Diagnostic::Kind::Limit, std::move(reason), std::move(advice), {}});
}

void badInput(std::string reason, std::string advice) {
    throw TranslationError({Diagnostic::Kind::BadInput, std::move(reason), std::move(advice), {}});
}

void internalError(std::string reason) {
    throw TranslationError({Diagnostic::Kind::Internal,
                            "internal error: " + std::move(reason),
                            "This is a fault in Bytelift. Please report it with the kernel's source.",
                            {}});
}

}  // namespace bytelift
