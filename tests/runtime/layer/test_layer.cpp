// An OpenCL layer that makes the driver beneath it play another. BYTELIFT_TEST_LAYER lists its habits:
//
//   kernelLimit=N    every kernel allows groups of N, says so, and refuses larger ones
//   depthLimit=N     groups may be N deep in dimension 2, and the device says so
//   secretLimit=N    groups above N are refused, whatever was advertised
//   busyLimit=N      the same, with CL_OUT_OF_RESOURCES
//   flatOnly=1       groups other than N x 1 x 1 are refused, whatever was advertised
//   memory=N         the device has N bytes, and says so
//   secretMemory=N   allocations fail beyond N bytes, whatever was advertised
//   noDoubles=1, noLongAtomics=1  the device says so, and source that uses them does not compile
//   noDenormals=1    the device says so, and its programs flush
//   inexactDivide=1, rejectSource=1, oldPlatform=1
//   spareDevice=1    the second device to be asked keeps its doubles and 64-bit atomics
//   failLaunch=N     the Nth kernel to be queued fails; faults.hpp can make any call fail
//   playGpu=1        the device says that it is a GPU of two compute units, with memory of its own
//   cards=1, twoDrivers=1  devices have a bus id and a UUID, or two are one card: see cards.hpp
//   localMemory=N    the device says that it has N bytes of local memory
//   otherPlatform=1  the platform has a name that Bytelift does not know
//   playNvidia=1     the platform has NVIDIA's name, and its queues fail as NVIDIA's do
//   bestGroup=N      queuing a kernel takes 30 ms longer unless its groups have N threads
//   launchMillis=N   queuing any kernel takes that much longer
//   buildMillis=N    each build after the first takes that much longer
//   mostArgumentBytes=N  a kernel with more bytes of arguments is refused
//   takeSignal=N     each build installs a handler for that signal
//   showLaunches=1   each kernel that is queued is reported
//   showReads=1      so is each read of a buffer
//   showWraps=1      each buffer that wraps host memory
//   showWaits=1      and each wait for a queue or an event
//
// It reports each time that it acts, and each program that it sees, on standard error.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <thread>

#include "cards.hpp"
#include "faults.hpp"

namespace {

const cl_icd_dispatch* driver = nullptr;
cl_icd_dispatch layer{};
std::atomic<std::size_t> allocatedBytes{0};
std::atomic<std::size_t> launches{0};
std::atomic<std::size_t> builds{0};

struct Extension {
    const char* habit;
    const char* name;
    const char* ban;
};
constexpr std::array kExtensions{
    Extension{"noDoubles", "cl_khr_fp64", "#pragma GCC poison double double2 double4 double8 double16\n"},
    Extension{"noLongAtomics", "cl_khr_int64_base_atomics",
              "#undef atom_add\n#undef atom_cmpxchg\n#undef atom_xchg\n"
              "#pragma GCC poison atom_add atom_cmpxchg atom_xchg\n"},
};

/// 0 when the habit is not listed.
std::size_t habit(const std::string& name) {
    static const auto* const habits = [] {
        auto parsed = std::make_unique<std::map<std::string, std::size_t>>();
        const char* list = std::getenv("BYTELIFT_TEST_LAYER");
        std::istringstream items(list == nullptr ? "" : list);
        for (std::string key, value; std::getline(items, key, '=') && std::getline(items, value, ',');) {
            (*parsed)[key] = std::stoull(value);
        }
        return parsed.release();
    }();
    const auto found = habits->find(name);
    return found == habits->end() ? 0 : found->second;
}

bool exceeds(std::size_t value, const std::string& limit) {
    return habit(limit) != 0 && value > habit(limit);
}

void report(const std::string& event) {
    std::cerr << std::string("layer: ").append(event).append("\n");
}

bool isSpared(cl_device_id device) {
    static const cl_device_id first = device;
    return habit("spareDevice") != 0 && device != first;
}

cl_int getDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* sizeOut) {
    const cl_int status = driver->clGetDeviceInfo(device, name, size, value, sizeOut);
    if (status != CL_SUCCESS || value == nullptr) return status;
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && habit("depthLimit") != 0) {
        static_cast<size_t*>(value)[2] = habit("depthLimit");
    } else if ((name == CL_DEVICE_GLOBAL_MEM_SIZE || name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) && habit("memory") != 0) {
        *static_cast<cl_ulong*>(value) = habit("memory");
    } else if (name == CL_DEVICE_LOCAL_MEM_SIZE && habit("localMemory") != 0) {
        *static_cast<cl_ulong*>(value) = habit("localMemory");
    } else if (name == CL_DEVICE_TYPE && habit("playGpu") != 0) {
        *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    } else if (name == CL_DEVICE_MAX_COMPUTE_UNITS && habit("playGpu") != 0) {
        // With many, whether a launch is large enough to slice would depend on its timings.
        *static_cast<cl_uint*>(value) = 2;
    } else if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && habit("playGpu") != 0) {
        *static_cast<cl_bool*>(value) = CL_FALSE;
    } else if (name == CL_DEVICE_SINGLE_FP_CONFIG) {
        auto& config = *static_cast<cl_device_fp_config*>(value);
        if (habit("noDenormals") != 0) config &= ~cl_device_fp_config{CL_FP_DENORM};
        if (habit("inexactDivide") != 0) config &= ~cl_device_fp_config{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
    } else if (name == CL_DEVICE_EXTENSIONS && !isSpared(device)) {
        for (const Extension& extension : kExtensions) {
            char* found = std::strstr(static_cast<char*>(value), extension.name);
            if (found != nullptr && habit(extension.habit) != 0) std::fill_n(found, std::strlen(extension.name), ' ');
        }
    }
    return status;
}

