#include "host/interface_writer.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace bytelift::jni {
namespace {

/// Writes what java.io.DataInput reads.
class Writer {
public:
    template <typename... Values>
    void write(const Values&... values) {
        (put(values), ...);
    }

    std::vector<std::uint8_t> take() { return std::move(bytes_); }

private:
    static constexpr std::size_t kFullChunk = 0x8000;

    void putBigEndian(std::uint64_t bits, std::size_t size) {
        for (std::size_t left = size; left > 0; --left)
            bytes_.push_back(static_cast<std::uint8_t>(bits >> (8 * (left - 1))));
    }

    template <typename Scalar>
    requires std::is_integral_v<Scalar> || std::is_enum_v<Scalar>
    void put(Scalar value) { putBigEndian(static_cast<std::uint64_t>(value), sizeof value); }

    template <typename Element>
    void put(const std::vector<Element>& elements) {
        put(static_cast<std::int32_t>(elements.size()));
        for (const Element& element : elements) put(element);
    }

    /// readUTF takes at most 64 KiB, so text goes in chunks of whole characters. A short chunk is the last.
    void put(const std::string& text) {
        std::string_view rest = text;
        std::size_t size = kFullChunk;
        while (size >= kFullChunk) {
            size = std::min(rest.size(), kFullChunk);
            while (size < rest.size() && (static_cast<std::uint8_t>(rest[size]) & 0xC0) == 0x80) ++size;
            put(static_cast<std::uint16_t>(size));
            for (const char byte : rest.substr(0, size)) put(byte);
            rest.remove_prefix(size);
        }
    }

    void put(const HostPath& path) { write(path.kind, path.parent, path.owner, path.name, path.descriptor); }

    void put(const Input& input) { write(input.kind, input.path, input.dimension); }

    void put(const Assumption& fact) { write(fact.kind, fact.path, fact.input, fact.value, fact.classes); }

    void put(const Buffer& buffer) {
        write(buffer.kind, buffer.space == Buffer::Space::Local, buffer.element, buffer.name, buffer.paths,
              buffer.owner, buffer.field, buffer.mayWrite);
    }

    void put(const Recipe& recipe) {
        write(recipe.kind, recipe.type, recipe.index, recipe.owner, recipe.text, recipe.descriptor, recipe.parts);
    }

    void put(const AtomicUse& use) { write(use.kind, use.path); }
    void put(const Diagnostic& diagnostic) {
        const std::string utf8 = render(diagnostic);
        put(std::vector<std::uint8_t>(utf8.begin(), utf8.end()));
    }

    void put(const Gap& gap) { put(gap.reason); }
    void put(const JavaFrame& frame) { write(frame.className, frame.method, frame.file, frame.line); }

    void put(const Site& site) { write(site.recipe, site.operandCount, site.stack); }

    std::vector<std::uint8_t> bytes_;
};

}  // namespace

std::vector<std::uint8_t> encode(const KernelInterface& kernel) {
    Writer writer;
    writer.write(kernel.functionName, kernel.paths, kernel.inputs, kernel.assumptions, kernel.buffers,
                 kernel.heapClasses, kernel.initializedClasses, kernel.failureSites, kernel.printSites,
                 kernel.atomicUses, kernel.handOverPoints, kernel.gaps, kernel.usesGroup, kernel.storedObject);
    return writer.take();
}

}  // namespace bytelift::jni
