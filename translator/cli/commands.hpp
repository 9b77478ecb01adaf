// The commands. They throw InputError and TranslationError, and write nothing when they do.
#pragma once

#include <string>
#include <vector>

#include "bytelift/translator/translator.hpp"
#include "classpath/class_path.hpp"
#include "options.hpp"

namespace bytelift::cli {

using classpath::ClassPath;
using classpath::InputError;

struct Stage {
    std::string name;
    std::string ir;
};

struct DeviceExplanation {
    std::string device;
    std::vector<std::string> remarks;
    std::vector<std::string> alternatives;
};

inline TranslationRequest requestFor(const std::string& className, const Options& options) {
    return {
        .className = className, .entry = options.entry, .fastMath = options.fastMath, .unchecked = options.unchecked};
}

/// Where bytelift.jar lies if it was installed: in the folder above the command.
std::filesystem::path installedJar();

/// Writes to standard output if `file` is empty.
void writeOutput(const std::string& file, const std::string& text);

/// emit, ir and explain
ExitCode printKernel(const Options& options);

ExitCode checkKernels(const Options& options);

}  // namespace bytelift::cli