cl_int getPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* value, size_t* sizeOut) {
    const cl_int status = driver->clGetPlatformInfo(platform, name, size, value, sizeOut);
    if (status == CL_SUCCESS && value != nullptr && name == CL_PLATFORM_VERSION && habit("oldPlatform") != 0) {
        std::ranges::copy(std::string_view("OpenCL 1.1"), static_cast<char*>(value));
    }
    if (status == CL_SUCCESS && value != nullptr && name == CL_PLATFORM_NAME && habit("otherPlatform") != 0) {
        *static_cast<char*>(value) = '?';
    }
    if (status == CL_SUCCESS && value != nullptr && name == CL_PLATFORM_NAME && habit("playNvidia") != 0) {
        std::ranges::copy(std::string_view("NVIDIA"), static_cast<char*>(value));
    }
    return status;
}

cl_int getKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t size,
                              void* value, size_t* sizeOut) {
    const cl_int status = driver->clGetKernelWorkGroupInfo(kernel, device, name, size, value, sizeOut);
    if (status == CL_SUCCESS && value != nullptr && name == CL_KERNEL_WORK_GROUP_SIZE && habit("kernelLimit") != 0) {
        *static_cast<size_t*>(value) = habit("kernelLimit");
    }
    return status;
}

cl_int refusalOf(const std::array<size_t, 3>& group) {
    const size_t items = group[0] * group[1] * group[2];
    if (++launches == habit("failLaunch")) return CL_OUT_OF_HOST_MEMORY;
    if (exceeds(items, "kernelLimit") || exceeds(items, "secretLimit")) return CL_INVALID_WORK_GROUP_SIZE;
    if (exceeds(items, "busyLimit")) return CL_OUT_OF_RESOURCES;
    if (exceeds(group[2], "depthLimit") || (habit("flatOnly") != 0 && items != group[0])) {
        return CL_INVALID_WORK_ITEM_SIZE;
    }
    return CL_SUCCESS;
}

cl_int enqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint waitCount, const cl_event* waits,
                     cl_event* event) {
    std::array<size_t, 3> group{1, 1, 1};
    if (local != nullptr) std::copy_n(local, dimensions, group.begin());
    if (const cl_int refusal = refusalOf(group); refusal != CL_SUCCESS) {
        report("refused a launch");
        return refusal;
    }
    const size_t threads = group[0] * group[1] * group[2];
    if (habit("showLaunches") != 0) report(std::string("launch in groups of ").append(std::to_string(threads)));
    if (habit("bestGroup") != 0 && threads != habit("bestGroup"))
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
    std::this_thread::sleep_for(std::chrono::milliseconds(habit("launchMillis")));
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waitCount, waits, event);
}

cl_int enqueueRead(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void* target,
                   cl_uint waitCount, const cl_event* waits, cl_event* event) {
    if (habit("showReads") != 0) report("read");
    return driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, target, waitCount, waits, event);
}

cl_int finish(cl_command_queue queue) {
    if (habit("showWaits") != 0) report("wait");
    return driver->clFinish(queue);
}

cl_int waitForEvents(cl_uint count, const cl_event* events) {
    if (habit("showWaits") != 0) report("wait");
    return driver->clWaitForEvents(count, events);
}

