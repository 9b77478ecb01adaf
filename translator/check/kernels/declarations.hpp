// What class files say about themselves beyond what a translation needs.
#pragma once

#include "flow/program.hpp"

namespace bytelift::check {

/// `name`, its superclasses and all their interfaces, as far as they are at hand.
std::vector<const classfile::ClassFile*> hierarchyOf(classfile::Repository& classes, const std::string& name);

/// The one abstract method of a functional interface.
std::optional<MemberRef> functionalMethod(classfile::Repository& classes, const std::string& interface);

/// Empty unless the class is sealed.
std::vector<std::string> permittedSubclasses(const classfile::ClassFile& type);

/// Whether one of Bytelift's annotations is on `method`, which may be null, on `type`, or on anything that they are
/// written in.
bool isWrittenUnder(Program& program, const classfile::ClassFile& type, const Member* method,
                    const std::string& annotation);

}  // namespace bytelift::check
