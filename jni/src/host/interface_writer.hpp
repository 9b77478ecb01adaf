#pragma once

#include <cstdint>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"

namespace bytelift::jni {

/// The host's part of the interface, as InterfaceReader.java decodes it.
std::vector<std::uint8_t> encode(const KernelInterface& kernel);

}  // namespace bytelift::jni
