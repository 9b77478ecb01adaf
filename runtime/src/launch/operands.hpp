// What a launch is asked to do, with its arrays sorted into the kernel's buffers.
#pragma once

#include <vector>

#include "bytelift/runtime/launch.hpp"
#include "memory/bundle.hpp"

namespace bytelift {

/// What it is given must outlive it.
struct Operands {
    /// Throws std::invalid_argument.
    Operands(const KernelInterface& interface, const LaunchRequest& asked, const HostMemory& memory);

    [[nodiscard]] bool exceed(const DeviceInfo& device) const;

    const KernelInterface* kernel;
    const LaunchRequest* request;
    const HostMemory* host;
    std::vector<Bundle> bundles;  ///< By buffer. One without bytes has no arrays.
    std::int64_t totalBytes = 0;
};

}  // namespace bytelift
