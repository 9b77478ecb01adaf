#include "cards.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace {

cl_icd_dispatch beneath{};
bool isOneCard = false;

cl_int answer(std::span<const std::byte> bytes, size_t size, void* value, size_t* sizeOut) {
    if (sizeOut != nullptr) *sizeOut = bytes.size();
    if (value == nullptr) return CL_SUCCESS;
    if (size < bytes.size()) return CL_INVALID_VALUE;
    std::memcpy(value, bytes.data(), bytes.size());
    return CL_SUCCESS;
}

template <typename Value>
std::span<const std::byte> bytesOf(const Value& value) {
    return std::as_bytes(std::span(&value, 1));
}

std::span<const std::byte> bytesOf(const std::string& text) {
    return std::as_bytes(std::span(text.c_str(), text.size() + 1));
}

std::vector<cl_device_id> devicesOf(cl_platform_id platform) {
    cl_uint count = 0;
    beneath.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    std::vector<cl_device_id> devices(count);
    beneath.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    return devices;
}

cl_platform_id platformOf(cl_device_id device) {
    cl_platform_id platform = nullptr;
    beneath.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    return platform;
}

cl_uint numberOf(cl_device_id device) {
    const std::vector<cl_device_id> devices = devicesOf(platformOf(device));
    return static_cast<cl_uint>(std::ranges::find(devices, device) - devices.begin());
}

std::string extensionsOf(cl_device_id device) {
    std::array<char, 8192> text{};
    beneath.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, text.size(), text.data(), nullptr);
    const bool isRocm = isOneCard && numberOf(device) == 1;
    return std::string(text.data())
        .append(isRocm ? " cl_amd_device_attribute_query" : " cl_khr_pci_bus_info cl_khr_device_uuid");
}

cl_int describeCard(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* sizeOut) {
    constexpr cl_uint kFirstBus = 0x90;
    const cl_uint number = numberOf(device);
    if (name == CL_DEVICE_EXTENSIONS) return answer(bytesOf(extensionsOf(device)), size, value, sizeOut);
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR) {
        return answer(bytesOf(cl_device_pci_bus_info_khr{0, kFirstBus - 0x10 * number, 0, 0}), size, value, sizeOut);
    }
    if (name == CL_DEVICE_UUID_KHR) {
        std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid{};
        uuid.fill(static_cast<cl_uchar>(0xa0 + number));
        return answer(bytesOf(uuid), size, value, sizeOut);
    }
    if (name == CL_DEVICE_TOPOLOGY_AMD) {
        const cl_device_topology_amd topology{
            .pcie = {CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD, {}, static_cast<cl_char>(kFirstBus), 0, 0}};
        return answer(bytesOf(topology), size, value, sizeOut);
    }
    if (isOneCard && number == 1 && name == CL_DEVICE_VENDOR) {
        return beneath.clGetPlatformInfo(platformOf(device), CL_PLATFORM_VENDOR, size, value, sizeOut);
    }
    if (isOneCard && name == CL_DEVICE_MAX_COMPUTE_UNITS) {
        return answer(bytesOf(cl_uint{number == 0 ? 4U : 2U}), size, value, sizeOut);
    }
    return beneath.clGetDeviceInfo(device, name, size, value, sizeOut);
}

cl_int listPlatformTwice(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    if (count != nullptr) *count = 2;
    for (cl_uint i = 0; i < std::min(room, 2U); ++i) beneath.clGetPlatformIDs(1, platforms + i, nullptr);
    return CL_SUCCESS;
}

/// The two platforms have one handle, so only the order of the calls tells them apart.
cl_int listNextDevice(cl_platform_id platform, cl_device_type /*type*/, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    static std::size_t next = 0;
    if (count != nullptr) *count = 1;
    if (room > 0) *devices = devicesOf(platform).at(next++ % 2);
    return CL_SUCCESS;
}

}  // namespace

void playCards(cl_icd_dispatch& table, bool twoDrivers) {
    beneath = table;
    isOneCard = twoDrivers;
    table.clGetDeviceInfo = describeCard;
    if (twoDrivers) {
        table.clGetPlatformIDs = listPlatformTwice;
        table.clGetDeviceIDs = listNextDevice;
    }
}
