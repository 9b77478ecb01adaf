// This process's environment and command line. Texts are encoded as in paths.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bytelift::platform {

std::optional<std::string> variable(const char* name);

/// Removes the variable if there is no value. No other thread may be using the environment.
void setVariable(const char* name, const std::optional<std::string>& value);

/// Takes the arguments of main, and leaves out the program's name.
std::vector<std::string> commandArguments(std::span<char*> given);

/// The running program, with links followed. Empty if the system does not tell.
std::filesystem::path programPath();

/// Has `hook` called at the exit, unless the system ends the other threads first, as Windows does for a library.
void atExitWhileThreadsRun(void (*hook)());

}  // namespace bytelift::platform
