// Keeps OpenCL drivers from taking the host's signal handlers.
//
// A JVM turns SIGSEGV and SIGFPE into exceptions. PoCL and LLVM install their own handlers when they start and again
// at builds, after which 7 / 0 gives 7 and a null check can abort a build. Putting the handlers back afterwards leaves
// a window, so on Linux those libraries' calls to sigaction are redirected to a stub that installs nothing.
#pragma once

#include "platform/signals.hpp"

namespace bytelift {

/// Loads the installed drivers that are known to install handlers, and forbids them to. Call before the first OpenCL
/// call.
void preloadKnownDrivers();

/// Forbids the known libraries that are loaded by now to install handlers.
void forbidDriverHandlers();

/// For other drivers: puts back the handlers that a driver replaced during its life.
class SavedSignalHandlers : platform::SavedHandlers {
public:
    SavedSignalHandlers() : SavedHandlers("clGetExtensionFunctionAddress") {}
};

}  // namespace bytelift
