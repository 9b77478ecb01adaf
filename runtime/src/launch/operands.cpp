#include "launch/operands.hpp"

#include <algorithm>
#include <stdexcept>

namespace bytelift {

Operands::Operands(const KernelInterface& interface, const LaunchRequest& asked, const HostMemory& memory)
    : kernel(&interface), request(&asked), host(&memory) {
    if (asked.arrayCounts.size() != interface.buffers.size() || asked.inputs.size() != interface.inputs.size()) {
        throw std::invalid_argument("the launch's values do not match the kernel's interface");
    }
    bundles.reserve(asked.arrayCounts.size());
    int first = 0;
    for (const std::int64_t count : asked.arrayCounts) {
        Bundle& bundle = bundles.emplace_back(first, memory.arrays.subspan(first, count));
        if (bundle.bytes == 0) bundle.arrays = {};
        totalBytes += bundle.bytes;
        first += static_cast<int>(count);
    }
}

bool Operands::exceed(const DeviceInfo& device) const {
    return totalBytes > device.globalBytes ||
           std::ranges::any_of(bundles, [&](const Bundle& bundle) { return bundle.bytes > device.maxAllocationBytes; });
}

}  // namespace bytelift
