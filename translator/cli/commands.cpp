#include "commands.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "check.hpp"
#include "classpath/jdk.hpp"
#include "libzip.hpp"
#include "platform/process.hpp"

namespace bytelift::cli {

std::filesystem::path installedJar() {
    return platform::programPath().parent_path().parent_path() / "bytelift.jar";
}

void writeOutput(const std::string& file, const std::string& text) {
    std::ofstream fileStream;
    if (!file.empty()) {
        fileStream.open(platform::pathOf(file), std::ios::binary);
    }
    std::ostream& stream = file.empty() ? std::cout : fileStream;
    if (!(stream << text << std::flush)) {
        throw InputError("cannot write " + (file.empty() ? "the output" : file) + ": " +
                         std::generic_category().message(errno));
    }
}

ExitCode checkKernels(const Options& options) {
    const check::Report report = check::checkKernels({.targets = options.targets,
                                                      .classPaths = options.classPaths,
                                                      .entry = options.entry,
                                                      .fastMath = options.fastMath,
                                                      .unchecked = options.unchecked,
                                                      .requiresKernels = options.requiresKernels,
                                                      .release = options.release,
                                                      .javaHome = classpath::findJavaHome(),
                                                      .ownJar = installedJar()},
                                                     libzip());
    writeOutput(options.outputFile, options.json ? check::reportJson(report) : check::reportText(report));
    return report.passed() ? ExitCode::Success : ExitCode::BadInput;
}

}  // namespace bytelift::cli
