// Keeps OpenCL drivers from taking the host's signal handlers.
//
// A JVM turns SIGSEGV and SIGFPE into exceptions. PoCL and LLVM install their own handlers when they start and again
// at builds, after which 7 / 0 gives 7 and a null check can abort a build. Putting the handlers back afterwards leaves
// a window, so on Linux those libraries' calls to sigaction are redirected to a stub that installs nothing.
#pragma once

#include "platform/signals.hpp"

namespace bytelift {

/// Loads PoCL, if it is installed, and disarms it. Call before the first OpenCL call.
void preloadSignalThieves();

/// Disarms the known libraries that are loaded by now.
void disarmSignalThieves();

/// For other drivers: puts back the handlers that a driver replaced during its life.
class SavedSignalHandlers : platform::SavedHandlers {
public:
    SavedSignalHandlers() : SavedHandlers("clGetExtensionFunctionAddress") {}
};

}  // namespace bytelift
