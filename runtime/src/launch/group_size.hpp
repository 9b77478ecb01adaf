// The shape of a work group that the user left open.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "bytelift/runtime/devices.hpp"

namespace bytelift {

using Size3 = std::array<int, 3>;

/// Good on every device that we know of. Tuning tries others.
inline constexpr int kUsualGroupSize = 256;

struct GroupBounds {
    int mostItems = kUsualGroupSize;
    bool flat = false;  ///< Only N x 1 x 1.
    int width = 0;      ///< Of a padded group with several dimensions; 0 for the device's usual one.
};

/// The bounds that tuning tries for a padded group, the usual ones first.
std::span<const GroupBounds> groupRules(const DeviceInfo& device, Size3 global);

/// For an NDRange that may be padded to a multiple of the result.
Size3 choosePaddedGroup(const DeviceInfo& device, Size3 global, GroupBounds bounds);

/// For a kernel that sees its group: the result divides `global`.
Size3 chooseDividingGroup(const DeviceInfo& device, Size3 global, GroupBounds bounds);

/// Saturates at 2^62.
std::int64_t itemCount(Size3 size);

/// "16x8"
std::string sizeText(Size3 size, int dimensions);

}  // namespace bytelift
