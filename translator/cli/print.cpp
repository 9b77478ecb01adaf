#include <string_view>

#include "class_path.hpp"
#include "commands.hpp"
#include "explain.hpp"
#include "json.hpp"

namespace bytelift::cli {
namespace {

/// Fills in the class path and returns the internal name of the class to translate.
std::string openTarget(const Options& options, ClassPath& classes) {
    const std::string& target = options.targets.front();
    const bool isFile = isClassFileName(target);
    if (isFile) {
        classes.append(target);
    } else if (options.classPaths.empty()) {
        classes.append(".");
    }
    for (const std::string& list : options.classPaths) {
        classes.appendList(list);
    }
    classes.appendInstalledJars();
    return isFile ? classNameIn(target) : classes.resolve(target);
}

std::string openClText(const TranslationRequest& request, ClassPath& classes, const Options& options) {
    const Translation translation = translate(request, classes);
    const KernelInterface& kernel = translation.interface();
    Variant variant{.proved = std::vector<bool>(kernel.proofs.size(), options.assumeProved),
                    .poclVersion = options.poclVersion};
    // The kernel's own tests of its id are part of what it means.
    for (const int guard : kernel.tiling.guardProofs) variant.proved[guard] = false;
    const std::string source = translation.openCl(variant);
    return options.json ? sourceJson(request.className, kernel, source) : source;
}

std::string irText(TranslationRequest request, ClassPath& classes, const Options& options) {
    std::vector<Stage> stages;
    if (options.eachPass) {
        request.onStage = [&](std::string_view name, const std::string& ir) {
            stages.push_back({std::string(name), ir});
        };
    }
    const Translation translation = translate(request, classes);
    if (!options.eachPass) {
        stages.push_back({"final", translation.ir()});
    }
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
    ClassPath classes;
    const TranslationRequest request = requestFor(openTarget(options, classes), options);
    writeOutput(options.outputFile, options.command == Options::Command::Explain
                                        ? explanationText(request, classes, options)
                                    : options.command == Options::Command::Ir ? irText(request, classes, options)
                                                                              : openClText(request, classes, options));
    return ExitCode::Success;
}

}  // namespace bytelift::cli
