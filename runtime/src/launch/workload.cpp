#include "launch/workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "launch/group_size.hpp"
#include "memory/pins.hpp"

namespace bytelift {
namespace {

constexpr std::int64_t kLargestParameterBytes = 4096;

double magnitude(std::int64_t value) {
    return std::abs(static_cast<double>(value)) + 1;
}

template <typename Element>
double largestElement(const HostMemory& host, int array) {
    const Pins pins(host, std::array{array}, false);
    double largest = 1;
    for (std::int64_t at = 0; at < host.arrays[array].bytes; at += sizeof(Element)) {
        Element value = 0;
        std::memcpy(&value, pins[0] + at, sizeof value);
        largest = std::max(largest, magnitude(value));
    }
    return largest;
}

double largestParameter(const Buffer& buffer, const HostMemory& host, int array) {
    if (!buffer.mayRead || host.arrays[array].sync == Sync::Scratch || isInRows(host.arrays[array]) ||
        host.arrays[array].bytes == 0 || host.arrays[array].bytes > kLargestParameterBytes)
        return 1;
    if (buffer.element == Primitive::Int) return largestElement<std::int32_t>(host, array);
    return buffer.element == Primitive::Long ? largestElement<std::int64_t>(host, array) : 1;
}

}  // namespace

Workload workloadOf(const KernelInterface& kernel, const LaunchRequest& request, const HostMemory& host) {
    Workload sizes{static_cast<double>(itemCount(request.shape.globalSize)) * request.shape.passes};
    for (std::size_t i = 0; i < request.inputs.size(); ++i) {
        const Primitive type = kernel.inputs[i].type;
        if (type != Primitive::Float && type != Primitive::Double) sizes.push_back(magnitude(request.inputs[i]));
    }
    int first = 0;
    for (std::size_t i = 0; i < kernel.buffers.size(); ++i) {
        sizes.push_back(request.arrayCounts[i] == 1 ? largestParameter(kernel.buffers[i], host, first) : 1);
        first += static_cast<int>(request.arrayCounts[i]);
    }
    return sizes;
}

double growth(const Workload& earlier, const Workload& now) {
    double factor = 1;
    for (std::size_t i = 0; i < now.size(); ++i) factor *= std::max(now[i] / earlier[i], 1.0);
    return factor;
}

}  // namespace bytelift