void forgetBuffer(cl_mem /*buffer*/, void* size) {
    allocatedBytes -= *std::unique_ptr<size_t>(static_cast<size_t*>(size));
}

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostMemory, cl_int* status) {
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && habit("showWraps") != 0) report("wrapped host memory");
    if (hostMemory != nullptr) return driver->clCreateBuffer(context, flags, size, hostMemory, status);
    if (exceeds(allocatedBytes + size, "secretMemory")) {
        report("refused an allocation");
        if (status != nullptr) *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    cl_mem buffer = driver->clCreateBuffer(context, flags, size, nullptr, status);
    if (buffer != nullptr) {
        allocatedBytes += size;
        driver->clSetMemObjectDestructorCallback(buffer, forgetBuffer, std::make_unique<size_t>(size).release());
    }
    return buffer;
}

cl_program createFromSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                            cl_int* status) {
    report("program from source");
    const char* broken = "#error rejected by the test layer";
    if (habit("rejectSource") != 0) return driver->clCreateProgramWithSource(context, 1, &broken, nullptr, status);
    cl_device_id device = nullptr;
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, nullptr);
    std::string source;
    for (const Extension& extension : kExtensions) {
        if (habit(extension.habit) != 0 && !isSpared(device)) source += extension.ban;
    }
    for (cl_uint at = 0; at < count; ++at)
        source.append(texts[at], lengths != nullptr && lengths[at] != 0 ? lengths[at] : std::strlen(texts[at]));
    const char* whole = source.c_str();
    return driver->clCreateProgramWithSource(context, 1, &whole, nullptr, status);
}

cl_program createFromBinary(cl_context context, cl_uint count, const cl_device_id* devices, const size_t* lengths,
                            const unsigned char** binaries, cl_int* binaryStatus, cl_int* status) {
    report("program from binary");
    return driver->clCreateProgramWithBinary(context, count, devices, lengths, binaries, binaryStatus, status);
}

void swallowSignal(int /*signal*/) {}

/// Counts every argument as a pointer, as the standard's own example does.
cl_int setKernelArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (!exceeds(index * sizeof(cl_mem) + size, "mostArgumentBytes"))
        return driver->clSetKernelArg(kernel, index, size, value);
    report("refused an argument");
    return CL_OUT_OF_RESOURCES;
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
    if (habit("takeSignal") != 0) static_cast<void>(std::signal(static_cast<int>(habit("takeSignal")), swallowSignal));
    const bool isSlow = builds++ > 0 && habit("buildMillis") != 0;
    if (isSlow) {
        report("slow build begins");
        std::this_thread::sleep_for(std::chrono::milliseconds(habit("buildMillis")));
    }
    const std::string all =
        std::string(options == nullptr ? "" : options).append(habit("noDenormals") != 0 ? " -cl-denorms-are-zero" : "");
    const cl_int status = driver->clBuildProgram(program, count, devices, all.c_str(), notify, data);
    if (isSlow) report("slow build ends");
    return status;
}

cl_int releaseKernel(cl_kernel kernel) {
    cl_uint references = 0;
    driver->clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof references, &references, nullptr);
    if (references == 1) report("kernel freed");
    return driver->clReleaseKernel(kernel);
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                                     void* param_value, size_t* param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(cl_layer_api_version);
    if (param_value == nullptr) return CL_SUCCESS;
    if (param_value_size < sizeof(cl_layer_api_version)) return CL_INVALID_VALUE;
    *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
    constexpr cl_uint kEntries = sizeof(cl_icd_dispatch) / sizeof(layer.clGetPlatformIDs);
    if (num_entries < kEntries) return CL_INVALID_VALUE;
    driver = target_dispatch;
    layer = *target_dispatch;
    layer.clGetPlatformInfo = getPlatformInfo;
    layer.clGetDeviceInfo = getDeviceInfo;
    layer.clGetKernelWorkGroupInfo = getKernelWorkGroupInfo;
    layer.clEnqueueNDRangeKernel = enqueueKernel;
    layer.clEnqueueReadBuffer = enqueueRead;
    layer.clFinish = finish;
    layer.clWaitForEvents = waitForEvents;
    layer.clCreateBuffer = createBuffer;
    layer.clCreateProgramWithSource = createFromSource;
    layer.clCreateProgramWithBinary = createFromBinary;
    layer.clReleaseKernel = releaseKernel;
    layer.clSetKernelArg = setKernelArgument;
    layer.clBuildProgram = buildProgram;
    if (habit("cards") != 0 || habit("twoDrivers") != 0) playCards(layer, habit("twoDrivers") != 0);
    injectFaults(layer);
    *num_entries_ret = kEntries;
    *layer_dispatch_ret = &layer;
    report("loaded");
    return CL_SUCCESS;
}

}  // extern "C"
