// Each class that can reach a path is tried at least once. A refusal stands unless a launch could avoid it: by smaller
// numbers, by a flag or a null that turns the code off, or by not holding a class that was only guessed.
#include "kernels/judge.hpp"

#include <algorithm>
#include <deque>

#include "classfile/descriptor.hpp"
#include "support/blame.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace bytelift::check {
namespace {

constexpr int kMostScenarios = 500;
constexpr std::size_t kMostSwitches = 24;

struct Attempt {
    SupposedFacts facts;
    std::optional<KernelInterface> kernel;
    Diagnostic refusal;
};

/// Whether the kernel still writes something, and cannot throw a NullPointerException.
bool isUnharmed(const KernelInterface& kernel) {
    return std::ranges::any_of(kernel.buffers, &Buffer::mayWrite) &&
           std::ranges::none_of(kernel.failureSites, [](const Site& site) {
               return site.recipe.owner == "java/lang/NullPointerException" || site.recipe.text == "requireNonNull";
           });
}

bool mentions(const Recipe& recipe, const std::string& text) {
    return recipe.text == text ||
           std::ranges::any_of(recipe.parts, [&](const Recipe& part) { return mentions(part, text); });
}

/// A gap whose reachability depends on the value of no field, or null.
const Gap* unavoidableGap(const KernelInterface& kernel) {
    std::vector<bool> dependsOnField;
    for (const RangeStep& step : kernel.ranges) {
        const bool isField = step.op == RangeStep::Op::Input && kernel.inputs[step.index].kind == Input::Kind::Value;
        dependsOnField.push_back(isField || (step.left >= 0 && dependsOnField[step.left]) ||
                                 (step.right >= 0 && dependsOnField[step.right]));
    }
    const auto found = std::ranges::find_if(kernel.gaps, [&](const Gap& gap) {
        return gap.reason.kind == Diagnostic::Kind::Unsupported && !dependsOnField[gap.reached];
    });
    return found == kernel.gaps.end() ? nullptr : &*found;
}

/// Every kernel with a collection can run out of room, and only the rare item that does is handed over. The advice
/// tells that from an array of the user's own with no bound, which the user can cap.
bool isDoubtfulHandOver(const Diagnostic& point) {
    return point.kind == Diagnostic::Kind::Unsupported && point.advice != kHostArraysAdvice;
}

/// A kernel that stores references has gaps for launches of an unusual shape, which say nothing about its code.
bool isDoubtfulGap(const Gap& gap) {
    return !gap.reason.reason.starts_with("a kernel that stores references");
}

bool isHeldByJdk(const SupposedFacts& facts, PathId id) {
    while (facts.paths()[id].path.parent != kNoPath) id = facts.paths()[id].path.parent;
    const HostPath& root = facts.paths()[id].path;
    return root.kind == HostPath::Kind::Static && organisationOf(root.owner) == kJdk;
}

void addDiagnostic(std::vector<Diagnostic>& diagnostics, const Diagnostic& added) {
    const auto same = [&](const Diagnostic& each) { return render(each) == render(added); };
    if (std::ranges::none_of(diagnostics, same)) diagnostics.push_back(added);
}

class Judge {
public:
    Judge(const Setting& setting, const TranslationRequest& request, Verdict& verdict)
        : setting_(setting), request_(request), verdict_(verdict) {}

    bool run() {
        pending_.emplace_back();
        for (int count = 0; !pending_.empty(); pending_.pop_front()) {
            if (++count > kMostScenarios) {
                doubt("it may hold objects of more classes than the check tries");
                break;
            }
            examine(pending_.front());
        }
        if (!refusals_.empty() || (!guessedRefusals_.empty() && !someTranslate_)) {
            verdict_.outcome = Outcome::Refused;
            verdict_.diagnostics = refusals_.empty() ? guessedRefusals_ : refusals_;
        } else {
            verdict_.outcome = doubts_.empty() && verdict_.interface ? Outcome::Translates : Outcome::Undecided;
            verdict_.diagnostics = doubts_;
        }
        return isRelevant_;
    }

private:
    [[nodiscard]] Attempt attempt(const Scenario& scenario, bool allowsHandOvers = false) const {
        Attempt tried{SupposedFacts(setting_, scenario)};
        try {
            TranslationRequest request = request_;
            request.allowsHandOvers = allowsHandOvers;
            const Translation translation = translate(request, setting_.supposedClasses, &tried.facts);
            // Printing can refuse a kernel too.
            static_cast<void>(translation.openCl({}));
            tried.kernel = translation.interface();
            tried.kernel->compiler = nullptr;
        } catch (const TranslationError& error) {
            tried.refusal = error.diagnostic();
        } catch (const classpath::InputError& error) {
            tried.refusal = {Diagnostic::Kind::BadInput, error.what()};
        }
        tried.refusal = located(tried.refusal);
        return tried;
    }

