#include "device/page_locked_block.hpp"

namespace bytelift {

cl::Buffer lockPages(const cl::Context& context, std::span<std::byte> pages) {
    return {context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, pages.size(), pages.data()};
}

PageLockedBlock::PageLockedBlock(const cl::Context& context, const DeviceInfo& device, std::size_t bytes)
    : bytes_(bytes),
      pages_(platform::mapPages(bytes), Unmap{bytes}),
      lock_(device.pageLocksPay ? lockPages(context, {pages_.get(), (bytes + pageSize() - 1) / pageSize() * pageSize()})
                                : cl::Buffer()) {}

void PageLockedBlock::Unmap::operator()(std::byte* pages) const {
    platform::unmapPages({pages, bytes});
}

}  // namespace bytelift
