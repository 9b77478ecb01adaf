// Memory by the page.
#pragma once

#include <cstddef>
#include <span>

#include "platform/system.hpp"

namespace bytelift::platform {

std::size_t pageSize();

/// Zeroed. Throws std::bad_alloc.
std::byte* mapPages(std::size_t bytes);
void unmapPages(std::span<std::byte> pages);

/// Elsewhere they need a privilege, or cannot be asked for once the memory exists.
inline constexpr bool kHasHugePages = kSystem == System::Linux;
void adviseHugePages(std::span<std::byte> pages);

/// Copy from and to a mapped file, and return false if part of it is gone. Touching such a part raises a fault that a
/// JVM survives only in its own code. Linux reports it as an error when it does the copying itself, and Windows does
/// not let a mapped file be shortened. On macOS the fault remains.
[[nodiscard]] bool readMapped(std::span<const std::byte> file, std::byte* to);
[[nodiscard]] bool writeMapped(std::span<std::byte> file, const std::byte* from);

}  // namespace bytelift::platform
