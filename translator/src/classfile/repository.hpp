// Loads classes on demand and links names as the JVM does (JVM specification, 5.4).
// A class that cannot be found counts as having no members and no supertypes, so the JDK need not be at hand.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bytelift/translator/host_facts.hpp"
#include "classfile/class_file.hpp"

namespace bytelift::classfile {

inline constexpr const char* kObject = "java/lang/Object";
inline constexpr const char* kString = "java/lang/String";

/// Where a search for a member ended: at its declaration, or at a class that is missing.
struct Resolved {
    std::string owner;
    const Member* member = nullptr;
};

class Repository {
public:
    explicit Repository(ClassSource& source) : source_(source) {}

    const ClassFile* find(const std::string& name);
    const ClassFile& require(const std::string& name);

    /// A class with no members of its own that implements `interfaces`, as a lambda's does.
    std::string defineImplementation(const std::vector<std::string>& interfaces);

    /// `name` and its superclasses, nearest first, up to the first that is missing.
    const std::vector<std::string>& superclasses(const std::string& name);
    bool isSubtype(const std::string& name, const std::string& ancestor);
    bool isThrowable(const std::string& name);

    const Member& resolveField(const MemberRef& field);
    Resolved resolveMethod(const MemberRef& method);
    /// The method that a virtual call runs on an instance of `exactClass`.
    Resolved selectMethod(const std::string& exactClass, const MemberRef& method);

    /// Inherited ones first.
    std::vector<const Member*> instanceFields(const std::string& name);

private:
    /// The superclasses, then all interfaces.
    const std::vector<std::string>& supertypes(const std::string& name);
    Resolved searchInterfaces(const std::string& name, const MemberRef& method);

    ClassSource& source_;
    std::map<std::string, std::unique_ptr<ClassFile>> classes_;
    std::map<std::string, std::vector<std::string>> superclasses_;
    std::map<std::string, std::vector<std::string>> supertypes_;
};

[[noreturn]] void missingClass(const std::string& name);

}  // namespace bytelift::classfile
