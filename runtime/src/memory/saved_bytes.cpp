#include "memory/saved_bytes.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>

namespace bytelift {
namespace {

constexpr std::int64_t kMostBytesInMemory = std::int64_t{64} << 20;

std::atomic<std::int64_t> bytesInMemory{0};

}  // namespace

SavedBytes::SavedBytes(std::int64_t length) {
    if (bytesInMemory + length > kMostBytesInMemory) {
        file_.emplace(platform::File::createTemporary(
            platform::uniquePath(std::filesystem::temp_directory_path() / "bytelift-")));
        return;
    }
    memory_.resize(static_cast<std::size_t>(length));
    bytesInMemory += length;
}

SavedBytes::~SavedBytes() {
    bytesInMemory -= std::ssize(memory_);
}

void SavedBytes::write(std::int64_t offset, std::span<const std::byte> bytes) {
    if (file_) {
        file_->write(offset, bytes);
    } else {
        std::ranges::copy(bytes, memory_.begin() + offset);
    }
}

void SavedBytes::read(std::int64_t offset, std::span<std::byte> bytes) const {
    if (file_) {
        file_->read(offset, bytes);
    } else {
        std::copy_n(memory_.begin() + offset, bytes.size(), bytes.begin());
    }
}

}  // namespace bytelift
