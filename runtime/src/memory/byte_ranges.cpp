#include "memory/byte_ranges.hpp"

#include <utility>

namespace bytelift {

void ByteRanges::spill() {
    if (!single_.empty()) ranges_.push_back(std::exchange(single_, {}));
}

void ByteRanges::add(ByteRange range) {
    if (range.empty()) return;
    if (empty()) {
        single_ = range;
        return;
    }
    if (ranges_.empty() && range.begin <= single_.end && single_.begin <= range.end) {
        single_ = {std::min(range.begin, single_.begin), std::max(range.end, single_.end)};
        return;
    }
    spill();
    const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &ByteRange::end);
    const auto last = std::ranges::upper_bound(ranges_, range.end, {}, &ByteRange::begin);
    if (first == last) {
        ranges_.insert(first, range);
        return;
    }
    *first = {std::min(range.begin, first->begin), std::max(range.end, std::prev(last)->end)};
    ranges_.erase(std::next(first), last);
}

void ByteRanges::add(const ByteRanges& other) {
    for (const ByteRange range : other) add(range);
}

void ByteRanges::remove(ByteRange range) {
    if (overlap(range, hull()).empty()) return;
    spill();
    const auto first = std::ranges::upper_bound(ranges_, range.begin, {}, &ByteRange::end);
    const auto last = std::ranges::lower_bound(ranges_, range.end, {}, &ByteRange::begin);
    if (first == last) return;
    const ByteRange before{first->begin, range.begin};
    const ByteRange after{range.end, std::prev(last)->end};
    auto gap = ranges_.erase(first, last);
    if (!after.empty()) gap = ranges_.insert(gap, after);
    if (!before.empty()) ranges_.insert(gap, before);
}

void ByteRanges::remove(const ByteRanges& other) {
    for (const ByteRange range : other) remove(range);
}

std::int64_t ByteRanges::size() const {
    std::int64_t bytes = 0;
    for (const ByteRange range : *this) bytes += range.size();
    return bytes;
}

bool ByteRanges::contains(ByteRange range) const {
    if (range.empty()) return true;
    const auto found = std::ranges::lower_bound(*this, range.end, {}, &ByteRange::end);
    return found != end() && found->begin <= range.begin;
}

ByteRanges ByteRanges::within(const ByteRanges& other) const {
    ByteRanges common;
    auto left = begin();
    auto right = other.begin();
    while (left != end() && right != other.end()) {
        common.add(overlap(*left, *right));
        ++(left->end < right->end ? left : right);
    }
    return common;
}

}  // namespace bytelift