    /// Without the frames of supposed classes.
    [[nodiscard]] Diagnostic located(Diagnostic refusal) const {
        std::erase_if(refusal.stack, [](const JavaFrame& frame) {
            return frame.className.starts_with("dev/bytelift/internal/Launch$") ||
                   frame.className.find("$$Lambda$") != std::string::npos;
        });
        if (refusal.stack.empty() && setting_.body) refusal.stack = {verdict_.place};
        return refusal;
    }

    void doubt(const std::string& reason) { addDiagnostic(doubts_, {.reason = reason, .stack = {verdict_.place}}); }

    void doubt(Diagnostic refusal, const std::string& condition) {
        refusal.reason = "it falls back " + condition + ": " + refusal.reason;
        addDiagnostic(doubts_, refusal);
    }

    template <typename Test>
    static std::string pathsWhere(const SupposedFacts& facts, Test test) {
        std::string list;
        for (PathId id = 0; id < std::ssize(facts.paths()); ++id) {
            if (std::invoke(test, facts.paths()[id])) list += (list.empty() ? "" : " and ") + facts.describe(id);
        }
        return list;
    }

    void examine(Scenario scenario) {
        const Attempt large = attempt(scenario);
        if (!holdsTargets(large.facts)) return queueOtherClasses(large.facts);
        isRelevant_ = true;
        const std::string numbers = pathsWhere(large.facts, &SupposedFacts::Path::isNumberAskedFor);
        if (large.kernel || numbers.empty()) return conclude(large);
        scenario.hasSmallNumbers = true;
        const Attempt small = attempt(scenario);
        if (small.kernel || render(small.refusal) != render(large.refusal)) {
            doubt({.reason = "a new array must stay small", .stack = large.refusal.stack},
                  "for large values or lengths of " + numbers);
        }
        conclude(small);
    }

    void conclude(const Attempt& tried) {
        queueOtherClasses(tried.facts);
        if (!tried.kernel) return weighRefusal(tried);
        if (queueCasts(tried)) return;
        someTranslate_ = true;
        if (!verdict_.interface) verdict_.interface = tried.kernel;
        // Only the first of each: one call of a library may have dozens.
        if (const auto point = std::ranges::find_if(tried.kernel->handOverPoints, isDoubtfulHandOver);
            point != tried.kernel->handOverPoints.end())
            doubt(*point, "for each item that gets here");
        if (const auto gap = std::ranges::find_if(tried.kernel->gaps, isDoubtfulGap); gap != tried.kernel->gaps.end())
            doubt(gap->reason, "unless the launch is proved not to get here");
        for (const Assumption& assumption : tried.kernel->assumptions) {
            if (assumption.kind == Assumption::Kind::Classes && !assumption.classes.empty() &&
                setting_.supposedClasses.isUnknown(assumption.classes[0]))
                doubtClassOf(tried.facts, assumption.path);
        }
    }

    /// The JDK's own fields mean nothing to a user. Those of type Object are markers, or the null in an empty value.
    void doubtClassOf(const SupposedFacts& facts, PathId id) {
        const std::string& type = facts.paths()[id].type;
        if (!isHeldByJdk(facts, id)) {
            doubt("only a launch knows the class of " + facts.describe(id) + ", which is declared as " + dotted(type));
        } else if (type != classfile::kObject) {
            doubt("it uses an object that the JDK chooses as it runs");
        }
    }

    void queueOtherClasses(const SupposedFacts& facts) {
        Scenario same = facts.scenario();
        same.hasSmallNumbers = false;
        for (const SupposedFacts::Path& at : facts.paths()) {
            if (at.candidates.empty()) continue;
            const Candidate& chosen = at.candidates[at.chosen];
            covered_.insert(coverageKey(at, chosen.className));
            for (const Candidate& other : at.candidates) {
                if (!covered_.insert(coverageKey(at, other.className)).second) continue;
                pending_.push_back(same);
                pending_.back().classes[at.key] = other.className;
            }
        }
    }

    /// By field and not by path, so that a recursive structure ends.
    static std::string coverageKey(const SupposedFacts::Path& at, const std::string& className) {
        return at.path.owner + ";" + at.path.name + ";" + at.type + ";" +
               className.substr(0, className.find("$$Unknown"));
    }

    [[nodiscard]] bool holdsTargets(const SupposedFacts& facts) const {
        return !setting_.isFromLibrary || std::ranges::any_of(facts.paths(), [&](const SupposedFacts::Path& at) {
            return !at.candidates.empty() && isFromTargets(at.candidates[at.chosen]);
        });
    }

    [[nodiscard]] bool isFromTargets(const Candidate& candidate) const {
        return std::ranges::any_of(candidate.origins, [&](const Origin& origin) {
            return origin.place.method != nullptr && setting_.program.isTarget(origin.place.method->owner->name);
        });
    }

