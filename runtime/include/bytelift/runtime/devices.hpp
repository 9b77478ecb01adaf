// The OpenCL devices of the process. They are discovered once, on first use, and named by index.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace bytelift {

enum class DeviceType : std::uint8_t { Gpu, Accelerator, Cpu };

struct DeviceInfo {
    DeviceType type = DeviceType::Cpu;
    std::string name;
    std::string vendor;
    std::string driverVersion;
    int platformIndex = 0;
    std::string platformName;
    std::string platformVendor;
    std::string platformVersion;

    int computeUnits = 1;
    int clockMegahertz = 0;
    int floatVectorWidth = 1;
    int maxGroupSize = 1;
    std::array<int, 3> maxItemSizes{1, 1, 1};
    std::int64_t localBytes = 0;
    std::int64_t constantBytes = 0;
    int maxConstantArguments = 0;
    std::int64_t globalBytes = 0;
    std::int64_t maxAllocationBytes = 0;
    /// Drivers report no limits on private memory and crash beyond them, so these two are cautious estimates.
    std::int64_t privateBytesPerItem = 0;
    std::int64_t privateBytesPerGroup = 0;

    bool sharesHostMemory = false;
    bool floatDenormals = false;
    bool exactFloatDivide = false;
    bool doubles = false;
    bool longAtomics = false;
    /// Whether one queue may use a part of a buffer while another writes a different part. OpenCL leaves it undefined.
    bool queuesShareBuffers = false;
    /// Whether a command that fails makes every later wait on its queue fail. Commands then need no events.
    bool queuesFailAsAWhole = false;
    /// Whether wrapping host memory in a buffer is known to speed up its copies, and to take no device memory.
    bool pageLocksPay = false;

    /// As in "0000:3b:00.0", in lower case. Empty if the driver does not say, as is the UUID.
    std::string busId;
    std::string uuid;  ///< In the usual five groups, in lower case.
};

struct DeviceCounters {
    std::int64_t uploadedBytes = 0;
    std::int64_t downloadedBytes = 0;
    std::int64_t allocatedBytes = 0;
    std::int64_t pageLockedTransferBytes = 0;  ///< The part of the transfers that needed no copy on the host.
};

int deviceCount();
const DeviceInfo& deviceInfo(int device);
DeviceCounters deviceCounters(int device);

/// Frees buffers that have lain idle, and page locks made before the host's collector reached `collections`.
void trimMemory(std::uint64_t collections);

class PageLockedBlock;

/// Zeroed host memory that a device copies directly. Its pages are locked if DeviceInfo::pageLocksPay.
class PageLockedMemory {
public:
    /// Throws std::bad_alloc.
    PageLockedMemory(int device, std::size_t bytes);
    ~PageLockedMemory();
    PageLockedMemory(const PageLockedMemory&) = delete;
    PageLockedMemory& operator=(const PageLockedMemory&) = delete;

    [[nodiscard]] std::span<std::byte> bytes() const;

private:
    int device_;
    std::unique_ptr<PageLockedBlock> memory_;
};

}  // namespace bytelift
