#include "classfile/descriptor.hpp"

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace bytelift::classfile {
namespace {

// In the order of Primitive.
constexpr std::string_view kLetters = "ZBCSIJFD";
constexpr std::array kKeywords{"boolean", "byte", "char", "short", "int", "long", "float", "double"};
constexpr std::array kBoxes{"java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
                            "java/lang/Integer", "java/lang/Long", "java/lang/Float",     "java/lang/Double"};
constexpr std::size_t kMaxRank = 255;

[[noreturn]] void malformed(std::string_view descriptor) {
    badInput("the descriptor \"" + std::string(descriptor) + "\" is malformed");
}

/// The length of the field descriptor that `text` starts with, or 0.
std::size_t leadingTypeLength(std::string_view text) {
    const std::size_t rank = text.find_first_not_of('[');
    if (rank > kMaxRank) return 0;
    if (text[rank] != 'L') return kLetters.find(text[rank]) == std::string_view::npos ? 0 : rank + 1;
    const std::size_t end = text.find(';');
    return end == std::string_view::npos || end == rank + 1 || text[rank + 1] == '[' ? 0 : end + 1;
}

}  // namespace

Signature parseSignature(std::string_view descriptor) {
    if (!descriptor.starts_with('(')) malformed(descriptor);
    Signature signature;
    std::string_view rest = descriptor.substr(1);
    while (!rest.starts_with(')')) {
        const std::size_t length = leadingTypeLength(rest);
        if (length == 0) malformed(descriptor);
        signature.parameters.emplace_back(rest.substr(0, length));
        rest.remove_prefix(length);
    }
    signature.result = rest.substr(1);
    if (signature.result != "V") validateFieldDescriptor(signature.result);
    return signature;
}

void validateFieldDescriptor(std::string_view descriptor) {
    if (descriptor.empty() || leadingTypeLength(descriptor) != descriptor.size()) malformed(descriptor);
}

std::optional<Primitive> primitiveOf(std::string_view descriptor) {
    const std::size_t index = descriptor.size() == 1 ? kLetters.find(descriptor[0]) : std::string_view::npos;
    if (index == std::string_view::npos) return std::nullopt;
    return static_cast<Primitive>(index);
}

std::string descriptorOf(Primitive type) {
    return std::string(kLetters.substr(static_cast<std::size_t>(type), 1));
}

int arrayRank(std::string_view type) {
    return static_cast<int>(std::min(type.find_first_not_of('['), type.size()));
}

std::optional<Primitive> innermostPrimitive(std::string_view type) {
    return isArray(type) ? primitiveOf(type.substr(arrayRank(type))) : std::nullopt;
}

std::string classOfDescriptor(std::string_view descriptor) {
    return std::string(descriptor.starts_with('L') ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

std::string descriptorOfClass(std::string_view className) {
    return isArray(className) ? std::string(className) : "L" + std::string(className) + ";";
}

std::string sourceName(std::string_view descriptor) {
    if (isArray(descriptor)) return sourceName(descriptor.substr(1)) + "[]";
    if (const auto primitive = primitiveOf(descriptor)) return kKeywords.at(static_cast<std::size_t>(*primitive));
    return dotted(classOfDescriptor(descriptor));
}

std::string boxClass(Primitive type) {
    return kBoxes.at(static_cast<std::size_t>(type));
}

std::optional<Primitive> boxedPrimitive(std::string_view className) {
    const auto* found = std::ranges::find(kBoxes, className);
    if (found == kBoxes.end()) return std::nullopt;
    return static_cast<Primitive>(found - kBoxes.begin());
}

}  // namespace bytelift::classfile