    /// An object of unknown class that is cast is tried again as what it is cast to.
    bool queueCasts(const Attempt& tried) {
        bool isRetried = false;
        for (const SupposedFacts::Path& at : tried.facts.paths()) {
            if (at.candidates.empty() || !setting_.supposedClasses.isUnknown(at.candidates[at.chosen].className))
                continue;
            for (const Site& site : tried.kernel->failureSites) {
                if (site.recipe.kind != Recipe::Kind::BadCast ||
                    !mentions(site.recipe, at.candidates[at.chosen].className) ||
                    !covered_.insert("cast " + coverageKey(at, site.recipe.owner)).second)
                    continue;
                pending_.push_back(tried.facts.scenario());
                pending_.back().hasSmallNumbers = false;
                pending_.back().types[at.key] = site.recipe.owner;
                isRetried = true;
            }
        }
        return isRetried;
    }

    void weighRefusal(const Attempt& tried) {
        Diagnostic refusal = tried.refusal;
        const SupposedFacts& facts = tried.facts;
        if (lacksJdk(refusal)) {
            someTranslate_ = true;
            return addDiagnostic(doubts_, {.reason = "this uses a class of the JDK, and the check found no JDK to read",
                                           .advice = "Set JAVA_HOME.",
                                           .stack = refusal.stack});
        }
        if (const std::string condition = conditionOf(tried); !condition.empty()) {
            someTranslate_ = true;
            return doubt(refusal, condition);
        }
        // A launch may still leave that code to the JVM, or be proved not to reach it.
        if (const Attempt lenient = attempt(facts.scenario(), true); lenient.kernel) {
            const Gap* gap = unavoidableGap(*lenient.kernel);
            if (gap == nullptr) return conclude(lenient);
            refusal = located(gap->reason);
        }
        std::string guesses;
        for (PathId id = 0; id < std::ssize(facts.paths()); ++id) {
            const SupposedFacts::Path& at = facts.paths()[id];
            if (at.candidates.size() > 1 && at.candidates[at.chosen].isGuess) {
                guesses += (guesses.empty() ? "if " : " and ") + facts.describe(id) + " is a " +
                           dotted(at.candidates[at.chosen].className);
            }
        }
        addDiagnostic(guesses.empty() ? refusals_ : guessedRefusals_, refusal);
        if (!guesses.empty()) doubt(refusal, guesses);
    }

    [[nodiscard]] bool lacksJdk(const Diagnostic& refusal) const {
        return !setting_.program.hasJdk() && (refusal.reason.starts_with("cannot find class java.") ||
                                              refusal.reason.ends_with("its class is not on the class path"));
    }

    /// Under what condition a launch meets the refusal. Empty if it always does.
    [[nodiscard]] std::string conditionOf(const Attempt& tried) const {
        const SupposedFacts& facts = tried.facts;
        if (tried.refusal.kind != Diagnostic::Kind::Unsupported) return "";
        if (someFlagsAvoid(facts)) return "for some values of " + pathsWhere(facts, &SupposedFacts::Path::isFlag);
        std::size_t tries = 0;
        // The refused code is most likely about what was read last.
        for (auto id = static_cast<PathId>(facts.paths().size()) - 1; id > 0 && tries < kMostSwitches; --id) {
            if (facts.paths()[id].candidates.empty() || facts.paths()[id].path.inHeap()) continue;
            ++tries;
            Scenario scenario = facts.scenario();
            scenario.nullPath = facts.paths()[id].key;
            if (const Attempt without = attempt(scenario); without.kernel && isUnharmed(*without.kernel))
                return "unless " + facts.describe(id) + " is null";
        }
        return "";
    }

    [[nodiscard]] bool someFlagsAvoid(const SupposedFacts& facts) const {
        std::size_t tries = 0;
        return someFlagsAvoid(facts, tries);
    }

    /// Fixes the flag that was read last to each value in turn, and goes on with those that the translator then meets.
    bool someFlagsAvoid(const SupposedFacts& facts, std::size_t& tries) const {
        const auto open = std::find_if(facts.paths().rbegin(), facts.paths().rend(), [&](const auto& at) {
            return at.isFlag && !facts.scenario().flags.contains(at.key);
        });
        if (open == facts.paths().rend()) return false;
        for (const bool value : {false, true}) {
            if (++tries > kMostSwitches) return false;
            Scenario scenario = facts.scenario();
            scenario.flags[open->key] = value;
            const Attempt tried = attempt(scenario);
            if (tried.kernel || someFlagsAvoid(tried.facts, tries)) return true;
        }
        return false;
    }

    const Setting& setting_;
    const TranslationRequest& request_;
    Verdict& verdict_;
    std::deque<Scenario> pending_;
    std::set<std::string> covered_;
    std::vector<Diagnostic> refusals_;
    std::vector<Diagnostic> guessedRefusals_;
    std::vector<Diagnostic> doubts_;
    bool someTranslate_ = false;
    bool isRelevant_ = false;
};

}  // namespace

bool judge(const Setting& setting, const TranslationRequest& request, Verdict& verdict) {
    return Judge(setting, request, verdict).run();
}

}  // namespace bytelift::check
