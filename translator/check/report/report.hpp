// What a check has found. docs/command.md describes its text and its JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/translator/diagnostic.hpp"

namespace bytelift::check {

enum class Outcome : std::uint8_t { Translates, Refused, Undecided };

struct Verdict {
    std::string className;
    std::string method;  ///< Empty for a subclass of Kernel.
    JavaFrame place;     ///< Where the code is written, or is given to Bytelift.
    Outcome outcome = Outcome::Undecided;
    std::optional<KernelInterface> interface;
    std::vector<Diagnostic> diagnostics;  ///< Why it is refused, or what only a launch can decide.
};

struct Report {
    std::vector<Verdict> verdicts;
    std::vector<Diagnostic> problems;              ///< With the input as a whole. Each fails the check.
    std::vector<std::string> missingSuperclasses;  ///< Their subclasses might be kernels.
    std::vector<std::string> notes;

    [[nodiscard]] bool passed() const;
};

std::string reportText(const Report& report);
std::string reportJson(const Report& report);

/// For input that stops a command before it has a result.
std::string failureJson(const Diagnostic& diagnostic);

}  // namespace bytelift::check
