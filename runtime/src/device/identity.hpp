// What tells one card from another, whichever driver shows it.
#pragma once

#include <string>

#include "device/opencl.hpp"

namespace bytelift {

/// Both are as DeviceInfo describes them.
std::string busIdOf(const cl::Device& device, const std::string& extensions);
std::string uuidOf(const cl::Device& device, const std::string& extensions);

}  // namespace bytelift
