// Finds the devices and reads their limits.
#include <algorithm>
#include <deque>
#include <limits>

#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/log.hpp"
#include "device/device.hpp"
#include "device/driver_cache.hpp"
#include "device/identity.hpp"
#include "device/signal_guard.hpp"
#include "platform/process.hpp"
#include "platform/threads.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kGpuPrivateBytesPerItem = std::int64_t{256} << 10;
constexpr std::int64_t kCallerStackShare = std::int64_t{256} << 10;

std::string trimmed(const std::string& text) {
    const std::string padding(" \t\n\0", 4);
    const std::size_t first = text.find_first_not_of(padding);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1);
}

int clampedToInt(std::size_t value) {
    return static_cast<int>(std::clamp<std::size_t>(value, 1, std::numeric_limits<int>::max()));
}

DeviceType typeOf(const cl::Device& device) {
    // Simulators claim every type at once.
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    if ((type & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::Cpu;
    return (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::Gpu : DeviceType::Accelerator;
}

/// A CPU driver keeps the private memory of a whole group on the stack of the thread that runs it.
std::int64_t cpuPrivateBytes(const std::string& name) {
    // PoCL's single-threaded driver uses the caller's stack.
    if (name.starts_with("basic") || name.starts_with("cpu-minimal")) return kCallerStackShare;
    return static_cast<std::int64_t>(platform::defaultStackBytes() / 2);
}

DeviceInfo describeDevice(const cl::Platform& platform, int platformIndex, const cl::Device& device) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    const auto has = [&](const char* extension) { return extensions.find(extension) != std::string::npos; };
    const cl_device_fp_config floats = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
    std::vector<std::size_t> itemSizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    itemSizes.resize(3, 1);
    cl_bool unified = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);

    DeviceInfo info{
        .type = typeOf(device),
        .name = trimmed(device.getInfo<CL_DEVICE_NAME>()),
        .vendor = trimmed(device.getInfo<CL_DEVICE_VENDOR>()),
        .driverVersion = trimmed(device.getInfo<CL_DRIVER_VERSION>()),
        .platformIndex = platformIndex,
        .platformName = trimmed(platform.getInfo<CL_PLATFORM_NAME>()),
        .platformVendor = trimmed(platform.getInfo<CL_PLATFORM_VENDOR>()),
        .platformVersion = trimmed(platform.getInfo<CL_PLATFORM_VERSION>()),
        .computeUnits = clampedToInt(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
        .clockMegahertz = static_cast<int>(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()),
        .floatVectorWidth = clampedToInt(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()),
        .maxGroupSize = clampedToInt(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
        .maxItemSizes = {clampedToInt(itemSizes[0]), clampedToInt(itemSizes[1]), clampedToInt(itemSizes[2])},
        .localBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
        .constantBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()),
        .maxConstantArguments = clampedToInt(device.getInfo<CL_DEVICE_MAX_CONSTANT_ARGS>()),
        .globalBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
        .maxAllocationBytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
        .sharesHostMemory = unified == CL_TRUE,
        .floatDenormals = (floats & CL_FP_DENORM) != 0,
        .exactFloatDivide = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
        .doubles = has("cl_khr_fp64"),
        .longAtomics = has("cl_khr_int64_base_atomics"),
    };
    const bool isCpu = info.type == DeviceType::Cpu;
    info.privateBytesPerItem = isCpu ? cpuPrivateBytes(info.name) : kGpuPrivateBytesPerItem;
    info.privateBytesPerGroup = isCpu ? info.privateBytesPerItem : std::numeric_limits<std::int64_t>::max();
    info.queuesShareBuffers =
        info.platformName.starts_with("NVIDIA") || info.platformName == "Portable Computing Language";
    // There, an event also doubles the cost of queuing a kernel.
    info.queuesFailAsAWhole = info.platformName.starts_with("NVIDIA");
    // Intel's cards would copy each wrapped range into video memory. Other makers' have not been measured.
    info.pageLocksPay =
        isCpu || info.platformName.starts_with("NVIDIA") || info.platformName == "Portable Computing Language";
    info.busId = busIdOf(device, extensions);
    info.uuid = uuidOf(device, extensions);
    return info;
}

/// The loader would call through null pointers for what an older driver lacks.
bool isTooOld(const std::string& version) {
    const bool isOld = version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1");
    if (isOld) logInfo("ignoring a driver older than OpenCL 1.2: " + trimmed(version));
    return isOld;
}

bool isUsable(const cl::Device& device) {
    return !isTooOld(device.getInfo<CL_DEVICE_VERSION>()) && device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE &&
           device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE &&
           device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_TRUE;
}

/// A broken driver must not hide the others.
template <typename Query>
void unlessBroken(const Query& query) {
    try {
        query();
    } catch (const cl::Error& error) {
        logInfo("while looking for devices, " + describe(error));
    }
}

/// NVIDIA's loader cuts this list up in place, after which child processes would see only the first driver.
class SavedDriverList {
public:
    SavedDriverList() = default;
    ~SavedDriverList() {
        if (platform::variable(kName) != list_) platform::setVariable(kName, list_);
    }
    SavedDriverList(const SavedDriverList&) = delete;
    SavedDriverList& operator=(const SavedDriverList&) = delete;

private:
    static constexpr const char* kName = "OCL_ICD_FILENAMES";
    std::optional<std::string> list_ = platform::variable(kName);
};

void discover(std::deque<Device>& found) {
    const SavedDriverList driverList;
    const UsableDriverCache driverCache;
    const SavedSignalHandlers handlers;
    preloadKnownDrivers();
    std::vector<cl::Platform> platforms;
    unlessBroken([&] { cl::Platform::get(&platforms); });
    forbidDriverHandlers();
    int platformIndex = 0;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> handles;
        unlessBroken([&] {
            if (!isTooOld(platform.getInfo<CL_PLATFORM_VERSION>())) platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
        });
        for (const cl::Device& handle : handles) {
            unlessBroken([&] {
                if (!isUsable(handle)) return;
                found.emplace_back(static_cast<int>(found.size()), handle,
                                   describeDevice(platform, platformIndex, handle));
            });
        }
        ++platformIndex;
    }
    forbidDriverHandlers();
}

std::deque<Device>& devices() {
    static std::deque<Device>* const all = [] {
        auto found = std::make_unique<std::deque<Device>>();
        runOnLargeStack([&] { discover(*found); });
        return found.release();
    }();
    return *all;
}

}  // namespace

int deviceCount() {
    return static_cast<int>(devices().size());
}

Device& deviceAt(int index) {
    return devices().at(static_cast<std::size_t>(index));
}

}  // namespace bytelift
