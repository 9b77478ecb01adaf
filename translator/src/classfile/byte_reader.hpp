#pragma once

#include <cstdint>
#include <span>

#include "support/errors.hpp"

namespace bytelift::classfile {

using Bytes = std::span<const std::uint8_t>;

/// Big-endian reads that never leave the span.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

    Bytes take(std::size_t count) {
        if (count > remaining()) badInput("the class file is cut short or damaged");
        position_ += count;
        return bytes_.subspan(position_ - count, count);
    }
    int u1() { return take(1)[0]; }
    int u2() { return static_cast<int>(number(2)); }
    std::uint32_t u4() { return static_cast<std::uint32_t>(number(4)); }
    std::uint64_t u8() { return number(8); }
    int s1() { return (u1() ^ 0x80) - 0x80; }
    int s2() { return static_cast<std::int16_t>(u2()); }
    int s4() { return static_cast<std::int32_t>(u4()); }

    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t remaining() const { return bytes_.size() - position_; }

private:
    std::uint64_t number(std::size_t size) {
        std::uint64_t value = 0;
        for (const std::uint8_t byte : take(size)) value = value << 8 | byte;
        return value;
    }

    Bytes bytes_;
    std::size_t position_ = 0;
};

}  // namespace bytelift::classfile
