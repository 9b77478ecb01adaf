#include "program/program_cache.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <thread>

namespace bytelift {
namespace {

namespace fs = std::filesystem;
using Binary = std::vector<unsigned char>;

class CacheFolder {
public:
    CacheFolder() {
        std::string pattern = (fs::temp_directory_path() / "bytelift-test-XXXXXX").string();
        root_ = mkdtemp(pattern.data());
    }
    ~CacheFolder() { fs::remove_all(root_); }
    CacheFolder(const CacheFolder&) = delete;
    CacheFolder& operator=(const CacheFolder&) = delete;

    [[nodiscard]] fs::path folder() const { return root_ / "cache"; }
    [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder()), {}}; }

private:
    fs::path root_;
};

TEST_CASE_FIXTURE(CacheFolder, "an entry is found by its key, and is private") {
    const ProgramCache cache(folder());
    cache.store("one", Binary{1, 2, 3});
    CHECK(cache.load("one") == Binary{1, 2, 3});
    CHECK(!cache.load("two"));
    CHECK(fs::status(folder()).permissions() == fs::perms::owner_all);
    REQUIRE(files().size() == 1);
    CHECK(fs::status(files()[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

    fs::permissions(files()[0], fs::perms::others_write, fs::perm_options::add);
    CHECK(!cache.load("one"));
}

TEST_CASE_FIXTURE(CacheFolder, "every truncation and every changed byte is a miss") {
    const ProgramCache cache(folder());
    const Binary binary(20, 7);
    cache.store("key", binary);
    const fs::path file = files()[0];
    for (std::uintmax_t position = 0, size = fs::file_size(file); position < size; ++position) {
        cache.store("key", binary);
        fs::resize_file(file, position);
        CHECK(!cache.load("key"));
        cache.store("key", binary);
        std::fstream(file, std::ios::in | std::ios::out).seekp(static_cast<std::streamoff>(position)).put('#');
        CHECK(!cache.load("key"));
    }
}

TEST_CASE_FIXTURE(CacheFolder, "an entry under the name of another is a miss") {
    const ProgramCache cache(folder());
    cache.store("one", Binary{1});
    const fs::path first = files()[0];
    fs::remove(first);
    cache.store("two", Binary{2});
    fs::rename(files()[0], first);
    CHECK(!cache.load("one"));
}

TEST_CASE_FIXTURE(CacheFolder, "a full cache drops the entry unused longest, and no foreign file") {
    const ProgramCache cache(folder(), 2500);
    cache.store("old", Binary(1000));
    cache.store("used", Binary(1000));
    std::ofstream(folder() / "notes.txt") << std::string(5000, 'x');
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    CHECK(cache.load("used"));
    cache.store("new", Binary(1000));
    CHECK(!cache.load("old"));
    CHECK(cache.load("used"));
    CHECK(cache.load("new"));
    CHECK(fs::exists(folder() / "notes.txt"));
}

TEST_CASE_FIXTURE(CacheFolder, "a folder that cannot be made is no error") {
    std::ofstream(folder()) << "a file";
    const ProgramCache cache(folder() / "below");
    CHECK(!cache.isWritable());
    cache.store("key", Binary{1});
    CHECK(!cache.load("key"));
}

TEST_CASE_FIXTURE(CacheFolder, "a reader never sees a half-written entry") {
    const ProgramCache cache(folder());
    const Binary binary(100'000, 5);
    cache.store("key", binary);
    const std::jthread writer([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) cache.store("key", binary);
    });
    for (int i = 0; i < 200; ++i) REQUIRE((cache.load("key") == binary));
}

}  // namespace
}  // namespace bytelift
