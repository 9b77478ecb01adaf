// Sends each OpenCL call through the loader that is opened at run time. The linker names a function that is not listed.
#pragma once

#include <CL/opencl.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "bytelift/runtime/opencl_loader.hpp"

template <std::size_t Size>
struct OpenClName {
    constexpr OpenClName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
    std::array<char, Size> text{};
};

template <typename Function, OpenClName Name>
struct LoadedOpenCl;

template <typename Result, typename... Parameters, OpenClName Name>
struct LoadedOpenCl<Result(Parameters...), Name> {
    static Result call(Parameters... arguments) {
        static auto* const function =
            reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(bytelift::openClFunction(Name.text.data()));
        return function(arguments...);
    }
};

/// When a release fails during an assignment, the bindings throw and keep the object, only to release it again. Nothing
/// can be done about such a failure, so they are not told of it.
template <auto Release, typename Object>
cl_int releaseQuietly(Object object) {
    Release(object);
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define BYTELIFT_LOADED(name) LoadedOpenCl<decltype(::name), #name>::call

#define clBuildProgram BYTELIFT_LOADED(clBuildProgram)
#define clCompileProgram BYTELIFT_LOADED(clCompileProgram)
#define clCreateBuffer BYTELIFT_LOADED(clCreateBuffer)
#define clCreateCommandQueue BYTELIFT_LOADED(clCreateCommandQueue)
#define clCreateContext BYTELIFT_LOADED(clCreateContext)
#define clCreateContextFromType BYTELIFT_LOADED(clCreateContextFromType)
#define clCreateKernel BYTELIFT_LOADED(clCreateKernel)
#define clCreateKernelsInProgram BYTELIFT_LOADED(clCreateKernelsInProgram)
#define clCreateProgramWithBinary BYTELIFT_LOADED(clCreateProgramWithBinary)
#define clCreateProgramWithSource BYTELIFT_LOADED(clCreateProgramWithSource)
#define clCreateSubBuffer BYTELIFT_LOADED(clCreateSubBuffer)
#define clCreateSubDevices BYTELIFT_LOADED(clCreateSubDevices)
#define clCreateUserEvent BYTELIFT_LOADED(clCreateUserEvent)
#define clEnqueueBarrierWithWaitList BYTELIFT_LOADED(clEnqueueBarrierWithWaitList)
#define clEnqueueCopyBuffer BYTELIFT_LOADED(clEnqueueCopyBuffer)
#define clEnqueueCopyBufferRect BYTELIFT_LOADED(clEnqueueCopyBufferRect)
#define clEnqueueFillBuffer BYTELIFT_LOADED(clEnqueueFillBuffer)
#define clEnqueueMapBuffer BYTELIFT_LOADED(clEnqueueMapBuffer)
#define clEnqueueMarkerWithWaitList BYTELIFT_LOADED(clEnqueueMarkerWithWaitList)
#define clEnqueueMigrateMemObjects BYTELIFT_LOADED(clEnqueueMigrateMemObjects)
#define clEnqueueNDRangeKernel BYTELIFT_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer BYTELIFT_LOADED(clEnqueueReadBuffer)
#define clEnqueueReadBufferRect BYTELIFT_LOADED(clEnqueueReadBufferRect)
#define clEnqueueUnmapMemObject BYTELIFT_LOADED(clEnqueueUnmapMemObject)
#define clEnqueueWriteBuffer BYTELIFT_LOADED(clEnqueueWriteBuffer)
#define clEnqueueWriteBufferRect BYTELIFT_LOADED(clEnqueueWriteBufferRect)
#define clFinish BYTELIFT_LOADED(clFinish)
#define clFlush BYTELIFT_LOADED(clFlush)
#define clGetCommandQueueInfo BYTELIFT_LOADED(clGetCommandQueueInfo)
#define clGetContextInfo BYTELIFT_LOADED(clGetContextInfo)
#define clGetDeviceIDs BYTELIFT_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo BYTELIFT_LOADED(clGetDeviceInfo)
#define clGetEventInfo BYTELIFT_LOADED(clGetEventInfo)
#define clGetEventProfilingInfo BYTELIFT_LOADED(clGetEventProfilingInfo)
#define clGetExtensionFunctionAddressForPlatform BYTELIFT_LOADED(clGetExtensionFunctionAddressForPlatform)
#define clGetKernelArgInfo BYTELIFT_LOADED(clGetKernelArgInfo)
#define clGetKernelInfo BYTELIFT_LOADED(clGetKernelInfo)
#define clGetKernelWorkGroupInfo BYTELIFT_LOADED(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo BYTELIFT_LOADED(clGetMemObjectInfo)
#define clGetPlatformIDs BYTELIFT_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo BYTELIFT_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo BYTELIFT_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo BYTELIFT_LOADED(clGetProgramInfo)
#define clLinkProgram BYTELIFT_LOADED(clLinkProgram)
#define clReleaseDevice BYTELIFT_LOADED(clReleaseDevice)
#define clRetainCommandQueue BYTELIFT_LOADED(clRetainCommandQueue)
#define clRetainContext BYTELIFT_LOADED(clRetainContext)
#define clRetainDevice BYTELIFT_LOADED(clRetainDevice)
#define clRetainEvent BYTELIFT_LOADED(clRetainEvent)
#define clRetainKernel BYTELIFT_LOADED(clRetainKernel)
#define clRetainMemObject BYTELIFT_LOADED(clRetainMemObject)
#define clRetainProgram BYTELIFT_LOADED(clRetainProgram)
#define clSetEventCallback BYTELIFT_LOADED(clSetEventCallback)
#define clSetKernelArg BYTELIFT_LOADED(clSetKernelArg)
#define clSetMemObjectDestructorCallback BYTELIFT_LOADED(clSetMemObjectDestructorCallback)
#define clSetUserEventStatus BYTELIFT_LOADED(clSetUserEventStatus)
#define clWaitForEvents BYTELIFT_LOADED(clWaitForEvents)

#define clReleaseContext releaseQuietly<&BYTELIFT_LOADED(clReleaseContext)>
#define clReleaseCommandQueue releaseQuietly<&BYTELIFT_LOADED(clReleaseCommandQueue)>
#define clReleaseMemObject releaseQuietly<&BYTELIFT_LOADED(clReleaseMemObject)>
#define clReleaseProgram releaseQuietly<&BYTELIFT_LOADED(clReleaseProgram)>
#define clReleaseKernel releaseQuietly<&BYTELIFT_LOADED(clReleaseKernel)>
#define clReleaseEvent releaseQuietly<&BYTELIFT_LOADED(clReleaseEvent)>
