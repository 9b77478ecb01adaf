#include "check.hpp"

#include "kernels/kernel_classes.hpp"
#include "kernels/launched_code.hpp"
#include "support/text.hpp"

namespace bytelift::check {
namespace {

/// Kernels that extend a renamed Kernel would go unseen, and all of them fall back.
void noteRelocation(const Program& program, Report& report) {
    struct Landmark {
        std::string package;
        std::string className;
    };
    for (const Landmark& landmark :
         {Landmark{"dev.bytelift", "/internal/host/NativeHost"}, Landmark{"com.aparapi", "/Fallbacks"}}) {
        for (const auto& [name, indexed] : program.indexed()) {
            if (!name.ends_with(landmark.className)) continue;
            const std::string package = name.substr(0, name.size() - landmark.className.size());
            if (dotted(package) == landmark.package || !program.indexed().contains(package + "/Kernel")) continue;
            report.problems.push_back({Diagnostic::Kind::BadInput,
                                       "shading has relocated " + landmark.package + " to " + dotted(package) +
                                           ", so every kernel would fall back",
                                       "Exclude " + landmark.package + ".** from the relocation."});
        }
    }
}

}  // namespace

Report checkKernels(const Request& request, classpath::ZipOpener& zips) {
    using classpath::Role;
    classpath::ClassPath classPath(zips,
                                   request.release > 0 ? request.release : classpath::releaseAt(request.javaHome));
    for (const std::string& target : request.targets) classPath.append(target, Role::Target);
    for (const std::string& list : request.classPaths)
        classPath.appendList(list, request.targets.empty() ? Role::Target : Role::Library);
    classPath.appendInstalledJars(request.ownJar);
    classpath::JdkClasses jdk(request.javaHome);
    Program program(classPath, jdk);

    Tracer tracer(program);
    SupposedClasses supposedClasses(program);
    const Setting setting{program, tracer, supposedClasses};
    const TranslationRequest options{
        .entry = request.entry, .fastMath = request.fastMath, .unchecked = request.unchecked};
    Report report{.notes = classPath.notes()};
    checkKernelClasses(setting, options, report);
    checkLaunchedCode(setting, options, report);

    report.problems = program.unreadable();
    noteRelocation(program, report);
    if (request.requiresKernels && report.verdicts.empty()) {
        report.problems.push_back({Diagnostic::Kind::BadInput, "no kernels found, and at least one is required",
                                   "Name the jars or folders that hold the compiled classes."});
    }
    return report;
}

}  // namespace bytelift::check
