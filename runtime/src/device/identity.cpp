#include "device/identity.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <optional>

namespace bytelift {
namespace {

/// A driver that lists the extension may still have no answer, as for a GPU that is on no bus.
template <typename Value>
std::optional<Value> askExtension(const cl::Device& device, const std::string& extensions, const char* extension,
                                  cl_device_info name) {
    Value value{};
    if (extensions.find(extension) == std::string::npos ||
        clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) != CL_SUCCESS) {
        return std::nullopt;
    }
    return value;
}

std::string busIdText(cl_uint domain, cl_uint bus, cl_uint device, cl_uint function) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

}  // namespace

std::string busIdOf(const cl::Device& device, const std::string& extensions) {
    if (const auto pci = askExtension<cl_device_pci_bus_info_khr>(device, extensions, "cl_khr_pci_bus_info",
                                                                  CL_DEVICE_PCI_BUS_INFO_KHR)) {
        return busIdText(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
    }
    const auto amd = askExtension<cl_device_topology_amd>(device, extensions, "cl_amd_device_attribute_query",
                                                          CL_DEVICE_TOPOLOGY_AMD);
    if (!amd || amd->pcie.type != CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) return "";
    // It has no domain, and its bytes are signed.
    return busIdText(0, static_cast<std::uint8_t>(amd->pcie.bus), static_cast<std::uint8_t>(amd->pcie.device),
                     static_cast<std::uint8_t>(amd->pcie.function));
}

std::string uuidOf(const cl::Device& device, const std::string& extensions) {
    using Uuid = std::array<std::uint8_t, CL_UUID_SIZE_KHR>;
    const auto uuid = askExtension<Uuid>(device, extensions, "cl_khr_device_uuid", CL_DEVICE_UUID_KHR);
    if (!uuid || *uuid == Uuid{}) return "";
    std::string text;
    for (std::size_t i = 0; i < uuid->size(); ++i) {
        if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
        text += fmt::format("{:02x}", uuid->at(i));
    }
    return text;
}

}  // namespace bytelift
