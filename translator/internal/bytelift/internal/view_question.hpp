// What the translator asks the host about a view, which is an NIO buffer or a MemorySegment. ViewQuestion.java answers.
#pragma once

#include <cstdint>

namespace bytelift::ir {

/// Some take `n`, a power of two. Each flag is false in the usual case, which is assumed where there are no facts.
/// For a heap path, the answer is the one that all its objects give, or else kMixedAnswers.
enum class ViewQuestion : std::uint8_t {
    Limit,             ///< Of a buffer in elements, and of a segment or layout in bytes.
    Capacity,          ///< The same.
    Position,          ///< Of a buffer.
    Start,             ///< Where it lies in the device's buffer, in units of n bytes.
    End,               ///< Where it ends in its array, or else its size, in units of n bytes.
    Address,           ///< As far as alignment goes.
    IsOffHeap,         ///< Its memory is no array's.
    IsReadOnly,        ///< As the view says.
    IsSwapped,         ///< Not in the native order. Also for a layout or a ByteOrder.
    HasPosition,       ///< Its position is not 0.
    HasOffset,         ///< It does not begin where its array does.
    IsHuge,            ///< Its End does not fit an int.
    IsOffGrain,        ///< Its address, its size or its array's size is no multiple of n.
    IsMisaligned,      ///< Its address is no multiple of n.
    ExceedsAlignment,  ///< Its array's elements are smaller than n.
    Alignment,         ///< Of a layout; 0 if that is its size.
    IsMultiple,        ///< The integer at the path is a multiple of n.
};

inline constexpr std::int64_t kMixedAnswers = -1;
/// An input's dimension holds the question, and below it the exponent of n.
inline constexpr int kExponentBits = 6;

}  // namespace bytelift::ir
