#include "library/embedded_classes.hpp"

#include <array>

namespace bytelift {
namespace {

struct EmbeddedClass {
    std::string_view name;
    std::span<const std::uint8_t> bytes;
};

// Defines kClasses.
#include "embedded_classes.inc"

}  // namespace

std::span<const std::uint8_t> embeddedClass(std::string_view internalName) {
    for (const EmbeddedClass& embedded : kClasses) {
        if (embedded.name == internalName) {
            return embedded.bytes;
        }
    }
    return {};
}

}  // namespace bytelift
