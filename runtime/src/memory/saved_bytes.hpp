// Where evicted results wait. All of them together take a bounded amount of memory, and the rest go to files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bytelift/runtime/arrays.hpp"
#include "platform/files.hpp"

namespace bytelift {

/// Calls `visit(offset, buffer)` for each part of `range`, with a buffer of the part's size.
template <typename Visit>
void inParts(ByteRange range, const Visit& visit) {
    constexpr std::int64_t kPartBytes = std::int64_t{8} << 20;
    std::vector<std::byte> bytes;
    for (std::int64_t at = range.begin; at < range.end; at += kPartBytes) {
        bytes.resize(static_cast<std::size_t>(std::min(kPartBytes, range.end - at)));
        visit(at, std::span(bytes));
    }
}

/// As long as the array that it stands for.
class SavedBytes {
public:
    /// Throws std::system_error, as do the methods.
    explicit SavedBytes(std::int64_t length);
    ~SavedBytes();
    SavedBytes(const SavedBytes&) = delete;
    SavedBytes& operator=(const SavedBytes&) = delete;

    void write(std::int64_t offset, std::span<const std::byte> bytes);
    void read(std::int64_t offset, std::span<std::byte> bytes) const;

private:
    std::vector<std::byte> memory_;
    std::optional<platform::File> file_;
};

}  // namespace bytelift
