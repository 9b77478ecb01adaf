// Where evicted results wait. All of them together take a bounded amount of memory, and the rest go to files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace bytelift {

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
    int file_ = -1;  ///< It has no name, so it goes with the process.
};

}  // namespace bytelift
