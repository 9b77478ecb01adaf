#include "support/text.hpp"

#include <algorithm>

namespace bytelift {

std::u16string toUtf16(std::string_view modifiedUtf8) {
    const auto byteAt = [&](std::size_t at) -> unsigned {
        return at < modifiedUtf8.size() ? static_cast<unsigned char>(modifiedUtf8[at]) : 0;
    };
    std::u16string units;
    for (std::size_t at = 0; at < modifiedUtf8.size();) {
        const unsigned lead = byteAt(at);
        const std::size_t length = lead < 0x80            ? 1
                                   : lead >> 5 == 0b110   ? 2
                                   : lead >> 4 == 0b1110  ? 3
                                   : lead >> 3 == 0b11110 ? 4
                                                          : 0;
        unsigned code = length == 1 ? lead : lead & (0x7FU >> length);
        bool valid = length > 0;
        for (std::size_t next = 1; next < length; ++next) {
            valid = valid && byteAt(at + next) >> 6 == 0b10;
            code = code << 6 | (byteAt(at + next) & 0x3F);
        }
        if (!valid || code > 0x10FFFF) {
            units += u'\uFFFD';
        } else if (code > 0xFFFF) {  // Plain UTF-8, as in a name from the command line.
            units += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
            units += static_cast<char16_t>(0xDC00 + (code & 0x3FF));
        } else {
            units += static_cast<char16_t>(code);
        }
        at += valid ? length : 1;
    }
    return units;
}

std::string dotted(std::string_view internalName) {
    std::string name(internalName);
    std::ranges::replace(name, '/', '.');
    return name;
}

std::string simpleName(std::string_view internalName) {
    return std::string(internalName.substr(internalName.rfind('/') + 1));
}

}  // namespace bytelift
