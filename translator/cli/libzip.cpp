#include "libzip.hpp"

#include <zip.h>

#include <algorithm>
#include <fstream>
#include <span>

namespace bytelift::cli {
namespace {

using classpath::Bytes;
using classpath::InputError;

constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
constexpr std::size_t kEndRecordBytes = 22;
constexpr std::size_t kLocatorBytes = 20;
constexpr std::size_t kLargeEndRecordBytes = 56;
constexpr std::size_t kLongestTail = kLargeEndRecordBytes + kLocatorBytes + kEndRecordBytes + 0xFFFF;

std::uint64_t littleEndian(std::span<const std::uint8_t> bytes, std::size_t at, std::size_t size) {
    std::uint64_t value = 0;
    while (size > 0) value = value << 8 | bytes[at + --size];
    return value;
}

/// How many bytes lie before the archive that ends with `tail`, unless its offsets count them in. libzip cannot tell.
std::uint64_t prefixLength(std::span<const std::uint8_t> tail, std::uint64_t fileSize) {
    for (std::size_t after = tail.size(); after >= kEndRecordBytes; --after) {
        std::size_t end = after - kEndRecordBytes;
        if (littleEndian(tail, end, 4) != 0x06054B50 || after + littleEndian(tail, end + 20, 2) > tail.size()) continue;
        std::uint64_t claimed = littleEndian(tail, end + 12, 4) + littleEndian(tail, end + 16, 4);
        if (end >= kLocatorBytes + kLargeEndRecordBytes && littleEndian(tail, end - kLocatorBytes, 4) == 0x07064B50) {
            claimed = littleEndian(tail, end - kLocatorBytes + 8, 8);
            end -= kLocatorBytes + kLargeEndRecordBytes;
        }
        const std::uint64_t actual = fileSize - tail.size() + end;
        return actual - std::min(actual, claimed);
    }
    return 0;
}

class OpenZip : public classpath::Zip {
public:
    explicit OpenZip(const std::filesystem::path& file) {
        std::ifstream stream(file, std::ios::binary | std::ios::ate);
        const std::uint64_t size = std::max<std::streamoff>(stream.tellg(), 0);
        Bytes tail(std::min<std::uint64_t>(size, kLongestTail));
        stream.seekg(-std::ssize(tail), std::ios::end).read(reinterpret_cast<char*>(tail.data()), std::ssize(tail));
        open([&](zip_error_t* error) {
            return zip_source_file_create(classpath::textOf(file).c_str(), prefixLength(tail, size), -1, error);
        });
    }

    explicit OpenZip(Bytes bytes) : bytes_(std::move(bytes)) {
        const auto tail = std::span(bytes_).last(std::min(bytes_.size(), kLongestTail));
        const auto zip = std::span(bytes_).subspan(prefixLength(tail, bytes_.size()));
        open([&](zip_error_t* error) { return zip_source_buffer_create(zip.data(), zip.size(), 0, error); });
    }

    std::vector<classpath::ZipEntry> entries() override {
        std::vector<classpath::ZipEntry> all(zip_get_num_entries(archive_.get(), 0));
        for (std::size_t index = 0; index < all.size(); ++index) {
            const zip_stat_t status = statusOf(index);
            all[index] = {status.name, status.size};
        }
        return all;
    }

    Bytes read(std::size_t index) override {
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen_index(archive_.get(), index, 0),
                                                                        zip_fclose);
        if (!stream) throw InputError(zip_strerror(archive_.get()));
        // In pieces, since the declared size may be false. Reading past the end is what makes libzip compare the
        // checksum.
        const std::uint64_t size = statusOf(index).size;
        Bytes bytes;
        for (zip_int64_t count = 1; count > 0;) {
            const std::size_t filled = bytes.size();
            if (filled > size) throw InputError("it is larger than the jar says");
            bytes.resize(filled + std::min<std::uint64_t>(size - filled + 1, kPieceBytes));
            count = zip_fread(stream.get(), &bytes[filled], bytes.size() - filled);
            if (count < 0) throw InputError(zip_file_strerror(stream.get()));
            bytes.resize(filled + count);
        }
        return bytes;
    }

private:
    template <typename MakeSource>
    void open(MakeSource makeSource) {
        zip_error_t error;
        zip_error_init(&error);
        zip_source_t* source = makeSource(&error);
        if (source != nullptr) archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        if (archive_) return;
        zip_source_free(source);
        throw InputError(cause);
    }

    zip_stat_t statusOf(std::size_t index) {
        zip_stat_t status;
        if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_RAW, &status) != 0)
            throw InputError(zip_strerror(archive_.get()));
        return status;
    }

    Bytes bytes_;
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
};

class Libzip : public classpath::ZipOpener {
public:
    std::unique_ptr<classpath::Zip> openFile(const std::filesystem::path& file) override {
        return std::make_unique<OpenZip>(file);
    }
    std::unique_ptr<classpath::Zip> openBytes(Bytes bytes) override {
        return std::make_unique<OpenZip>(std::move(bytes));
    }
};

}  // namespace

classpath::ZipOpener& libzip() {
    static Libzip instance;
    return instance;
}

}  // namespace bytelift::cli
