#pragma once

#include <vector>

#include "bytelift/translator/known_names.hpp"
#include "classfile/class_file.hpp"

namespace bytelift::lift {

/// The names that a request brings, and those of Bytelift's core.
class NameTable {
public:
    using Role = KnownName::Role;

    explicit NameTable(std::vector<KnownName> requested = {});

    [[nodiscard]] bool isKernelClass(const std::string& className) const;
    /// Null if `member` has no annotation with that role.
    [[nodiscard]] const classfile::Annotation* annotationOf(const classfile::Member& member, Role role) const;

private:
    std::vector<KnownName> names_;
};

}  // namespace bytelift::lift
