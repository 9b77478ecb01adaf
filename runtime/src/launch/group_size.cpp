#include "launch/group_size.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace bytelift {
namespace {

/// Neighbours along dimension 0 usually touch neighbouring memory, which a GPU reads a warp at a time.
constexpr int kWarp = 32;
constexpr int kSquareLength = 16;

int powerOfTwoBelow(int value) {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(value)));
}

/// Fills the dimensions in order, then gives dimension 0 what the others left. `fit(dimension, most)` picks a size.
template <typename Fit>
Size3 spread(const DeviceInfo& device, GroupBounds bounds, int firstWidth, const Fit& fit) {
    const auto fitWithin = [&](int dimension, int most) {
        return fit(dimension, std::min(most, device.maxItemSizes.at(dimension)));
    };
    Size3 local{1, 1, 1};
    if (!bounds.flat) {
        const int width = fitWithin(0, std::min(firstWidth, bounds.mostItems));
        local[1] = fitWithin(1, bounds.mostItems / width);
        local[2] = fitWithin(2, bounds.mostItems / (width * local[1]));
    }
    local[0] = fitWithin(0, bounds.mostItems / (local[1] * local[2]));
    return local;
}

Size3 forGpu(const DeviceInfo& device, Size3 global, GroupBounds bounds) {
    bounds.mostItems = powerOfTwoBelow(bounds.mostItems);
    // A small range reaches more compute units in smaller groups.
    while (bounds.mostItems > 2 * kWarp &&
           itemCount(global) / bounds.mostItems < std::int64_t{2} * device.computeUnits) {
        bounds.mostItems /= 2;
    }
    return spread(device, bounds, bounds.width == 0 ? kWarp : bounds.width, [&](int dimension, int most) {
        return static_cast<int>(
            std::min<unsigned>(std::bit_ceil<unsigned>(global.at(dimension)), powerOfTwoBelow(most)));
    });
}

/// PoCL compiles again for each group size, so few are used: each length is 1, 16, 256 or the most allowed. A
/// short row may also be 4 or 8, so that a group does not walk down columns.
Size3 forCpu(const DeviceInfo& device, Size3 global, GroupBounds bounds) {
    constexpr int kGroupsPerCore = 4;
    const auto isEnough = [&](int items) {
        return itemCount(global) / items >= std::int64_t{kGroupsPerCore} * device.computeUnits;
    };
    bounds.mostItems = powerOfTwoBelow(bounds.mostItems);
    if (!isEnough(bounds.mostItems)) bounds.mostItems = std::min(bounds.mostItems, kUsualGroupSize);
    if (!isEnough(bounds.mostItems)) bounds.mostItems = std::min(bounds.mostItems, kSquareLength);
    if (!isEnough(bounds.mostItems)) bounds.mostItems = 1;
    return spread(device, bounds, bounds.width == 0 ? bounds.mostItems : bounds.width, [&](int dimension, int most) {
        const std::int64_t size = global.at(dimension);
        for (const int wanted : {most, kUsualGroupSize, kSquareLength, 8, 4}) {
            if (wanted < kSquareLength && wanted != most && dimension > 0) break;
            const int length = powerOfTwoBelow(std::min(most, wanted));
            const std::int64_t padding = (length - size % length) % length;
            if (padding * 4 <= size) return length;
        }
        return 1;
    });
}

/// Reductions in local memory usually count on a power of two, so a fair one beats a larger divisor.
int divisorOf(int size, int most) {
    const int powerOfTwo = std::min(size & -size, powerOfTwoBelow(most));
    if (powerOfTwo >= std::min(kWarp, powerOfTwoBelow(most))) return powerOfTwo;
    int divisor = std::min(size, most);
    while (size % divisor != 0) --divisor;
    return divisor;
}

}  // namespace

std::span<const GroupBounds> groupRules(const DeviceInfo& device, Size3 global) {
    static constexpr auto kForCpu = std::to_array<GroupBounds>({{}, {4096}, {1024}, {16}, {.width = kSquareLength}});
    static constexpr auto kForGpu =
        std::to_array<GroupBounds>({{}, {128}, {512}, {64}, {.width = kSquareLength}, {.width = 128}});
    constexpr std::size_t kRulesForLines = 4;
    const auto rules = device.type == DeviceType::Cpu ? std::span<const GroupBounds>(kForCpu) : kForGpu;
    return global[1] == 1 && global[2] == 1 ? rules.first(kRulesForLines) : rules;
}

Size3 choosePaddedGroup(const DeviceInfo& device, Size3 global, GroupBounds bounds) {
    return device.type == DeviceType::Cpu ? forCpu(device, global, bounds) : forGpu(device, global, bounds);
}

Size3 chooseDividingGroup(const DeviceInfo& device, Size3 global, GroupBounds bounds) {
    return spread(device, bounds, kSquareLength,
                  [&](int dimension, int most) { return divisorOf(global.at(dimension), most); });
}

std::int64_t itemCount(Size3 size) {
    constexpr std::int64_t kMost = std::int64_t{1} << 62;
    const std::int64_t area = std::int64_t{size[0]} * size[1];
    return area > kMost / std::max(size[2], 1) ? kMost : area * size[2];
}

std::string sizeText(Size3 size, int dimensions) {
    return fmt::to_string(fmt::join(size.begin(), size.begin() + dimensions, "x"));
}

}  // namespace bytelift
