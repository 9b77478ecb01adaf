// What std::thread cannot do or tell.
#pragma once

#include <cstddef>
#include <functional>

namespace bytelift::platform {

/// Runs `work` on a new thread and `meanwhile`, if given, on this one, and waits for both. Neither may throw.
/// Throws std::system_error if there is no thread to be had.
void runOnStackOf(std::size_t bytes, const std::function<void()>& work, const std::function<void()>& meanwhile = {});

/// The stack of a thread whose creator did not choose one.
std::size_t defaultStackBytes();

/// Those that this process may run on.
int usableCores();

}  // namespace bytelift::platform
