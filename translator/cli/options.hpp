// The command line.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace bytelift::cli {

enum class ExitCode : std::uint8_t { Success = 0, BadInput = 1, BadUsage = 2 };

struct Options {
    enum class Command : std::uint8_t { Emit, Ir, Explain, Check };
    Command command = Command::Emit;
    std::vector<std::string> classPaths;  ///< Each is a colon-separated list.
    std::vector<std::string> targets;     ///< One class, or for check jars, folders or class files.
    std::string entry = "run";
    std::string outputFile;  ///< Empty for standard output.
    bool json = false;
    bool fastMath = false;
    bool unchecked = false;
    int release = 0;  ///< For multi-release jars. 0 for that of the JDK.
    bool requiresKernels = false;
    bool assumeProved = false;
    int poclVersion = 0;
    bool eachPass = false;
    std::string device;  ///< "gpu" or "cpu" for a scheduled variant, else empty.
    int rank = 1;
    std::vector<int> globalSize;  ///< Of the launch to explain or schedule; empty for a default.
    int intValue = 4096;          ///< What its integer fields hold.
};

/// Gives an exit code instead when it has printed help, the version or a usage error.
std::variant<Options, ExitCode> parseOptions(std::vector<std::string> arguments);

}  // namespace bytelift::cli
