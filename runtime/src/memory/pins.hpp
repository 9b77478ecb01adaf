// Access to the bytes of the host's arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bytelift/runtime/arrays.hpp"

namespace bytelift {

enum class Direction : std::uint8_t { Up, Down };

/// Whether the host holds the array in rows, so that it can only be copied.
bool isInRows(const HostArray& array);

/// Holds arrays in place. Its holder must not wait for anything that another pin could be holding up.
class Pins {
public:
    Pins(const HostMemory& host, std::span<const int> arrays, bool written);
    /// For neighbouring rows of one array.
    Pins(const HostMemory& host, int array, int firstRow, int rows, bool written);
    ~Pins();
    Pins(const Pins&) = delete;
    Pins& operator=(const Pins&) = delete;

    /// By position in `arrays`.
    [[nodiscard]] std::byte* operator[](std::size_t position) const { return addresses_[position]; }

private:
    Pinner* pinner_ = nullptr;
    bool written_;
    std::vector<std::byte*> addresses_;
};

/// Part of a host array, and the native memory that it is copied to or from.
struct HostCopy {
    int array;
    ByteRange range;
    std::byte* native;
};

/// Pins a bounded amount at a time.
void copyHostArrays(const HostMemory& host, std::span<const HostCopy> copies, Direction direction);

}  // namespace bytelift
