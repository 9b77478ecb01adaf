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
        return empty() ? ByteRange{} : ByteRange{ranges_.front().begin, ranges_.back().end};
    }
    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] auto begin() const { return ranges_.begin(); }
    [[nodiscard]] auto end() const { return ranges_.end(); }

private:
    std::vector<ByteRange> ranges_;
};

}  // namespace bytelift
