#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "platform/system.hpp"

namespace bytelift::cli {
namespace {

CLI::App* addCommand(CLI::App& app, const std::string& name, const std::string& purpose, Options& options) {
    CLI::App* command = app.add_subcommand(name, purpose);
    command
        ->add_option("--class-path", options.classPaths,
                     std::string("Or -cp. Folders, jars and DIR/*, separated by '") + platform::kListSeparator + "'")
        ->type_name("PATH")
        ->allow_extra_args(false);
    command->add_option("--entry", options.entry, "The method to start from, such as run or 'step(I)V' (default: run)")
        ->type_name("METHOD");
    command->add_option("-o,--output", options.outputFile, "Write to this file")->type_name("FILE");
    command->add_flag("--json", options.json, "Print the result or the diagnostics as JSON");
    command->add_flag("--fast-math", options.fastMath, "As if the class had @FastMath");
    command->add_flag("--unchecked", options.unchecked, "As if the class had @Unchecked");
    command->add_option("--release", options.release, "Read multi-release jars as this Java does (default: the JDK's)")
        ->type_name("N")
        ->check(CLI::PositiveNumber);
    return command;
}

std::vector<CLI::Option*> addLaunchOptions(CLI::App& command, Options& options) {
    return {command.add_option("--size", options.globalSize, "The launch's global size, such as 4096,4096")
                ->type_name("X[,Y[,Z]]")
                ->delimiter(',')
                ->expected(1, 3)
                ->allow_extra_args(false)
                ->check(CLI::PositiveNumber),
            command.add_option("--ints", options.intValue, "The value of each integer field (default: 4096)")
                ->type_name("N")};
}

void addScheduleOptions(CLI::App& command, Options& options) {
    CLI::Option* device =
        command.add_option("--device", options.device, "Show the schedule that a launch gets on this kind of device")
            ->check(CLI::IsMember({"gpu", "cpu"}));
    command.add_option("--rank", options.rank, "The schedule with this place by the cost model (default: 1)")
        ->type_name("N")
        ->check(CLI::PositiveNumber)
        ->needs(device);
    for (CLI::Option* option : addLaunchOptions(command, options)) option->needs(device);
}

}  // namespace

std::variant<Options, ExitCode> parseOptions(std::vector<std::string> arguments) {
    Options options;
    std::string target;
    const std::string targetHelp = "A class name, dotted or slashed, or a .class file";

    CLI::App app("Translates Java class files to OpenCL C.", "bytelift");
    app.set_version_flag("--version", "bytelift " BYTELIFT_VERSION);
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 on success, 1 for input that cannot be read or translated, 2 for wrong usage.");

    CLI::App* emit = addCommand(app, "emit", "Print the OpenCL C of a kernel", options);
    emit->add_option("CLASS", target, targetHelp)->required();
    emit->add_flag("--assume-proved", options.assumeProved, "Leave out each check that a launch can prove needless");
    emit->add_option("--pocl", options.poclVersion, "Steer round the faults of this major version of PoCL")
        ->check(CLI::Range(1, 99));

    CLI::App* ir = addCommand(app, "ir", "Print the optimised IR of a kernel", options);
    ir->add_option("CLASS", target, targetHelp)->required();
    ir->add_flag("--each-pass", options.eachPass, "Print the IR after lifting and after each pass");

    CLI::App* explain =
        addCommand(app, "explain", "Say what the optimiser does to a kernel, and what it cannot", options);
    explain->add_option("CLASS", target, targetHelp)->required();
    addLaunchOptions(*explain, options);
    for (CLI::App* command : {emit, ir}) addScheduleOptions(*command, options);
    emit->get_option("--assume-proved")->excludes("--device");

    CLI::App* check = addCommand(app, "check", "Report on every kernel in jars or folders", options);
    check->add_option("PATH", options.targets, "Jars, folders or .class files (default: the class path)");
    check->add_flag("--require-kernels", options.requiresKernels, "Fail if there is no kernel at all");

    // Java's spellings have one dash, which CLI11 would read as a run of short options.
    std::ranges::replace(arguments, "-cp", "--class-path");
    std::ranges::replace(arguments, "-classpath", "--class-path");
    std::ranges::reverse(arguments);
    try {
        app.parse(arguments);
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("A command (emit, ir, explain or check)");
        }
        if (check->parsed() && options.targets.empty() && options.classPaths.empty()) {
            throw CLI::RequiredError("PATH");
        }
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::Success : ExitCode::BadUsage;
    }

    if (check->parsed()) {
        options.command = Options::Command::Check;
    } else {
        options.command = ir->parsed()        ? Options::Command::Ir
                          : explain->parsed() ? Options::Command::Explain
                                              : Options::Command::Emit;
        options.targets = {target};
    }
    return options;
}

}  // namespace bytelift::cli
