// The host arrays that lie back to back in one device buffer: one plain array, or the rows of a larger one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "memory/byte_ranges.hpp"
#include "memory/mover.hpp"

namespace bytelift {

struct Bundle {
    Bundle(int position, std::span<const HostArray> members) : first(position), arrays(members) {
        for (const HostArray& array : arrays) bytes += array.bytes;
    }

    int first;  ///< The position of its first array in the operation's list.
    std::span<const HostArray> arrays;
    std::int64_t bytes = 0;

    [[nodiscard]] bool isResident() const { return !arrays.empty() && arrays.front().resident != nullptr; }

    [[nodiscard]] bool isScratch() const { return !arrays.empty() && arrays.front().sync == Sync::Scratch; }

    /// Whether its results stay on the device, and the host's changes count only once they are put.
    [[nodiscard]] bool isKept() const {
        return isResident() && std::ranges::count(arrays, Sync::Explicit, &HostArray::sync) == std::ssize(arrays);
    }

    /// Calls `visit(array, piece)` for the part of each array that lies in each of `ranges` of the buffer.
    template <typename Ranges, typename Visit>
    void forEachPiece(const Ranges& ranges, const Visit& visit) const {
        if (isScratch()) return;
        std::int64_t offset = 0;
        int position = first;
        for (const HostArray& array : arrays) {
            for (const ByteRange range : ranges) {
                const ByteRange part = overlap({range.begin - offset, range.end - offset}, {0, array.bytes});
                if (!part.empty()) visit(array, Piece{position, part, offset + part.begin});
            }
            offset += array.bytes;
            ++position;
        }
    }

    template <typename Ranges>
    [[nodiscard]] std::vector<Piece> pieces(const Ranges& ranges) const {
        std::vector<Piece> all;
        forEachPiece(ranges, [&](const HostArray& /*array*/, const Piece& piece) { all.push_back(piece); });
        return all;
    }
};

}  // namespace bytelift
