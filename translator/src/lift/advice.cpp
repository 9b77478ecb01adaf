#include "lift/advice.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "support/blame.hpp"

namespace bytelift::lift {

void adviseCaller(Diagnostic& refusal) {
    constexpr const char* kExactNumbers = "Compute in long, in the smallest unit, with Math.addExact and Math.multiplyExact.";
    constexpr const char* kAtomics = "Use Atomics on a plain array, or an AtomicInteger or AtomicLong.";
    // By the start of the class's name.
    constexpr std::array<std::pair<std::string_view, const char*>, 7> kAdvice{{
        {"java/util/concurrent/ThreadLocalRandom", kRandomAdvice},
        {"java/util/Random", kRandomAdvice},
        {"java/util/random/", kRandomAdvice},
        {"java/security/SecureRandom", kRandomAdvice},
        {"java/math/Big", kExactNumbers},
        {"java/util/concurrent/atomic/", kAtomics},
        {"java/util/concurrent/locks/", kAtomics},
    }};
    const JavaFrame* call = libraryCall(refusal.stack);
    if (call == nullptr || refusal.kind != Diagnostic::Kind::Unsupported) return;
    refusal.advice = "Make this call before or after the launch, and pass its numbers in an array.";
    for (const auto& [start, advice] : kAdvice) {
        if (call->className.starts_with(start)) refusal.advice = advice;
    }
}

}  // namespace bytelift::lift
