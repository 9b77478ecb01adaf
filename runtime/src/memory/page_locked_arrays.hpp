// Arrays that the bus can reach where they lie.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/device.hpp"
#include "memory/pins.hpp"

namespace bytelift {

struct ArrayPart {
    int array;
    ByteRange range;
};

/// Pins distinct arrays, and holds the page locks that they have or have earned. Transfers from them must be over
/// before it goes. The host must count its collections.
class PageLockedArrays {
public:
    /// See HeapLockRequest for `operation` and `mayChangeLocks`.
    PageLockedArrays(Device& device, const HostMemory& host, std::span<const ArrayPart> parts, std::uint64_t operation,
                     bool mayChangeLocks);

    /// What is locked of the part at `position`: its whole pages, or nothing.
    [[nodiscard]] ByteRange locked(std::size_t position) const { return locked_[position]; }

    [[nodiscard]] std::span<std::byte> bytes(std::size_t position, ByteRange range) const {
        return {pins_[position] + range.begin, static_cast<std::size_t>(range.size())};
    }

private:
    Pins pins_;
    std::vector<std::shared_ptr<const cl::Buffer>> locks_;  // After the pins: they must go first.
    std::vector<ByteRange> locked_;
};

}  // namespace bytelift
