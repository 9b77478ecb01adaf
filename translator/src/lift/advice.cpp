#include "lift/advice.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "support/blame.hpp"

namespace bytelift::lift {

const char* adviceForCallerOf(std::string_view className) {
    constexpr const char* kExactNumbers =
        "Compute in long, in the smallest unit, with Math.addExact and Math.multiplyExact.";
    // By the start of the class's name.
    constexpr std::array<std::pair<std::string_view, const char*>, 8> kAdvice{{
        {"java/util/concurrent/ThreadLocalRandom", kRandomAdvice},
        {"java/util/Random", kRandomAdvice},
        {"java/util/random/", kRandomAdvice},
        {"java/security/SecureRandom", kRandomAdvice},
        {"java/lang/Throwable", kOwnFieldAdvice},
        {"java/math/Big", kExactNumbers},
        {"java/util/concurrent/atomic/", kAtomicsAdvice},
        {"java/util/concurrent/locks/", kAtomicsAdvice},
    }};
    for (const auto& [start, advice] : kAdvice) {
        if (className.starts_with(start)) return advice;
    }
    return kOnHostAdvice;
}

void adviseCaller(Diagnostic& refusal) {
    const JavaFrame* call = libraryCall(refusal.stack);
    if (call != nullptr && refusal.kind == Diagnostic::Kind::Unsupported && refusal.advice != kHashAdvice)
        refusal.advice = adviceForCallerOf(call->className);
}

}  // namespace bytelift::lift
