// The check that the command, the jar and the Maven plugin all run.
#pragma once

#include "classpath/zip.hpp"
#include "report/report.hpp"

namespace bytelift::check {

struct Request {
    std::vector<std::string> targets;     ///< Jars, folders or class files. If there are none, the class path.
    std::vector<std::string> classPaths;  ///< Each is a colon-separated list.
    std::string entry = "run";
    bool fastMath = false;
    bool unchecked = false;
    bool requiresKernels = false;
    int release = 0;                 ///< For multi-release jars. 0 for that of the JDK.
    std::filesystem::path javaHome;  ///< May be empty.
    std::filesystem::path ownJar;    ///< Where bytelift.jar may lie.
};

/// Needs kTranslatorStackBytes of stack, and more. Throws classpath::InputError for a path that cannot be opened.
Report checkKernels(const Request& request, classpath::ZipOpener& zips);

}  // namespace bytelift::check
