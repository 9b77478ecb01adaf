// Decides whether a kernel translates, by translating it for each kind of launch that the program makes possible.
#pragma once

#include "bytelift/translator/translator.hpp"
#include "kernels/supposed_facts.hpp"
#include "report/report.hpp"

namespace bytelift::check {

/// Fills in the outcome of `verdict`, whose place is set. Returns false if no scenario counts.
bool judge(const Setting& setting, const TranslationRequest& request, Verdict& verdict);

/// Returns what `examine` does. If that meets a class which it cannot read, refuses the kernel and returns true.
template <typename Examine>
bool unlessUnreadable(Verdict& verdict, Examine examine) {
    try {
        return examine();
    } catch (const TranslationError& error) {
        verdict.diagnostics = {error.diagnostic()};
    } catch (const classpath::InputError& error) {
        verdict.diagnostics = {{Diagnostic::Kind::BadInput, error.what()}};
    }
    verdict.outcome = Outcome::Refused;
    return true;
}

}  // namespace bytelift::check
