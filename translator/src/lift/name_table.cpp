#include "lift/name_table.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"

namespace bytelift::lift {

NameTable::NameTable(std::vector<KnownName> requested) : names_(std::move(requested)) {
    names_.insert(names_.end(), {{Role::KernelClass, "dev/bytelift/Kernel"},
                                 {Role::LocalArray, "dev/bytelift/Local"},
                                 {Role::ConstantArray, "dev/bytelift/Constant"}});
}

bool NameTable::isKernelClass(const std::string& className) const {
    return std::ranges::any_of(
        names_, [&](const KnownName& each) { return each.role == Role::KernelClass && each.className == className; });
}

const classfile::Annotation* NameTable::annotationOf(const classfile::Member& member, Role role) const {
    for (const classfile::Annotation& annotation : member.annotations) {
        for (const KnownName& each : names_) {
            if (each.role == role && annotation.descriptor == classfile::descriptorOfClass(each.className))
                return &annotation;
        }
    }
    return nullptr;
}

}  // namespace bytelift::lift
