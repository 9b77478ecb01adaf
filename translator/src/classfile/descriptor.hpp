// Type descriptors ("I", "[F", "Ljava/lang/String;") and class names ("java/lang/String", "[F").
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytelift/interface/host.hpp"

namespace bytelift::classfile {

struct Signature {
    std::vector<std::string> parameters;
    std::string result;  ///< "V" for void.
};

Signature parseSignature(std::string_view descriptor);
void validateFieldDescriptor(std::string_view descriptor);

/// Empty for references and void.
std::optional<Primitive> primitiveOf(std::string_view descriptor);
std::string descriptorOf(Primitive type);

inline bool isArray(std::string_view type) {
    return type.starts_with('[');
}
int arrayRank(std::string_view type);
/// The primitive at the bottom of an array type, if there is one.
std::optional<Primitive> innermostPrimitive(std::string_view type);

std::string classOfDescriptor(std::string_view descriptor);
std::string descriptorOfClass(std::string_view className);
/// As in source code: "int", "float[]", "java.lang.String".
std::string sourceName(std::string_view descriptor);

std::string boxClass(Primitive type);
std::optional<Primitive> boxedPrimitive(std::string_view className);

}  // namespace bytelift::classfile
