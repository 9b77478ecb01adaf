#include <pthread.h>

#include <exception>
#include <iostream>
#include <system_error>

#include "commands.hpp"
#include "report.hpp"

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
    struct Job {
        const Options* options;
        ExitCode result;
    } job{&options, ExitCode::BadInput};
    const auto start = [](void* argument) -> void* {
        auto* started = static_cast<Job*>(argument);
        started->result = run(*started->options);
        return nullptr;
    };

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 * kTranslatorStackBytes);
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, start, &job);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        const std::string reason = "cannot start a thread: " + std::generic_category().message(error);
        return refuse({.kind = Diagnostic::Kind::Limit, .reason = reason}, options);
    }
    pthread_join(thread, nullptr);
    return job.result;
}

}  // namespace
}  // namespace bytelift::cli

int main(int argc, char** argv) {
    namespace cli = bytelift::cli;
    const auto parsed = cli::parseOptions({argv + 1, argv + argc});
    const auto* options = std::get_if<cli::Options>(&parsed);
    return static_cast<int>(options != nullptr ? cli::runOnLargeStack(*options) : *std::get_if<cli::ExitCode>(&parsed));
}
