// Prints a method as OpenCL C. Takes a folder of class files, a class and the method.
#include <bytelift/translator/translator.hpp>
#include <fstream>
#include <iostream>
#include <iterator>

namespace {

class Folder : public bytelift::ClassSource {
public:
    explicit Folder(std::string path) : path_(std::move(path)) {}

    std::optional<std::vector<std::uint8_t>> find(const std::string& name) override {
        std::ifstream file(path_ + "/" + name + ".class", std::ios::binary);
        if (!file) return std::nullopt;
        return std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {});
    }

private:
    std::string path_;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    Folder classes(argv[1]);
    try {
        std::cout << bytelift::translate({.className = argv[2], .entry = argv[3]}, classes).openCl({});
    } catch (const bytelift::TranslationError& error) {
        std::cerr << render(error.diagnostic());
        return 1;
    }
    return 0;
}
