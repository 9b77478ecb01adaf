// Page-locked host memory. OpenCL has no call for it, but some drivers lock what a CL_MEM_USE_HOST_PTR buffer wraps,
// and then copy between those addresses and any other buffer at full speed.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "bytelift/runtime/devices.hpp"
#include "device/opencl.hpp"
#include "platform/pages.hpp"

namespace bytelift {

/// Locks whole pages. No command ever uses the result, so it takes no device memory and never writes to `pages`.
cl::Buffer lockPages(const cl::Context& context, std::span<std::byte> pages);

using platform::pageSize;

/// Zeroed pages that never move. They are locked for their whole life, on a device where that pays.
class PageLockedBlock {
public:
    PageLockedBlock(const cl::Context& context, const DeviceInfo& device, std::size_t bytes);

    [[nodiscard]] std::span<std::byte> bytes() const { return {pages_.get(), bytes_}; }

private:
    struct Unmap {
        std::size_t bytes;
        void operator()(std::byte* pages) const;
    };

    std::size_t bytes_;
    std::unique_ptr<std::byte, Unmap> pages_;
    cl::Buffer lock_;  // Declared last: the lock must go before its pages do.
};

}  // namespace bytelift
