#include <string_view>

#include "bytelift/internal/compiler.hpp"
#include "classpath/jdk.hpp"
#include "commands.hpp"
#include "explain.hpp"
#include "json.hpp"
#include "libzip.hpp"

namespace bytelift::cli {
namespace {

/// Fills in the class path and returns the internal name of the class to translate.
std::string openTarget(const Options& options, ClassPath& classes) {
    const std::string& target = options.targets.front();
    const bool isFile = classpath::isClassFileName(target);
    if (isFile) {
        classes.append(target);
    } else if (options.classPaths.empty()) {
        classes.append(".");
    }
    for (const std::string& list : options.classPaths) {
        classes.appendList(list);
    }
    classes.appendInstalledJars(installedJar());
    return isFile ? classpath::classNameIn(classpath::pathOf(target)) : classes.resolve(target);
}

Target targetFor(const Options& options) {
    Target target(options.poclVersion > 0 ? Driver{Driver::Kind::Pocl, options.poclVersion} : Driver{});
    target.hasAlignedBuffers = options.device == "gpu";
    return target;
}

std::string openClText(const TranslationRequest& request, ClassPath& classes, const Options& options) {
    const Translation translation = translate(request, classes);
    const KernelInterface& kernel = translation.interface();
    VariantSpec variant{.proved = std::vector<bool>(kernel.proofs.size(), options.assumeProved)};
    // Guards such as `if (id < n)` stay, since the kernel would be wrong without them.
    for (const int guard : kernel.tiling.guardProofs) variant.proved[guard] = false;
    if (!options.device.empty()) variant = scheduledVariant(kernel, options);
    const std::string source = kernel.compiler->openCl(variant, targetFor(options));
    return options.json ? sourceJson(request.className, kernel, source) : source;
}

std::string irText(TranslationRequest request, ClassPath& classes, const Options& options) {
    std::vector<Stage> stages;
    const StageObserver observer = [&](std::string_view name, const std::string& ir) {
        stages.push_back({std::string(name), ir});
    };
    if (options.eachPass) request.onStage = observer;
    const Translation translation = translate(request, classes);
    const KernelInterface& kernel = translation.interface();
    if (!options.device.empty())
        std::ignore = kernel.compiler->openCl(scheduledVariant(kernel, options), targetFor(options), observer);
    if (!options.eachPass) stages = {{"final", stages.empty() ? translation.ir() : stages.back().ir}};
    if (options.json) {
        return stagesJson(request.className, translation.interface(), stages);
    }
    std::string text;
    for (const Stage& stage : stages) {
        text += options.eachPass ? "// after " + stage.name + "\n" + stage.ir + "\n" : stage.ir;
    }
    return text;
}

}  // namespace

ExitCode printKernel(const Options& options) {
    ClassPath classes(libzip(),
                      options.release > 0 ? options.release : classpath::releaseAt(classpath::findJavaHome()));
    const TranslationRequest request = requestFor(openTarget(options, classes), options);
    writeOutput(options.outputFile, options.command == Options::Command::Explain
                                        ? explanationText(request, classes, options)
                                    : options.command == Options::Command::Ir ? irText(request, classes, options)
                                                                              : openClText(request, classes, options));
    return ExitCode::Success;
}

}  // namespace bytelift::cli
