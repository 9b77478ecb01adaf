#include <exception>
#include <iostream>
#include <system_error>

#include "commands.hpp"
#include "platform/process.hpp"
#include "platform/threads.hpp"
#include "report/report.hpp"

namespace bytelift::cli {
namespace {

ExitCode refuse(const Diagnostic& diagnostic, const Options& options) {
    if (options.json) {
        std::cout << check::failureJson(diagnostic);
    } else {
        const std::string text = render(diagnostic);
        std::cerr << text << (text.ends_with('\n') ? "" : "\n");
    }
    return ExitCode::BadInput;
}

ExitCode run(const Options& options) {
    try {
        return options.command == Options::Command::Check ? checkKernels(options) : printKernel(options);
    } catch (const TranslationError& error) {
        return refuse(error.diagnostic(), options);
    } catch (const InputError& error) {
        return refuse({.kind = Diagnostic::Kind::BadInput, .reason = error.what()}, options);
    } catch (const std::exception& error) {
        return refuse({.kind = Diagnostic::Kind::Internal, .reason = error.what()}, options);
    }
}

/// The main thread's stack is only as large as the user's limits allow, and std::thread cannot ask for more.
ExitCode runOnLargeStack(const Options& options) {
    ExitCode result = ExitCode::BadInput;
    try {
        platform::runOnStackOf(2 * kTranslatorStackBytes, [&] { result = run(options); });
    } catch (const std::system_error& error) {
        return refuse({.kind = Diagnostic::Kind::Limit, .reason = error.what()}, options);
    }
    return result;
}

}  // namespace
}  // namespace bytelift::cli

int main(int argc, char** argv) {
    namespace cli = bytelift::cli;
    const auto parsed = cli::parseOptions(bytelift::platform::commandArguments({argv, argv + argc}));
    const auto* options = std::get_if<cli::Options>(&parsed);
    return static_cast<int>(options != nullptr ? cli::runOnLargeStack(*options) : *std::get_if<cli::ExitCode>(&parsed));
}
