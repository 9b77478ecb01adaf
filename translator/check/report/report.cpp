#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classpath/class_path.hpp"
#include "report/json_values.hpp"

namespace bytelift::check {
namespace {

using classpath::displayName;

/// A jar of libraries lacks hundreds of optional classes.
constexpr std::size_t kMostMissingShown = 10;

std::string titleOf(const Verdict& verdict) {
    const std::string name = displayName(verdict.className);
    if (verdict.method.empty()) return name;
    const JavaFrame& place = verdict.place;
    const std::string line = place.line < 0 ? "" : ":" + std::to_string(place.line);
    return name + "." + printable(verdict.method) +
           (place.file.empty() ? "" : " (" + printable(place.file) + line + ")");
}

std::string verdictText(const Verdict& verdict) {
    constexpr const char* kLabels[] = {"ok      ", "refused ", "undecided "};
    std::string text = kLabels[static_cast<int>(verdict.outcome)] + titleOf(verdict) + "\n";
    for (const Diagnostic& diagnostic : verdict.diagnostics) {
        std::string rendered = render(diagnostic);
        constexpr std::string_view kError = "error: ";
        if (verdict.outcome == Outcome::Undecided) rendered.replace(rendered.find(kError), kError.size(), "note: ");
        text += rendered + "\n";
    }
    return text;
}

Json verdictJson(const Verdict& verdict) {
    Json json = {{"class", displayName(verdict.className)}};
    if (!verdict.method.empty()) {
        json["method"] = printable(verdict.method);
        json["place"] = frameJson(verdict.place);
    }
    if (verdict.outcome != Outcome::Undecided) json["ok"] = verdict.outcome == Outcome::Translates;
    if (verdict.outcome == Outcome::Translates) {
        json["interface"] = interfaceJson(verdict.interface.value());
    } else {
        json["diagnostics"] = arrayOf(verdict.diagnostics, diagnosticJson);
    }
    return json;
}

}  // namespace

bool Report::passed() const {
    return problems.empty() && std::ranges::count(verdicts, Outcome::Refused, &Verdict::outcome) == 0;
}

std::string reportText(const Report& report) {
    std::string text;
    for (const Diagnostic& problem : report.problems) text += render(problem) + "\n";
    for (const Verdict& verdict : report.verdicts) text += verdictText(verdict);
    for (const std::string& note : report.notes) text += "note: " + note + "\n";
    const std::vector<std::string>& missing = report.missingSuperclasses;
    for (std::size_t at = 0; at < std::min(missing.size(), kMostMissingShown); ++at)
        text += "note: " + displayName(missing[at]) + " is not on the class path, so its subclasses were not checked\n";
    if (missing.size() > kMostMissingShown)
        text +=
            fmt::format("note: nor are {} more superclasses, which --json lists\n", missing.size() - kMostMissingShown);
    if (report.verdicts.empty()) return text + "no kernels found\n";

    const auto count = [&](Outcome outcome) { return std::ranges::count(report.verdicts, outcome, &Verdict::outcome); };
    text += fmt::format("{} of {} kernels translate", count(Outcome::Translates), report.verdicts.size());
    if (count(Outcome::Undecided) > 0) text += fmt::format("; only a launch can decide {}", count(Outcome::Undecided));
    return text + "\n";
}

std::string reportJson(const Report& report) {
    Json decided = Json::array();
    Json undecided = Json::array();
    for (const Verdict& verdict : report.verdicts)
        (verdict.outcome == Outcome::Undecided ? undecided : decided).push_back(verdictJson(verdict));
    return dump({{"ok", report.passed()},
                 {"kernels", decided},
                 {"undecided", undecided},
                 {"diagnostics", arrayOf(report.problems, diagnosticJson)},
                 {"missingSuperclasses", arrayOf(report.missingSuperclasses, displayName)},
                 {"notes", report.notes}});
}

std::string failureJson(const Diagnostic& diagnostic) {
    return dump({{"ok", false}, {"diagnostics", Json::array({diagnosticJson(diagnostic)})}});
}

}  // namespace bytelift::check
