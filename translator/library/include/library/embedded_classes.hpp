// The class files of dev.bytelift.library, compiled into the program.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace bytelift {

/// The class file of `internalName` ("dev/bytelift/library/MathMethods"). Empty when there is none.
std::span<const std::uint8_t> embeddedClass(std::string_view internalName);

}  // namespace bytelift
