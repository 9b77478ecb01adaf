// A Java thread has about 1 MiB of stack, which neither the translator nor a driver's compiler may overflow.
#pragma once

#include <cstddef>
#include <functional>

namespace bytelift {

inline constexpr std::size_t kLargeStackBytes = std::size_t{32} << 20;

/// Runs `work` on a new thread with kLargeStackBytes of stack, waits for it, and rethrows what it threw.
/// If given, `meanwhile` runs on the calling thread before the wait. It must not throw.
void runOnLargeStack(const std::function<void()>& work, const std::function<void()>& meanwhile = {});

}  // namespace bytelift
