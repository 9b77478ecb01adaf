// A set of bytes, as sorted ranges that do not touch.
#pragma once

#include <algorithm>
#include <vector>

#include "bytelift/runtime/arrays.hpp"

namespace bytelift {

inline ByteRange overlap(ByteRange left, ByteRange right) {
    return {std::max(left.begin, right.begin), std::min(left.end, right.end)};
}

class ByteRanges {
public:
    ByteRanges() = default;
    explicit ByteRanges(ByteRange range) { add(range); }

    void add(ByteRange range);
    void add(const ByteRanges& other);
    void remove(ByteRange range);
    void remove(const ByteRanges& other);

    [[nodiscard]] bool contains(ByteRange range) const;
    [[nodiscard]] ByteRanges within(const ByteRanges& other) const;
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] ByteRange hull() const {
        return ranges_.empty() ? single_ : ByteRange{ranges_.front().begin, ranges_.back().end};
    }
    [[nodiscard]] bool empty() const { return ranges_.empty() && single_.empty(); }
    [[nodiscard]] const ByteRange* begin() const { return ranges_.empty() ? &single_ : ranges_.data(); }
    [[nodiscard]] const ByteRange* end() const { return begin() + (single_.empty() ? ranges_.size() : 1); }

private:
    void spill();

    /// Nearly all sets are one range, which then needs no allocation. At most one of the two is in use.
    ByteRange single_;
    std::vector<ByteRange> ranges_;
};

}  // namespace bytelift
