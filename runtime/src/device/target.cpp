#include <charconv>

#include "device/device.hpp"

namespace bytelift {
namespace {

Driver driverOf(const DeviceInfo& device) {
    if (device.type == DeviceType::Cpu && device.platformName.starts_with("Intel")) return {Driver::Kind::IntelCpu};
    if (device.name.starts_with("llvmpipe")) return {Driver::Kind::Llvmpipe};
    // The platform's version reads "OpenCL 3.0 PoCL 5.0", or has "pocl" in older releases.
    const std::string& text = device.platformVersion;
    Driver driver;
    for (const std::string_view name : {" PoCL ", " pocl "}) {
        const std::size_t at = text.find(name);
        if (at == std::string::npos) continue;
        driver.kind = Driver::Kind::Pocl;
        std::from_chars(text.data() + at + name.size(), text.data() + text.size(), driver.version);
    }
    return driver;
}

}  // namespace

Target targetOf(const DeviceInfo& device) {
    Target target(driverOf(device));
    target.lacksDenormals = !device.floatDenormals;
    target.lacksExactDivision = !device.exactFloatDivide;
    target.lacksDoubles = !device.doubles;
    target.lacksLongAtomics = !device.longAtomics;
    // A device that shares the host's memory may work in a Java array.
    target.hasAlignedBuffers = !device.sharesHostMemory && device.type != DeviceType::Cpu;
    return target;
}

}  // namespace bytelift
