// The commands. They throw InputError and TranslationError, and write nothing when they do.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "bytelift/translator/translator.hpp"
#include "options.hpp"

namespace bytelift::cli {

struct Stage {
    std::string name;
    std::string ir;
};

struct DeviceExplanation {
    std::string device;
    std::vector<std::string> remarks;
    std::vector<std::string> alternatives;
};

struct Verdict {
    std::string className;
    std::variant<KernelInterface, Diagnostic> outcome;
};

struct CheckReport {
    std::vector<Verdict> verdicts;
    std::vector<Diagnostic> unreadable;
    std::vector<std::string> missingSuperclasses;  ///< Their subclasses might be kernels.

    [[nodiscard]] bool passed() const;
};

inline TranslationRequest requestFor(const std::string& className, const Options& options) {
    return {
        .className = className, .entry = options.entry, .fastMath = options.fastMath, .unchecked = options.unchecked};
}

/// emit, ir and explain
ExitCode printKernel(const Options& options);

ExitCode checkKernels(const Options& options);

}  // namespace bytelift::cli
