// The one place that configures Khronos's bindings.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/opencl.h>

/// When a release fails during an assignment, the bindings throw and keep the object, only to release it again. Nothing
/// can be done about such a failure, so they are not told of it.
template <auto Release, typename Object>
cl_int releaseQuietly(Object object) {
    Release(object);
    return CL_SUCCESS;
}

// NOLINTBEGIN(readability-identifier-naming)
#define clReleaseContext releaseQuietly<&::clReleaseContext>
#define clReleaseCommandQueue releaseQuietly<&::clReleaseCommandQueue>
#define clReleaseMemObject releaseQuietly<&::clReleaseMemObject>
#define clReleaseProgram releaseQuietly<&::clReleaseProgram>
#define clReleaseKernel releaseQuietly<&::clReleaseKernel>
#define clReleaseEvent releaseQuietly<&::clReleaseEvent>
// NOLINTEND(readability-identifier-naming)
#include <CL/opencl.hpp>
#include <string>

namespace bytelift {

/// "clFinish failed with CL_OUT_OF_RESOURCES"
std::string describe(const cl::Error& error);

}  // namespace bytelift
