// The one place that configures Khronos's bindings.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include "device/opencl_functions.hpp"
// The bindings must see those macros.
#include <CL/opencl.hpp>
#include <string>

namespace bytelift {

/// "clFinish failed with CL_OUT_OF_RESOURCES"
std::string describe(const cl::Error& error);

}  // namespace bytelift
