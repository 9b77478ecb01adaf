#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "class_path.hpp"
#include "commands.hpp"
#include "json.hpp"

namespace bytelift::cli {
namespace {

bool isKernelBase(const std::string& name) {
    return name == "dev/bytelift/Kernel" || name == "com/aparapi/Kernel";
}

bool isPlatformClass(const std::string& name) {
    constexpr std::array<std::string_view, 7> kPrefixes{"java/",    "javax/",  "jdk/",  "sun/",
                                                        "com/sun/", "kotlin/", "scala/"};
    return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool translates(const Verdict& verdict) {
    return std::holds_alternative<KernelInterface>(verdict.outcome);
}

/// The classes under check by the names that they give themselves, wherever they lie, and then the class path.
class Checker : public ClassSource {
public:
    explicit Checker(ClassPath& classPath) : classPath_(classPath) {}

    void scan(Container& container) {
        for (const std::string& member : container.members()) {
            if (member.starts_with("META-INF/") || member.ends_with("module-info.class")) {
                continue;
            }
            try {
                const ClassSummary summary = summarizeClass(container.read(member).value_or(Bytes{}));
                scanned_.try_emplace(summary.name, Scanned{summary, &container, member});
            } catch (const TranslationError& error) {
                addUnreadable("cannot read " + container.locate(member) + ": " + error.diagnostic().reason);
            } catch (const InputError& error) {
                addUnreadable(error.what());
            }
        }
    }

    CheckReport finish(const Options& options) {
        for (const auto& [name, scanned] : scanned_) {
            try {
                if (!scanned.summary.isAbstract && descendsFromKernel(scanned.summary.superName)) {
                    const Translation translation = translate(requestFor(name, options), *this);
                    // Printing can refuse a kernel too.
                    static_cast<void>(translation.openCl({}));
                    report_.verdicts.push_back({name, translation.interface()});
                }
            } catch (const TranslationError& error) {
                report_.verdicts.push_back({name, error.diagnostic()});
            } catch (const InputError& error) {
                report_.verdicts.push_back({name, Diagnostic{Diagnostic::Kind::BadInput, error.what()}});
            }
        }
        report_.missingSuperclasses.assign(missing_.begin(), missing_.end());
        return report_;
    }

    std::optional<Bytes> find(const std::string& name) override {
        const auto found = scanned_.find(name);
        return found == scanned_.end() ? classPath_.find(name) : found->second.container->read(found->second.member);
    }

private:
    struct Scanned {
        ClassSummary summary;
        Container* container;
        std::string member;
    };

    void addUnreadable(const std::string& reason) {
        report_.unreadable.push_back({.kind = Diagnostic::Kind::BadInput, .reason = reason});
    }

    bool descendsFromKernel(std::string name) {
        std::set<std::string> seen;
        while (!name.empty() && !isKernelBase(name) && !isPlatformClass(name) && seen.insert(name).second) {
            const std::optional<Bytes> bytes = find(name);
            if (!bytes) {
                missing_.insert(name);
                return false;
            }
            name = summarizeClass(*bytes).superName;
        }
        return isKernelBase(name);
    }

    ClassPath& classPath_;
    std::map<std::string, Scanned> scanned_;
    std::set<std::string> missing_;
    CheckReport report_;
};

std::string reportText(const CheckReport& report) {
    std::string text;
    const auto addDiagnostic = [&](const Diagnostic& diagnostic) {
        text += render(diagnostic);
        text += text.ends_with('\n') ? "" : "\n";
    };
    std::ranges::for_each(report.unreadable, addDiagnostic);
    for (const Verdict& verdict : report.verdicts) {
        text += (translates(verdict) ? "ok      " : "refused ") + displayName(verdict.className) + "\n";
        if (!translates(verdict)) {
            addDiagnostic(std::get<Diagnostic>(verdict.outcome));
        }
    }
    for (const std::string& name : report.missingSuperclasses) {
        text += "note: " + displayName(name) + " is not on the class path, so its subclasses were not checked\n";
    }
    if (report.verdicts.empty()) {
        return text + "no kernels found\n";
    }
    return text + std::to_string(std::ranges::count_if(report.verdicts, translates)) + " of " +
           std::to_string(report.verdicts.size()) + " kernels translate\n";
}

}  // namespace

bool CheckReport::passed() const {
    return unreadable.empty() && std::ranges::all_of(verdicts, translates);
}

ExitCode checkKernels(const Options& options) {
    ClassPath classes;
    std::vector<Container*> containers;
    for (const std::string& target : options.targets) {
        std::ranges::copy(classes.append(target), std::back_inserter(containers));
    }
    for (const std::string& list : options.classPaths) {
        const std::vector<Container*> added = classes.appendList(list);
        if (options.targets.empty()) {
            std::ranges::copy(added, std::back_inserter(containers));
        }
    }
    classes.appendInstalledJars();

    Checker checker(classes);
    for (Container* container : containers) {
        checker.scan(*container);
    }
    const CheckReport report = checker.finish(options);
    writeOutput(options.outputFile, options.json ? reportJson(report) : reportText(report));
    return report.passed() ? ExitCode::Success : ExitCode::BadInput;
}

}  // namespace bytelift::cli
