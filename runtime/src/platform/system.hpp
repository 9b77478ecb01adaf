// The operating system that this is built for.
#pragma once

#include <cstdint>

namespace bytelift::platform {

enum class System : std::uint8_t { Linux, MacOs, Windows };

#if defined(_WIN32)
inline constexpr System kSystem = System::Windows;
#elif defined(__APPLE__)
inline constexpr System kSystem = System::MacOs;
#else
inline constexpr System kSystem = System::Linux;
#endif

/// Between the entries of PATH and of a class path.
inline constexpr char kListSeparator = kSystem == System::Windows ? ';' : ':';

}  // namespace bytelift::platform
