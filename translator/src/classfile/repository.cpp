#include "classfile/repository.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/descriptor.hpp"
#include "library/embedded_classes.hpp"
#include "support/limits.hpp"
#include "support/reversed.hpp"
#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::classfile {
namespace {

std::string_view packageOf(std::string_view name) {
    return name.substr(0, name.rfind('/') + 1);
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
    spend(names.size());
    return std::ranges::find(names, name) != names.end();
}

bool overrides(const Member& candidate, const Member& inherited) {
    if (candidate.is(kPrivate) || candidate.is(kStatic)) return false;
    return inherited.is(kPublic) || inherited.is(kProtected) ||
           packageOf(candidate.owner->name) == packageOf(inherited.owner->name);
}

}  // namespace

void missingClass(const std::string& name) {
    badInput("cannot find class " + dotted(name), "Add its jar or folder to the class path.");
}

const ClassFile* Repository::find(const std::string& name) {
    if (const auto known = classes_.find(name); known != classes_.end()) return known->second.get();
    std::optional<std::vector<std::uint8_t>> bytes;
    if (const Bytes embedded = embeddedClass(name); !embedded.empty()) {
        bytes.emplace(embedded.begin(), embedded.end());
    } else if (!isArray(name)) {
        constexpr int kStepsPerSearch = 5000;
        spend(kStepsPerSearch);
        bytes = source_.find(name);
    }
    std::unique_ptr<ClassFile> parsed;
    try {
        if (bytes) parsed = std::make_unique<ClassFile>(std::move(*bytes));
    } catch (const TranslationError& error) {
        if (WorkLimit::isReached()) throw;
        badInput(fmt::format("cannot read class {}: {}", dotted(name), error.diagnostic().reason),
                 error.diagnostic().advice);
    }
    if (parsed && parsed->name != name) {
        badInput(fmt::format("the file for class {} holds class {}", dotted(name), dotted(parsed->name)),
                 "Name the class with its package, and put the root of the package folders on the class path.");
    }
    return classes_.emplace(name, std::move(parsed)).first->second.get();
}

const ClassFile& Repository::require(const std::string& name) {
    const ClassFile* found = find(name);
    if (found == nullptr) missingClass(name);
    return *found;
}

std::string Repository::defineImplementation(const std::vector<std::string>& interfaces) {
    std::string name = fmt::format("{}$$Lambda", fmt::join(interfaces, "&"));
    if (!classes_.emplace(name, nullptr).second) return name;
    std::vector<std::string> all = superclasses_[name] = {name, kObject};
    for (const std::string& implemented : interfaces) {
        std::ranges::copy_if(supertypes(implemented), std::back_inserter(all),
                             [&](const std::string& type) { return !contains(all, type); });
    }
    supertypes_[name] = std::move(all);
    return name;
}

const std::vector<std::string>& Repository::superclasses(const std::string& name) {
    if (const auto known = superclasses_.find(name); known != superclasses_.end()) return known->second;
    std::vector<std::string> chain{name};
    if (isArray(name)) chain.emplace_back(kObject);
    for (const ClassFile* next = find(name); next != nullptr && !next->superName.empty();
         next = find(next->superName)) {
        if (chain.size() > limits::kClassDepth)
            badInput("class " + dotted(name) + " has a circular or too deep hierarchy");
        chain.push_back(next->superName);
    }
    return superclasses_.emplace(name, std::move(chain)).first->second;
}

const std::vector<std::string>& Repository::supertypes(const std::string& name) {
    if (const auto known = supertypes_.find(name); known != supertypes_.end()) return known->second;
    std::vector<std::string> all = superclasses(name);
    for (std::size_t next = 0; next < all.size(); ++next) {
        const ClassFile* type = find(all[next]);
        if (type == nullptr) continue;
        for (const std::string& implemented : type->interfaces) {
            if (!contains(all, implemented)) all.push_back(implemented);
        }
    }
    return supertypes_.emplace(name, std::move(all)).first->second;
}

bool Repository::isSubtype(const std::string& name, const std::string& ancestor) {
    if (name == ancestor || ancestor == kObject) return true;
    if (!isArray(name))
        return !isArray(ancestor) && (contains(superclasses(name), ancestor) || contains(supertypes(name), ancestor));
    if (!isArray(ancestor)) return ancestor == "java/lang/Cloneable" || ancestor == "java/io/Serializable";
    if (primitiveOf(name.substr(1)) || primitiveOf(ancestor.substr(1))) return false;
    return isSubtype(classOfDescriptor(name.substr(1)), classOfDescriptor(ancestor.substr(1)));
}

bool Repository::isThrowable(const std::string& name) {
    const auto isJdkThrowable = [](const std::string& type) {
        return type.starts_with("java/") &&
               (type.ends_with("Exception") || type.ends_with("Error") || type.ends_with("/Throwable"));
    };
    return isJdkThrowable(name) || std::ranges::any_of(superclasses(name), isJdkThrowable);
}

const Member& Repository::resolveField(const MemberRef& field) {
    validateFieldDescriptor(field.descriptor);
    if (const Member* own = require(field.owner).findField(field.name, field.descriptor)) return *own;
    // A class's interfaces come before its superclass.
    for (const std::string& name : superclasses(field.owner)) {
        const ClassFile& type = require(name);
        if (const Member* declared = type.findField(field.name, field.descriptor)) return *declared;
        for (const std::string& implemented : type.interfaces) {
            for (const std::string& inherited : supertypes(implemented)) {
                const ClassFile* candidate = find(inherited);
                const Member* constant =
                    candidate == nullptr ? nullptr : candidate->findField(field.name, field.descriptor);
                if (constant != nullptr) return *constant;
            }
        }
    }
    badInput(fmt::format("class {} has no field {}", dotted(field.owner), field.name),
             "Compile all classes from the same sources.");
}

Resolved Repository::resolveMethod(const MemberRef& method) {
    for (const std::string& name : superclasses(method.owner)) {
        const ClassFile* type = find(name);
        const Member* declared = type == nullptr ? nullptr : type->findMethod(method.name, method.descriptor);
        if (declared != nullptr) return {name, declared};
    }
    return searchInterfaces(method.owner, method);
}

Resolved Repository::searchInterfaces(const std::string& name, const MemberRef& method) {
    const Member* best = nullptr;
    for (const std::string& supertype : supertypes(name)) {
        const ClassFile* type = find(supertype);
        const Member* declared =
            type != nullptr && type->is(kInterface) ? type->findMethod(method.name, method.descriptor) : nullptr;
        if (declared == nullptr || declared->is(kPrivate) || declared->is(kStatic)) continue;
        if (best == nullptr || isSubtype(supertype, best->owner->name) ||
            (best->is(kAbstract) && !isSubtype(best->owner->name, supertype))) {
            best = declared;
        }
    }
    if (best != nullptr) return {best->owner->name, best};
    const std::string& root = superclasses(name).back();
    if (find(root) == nullptr) return {root, nullptr};
    badInput(fmt::format("class {} has no method {}{}", dotted(name), method.name, method.descriptor),
             "Compile all classes from the same sources.");
}

Resolved Repository::selectMethod(const std::string& exactClass, const MemberRef& method) {
    Resolved declared = resolveMethod(method);
    if (declared.member != nullptr && declared.member->is(kPrivate)) return declared;
    // Walks down from the root, because a method also overrides whatever its overridden method overrides.
    std::vector<const Member*> overriding;
    for (const std::string& name : Reversed(superclasses(exactClass))) {
        const ClassFile* type = find(name);
        const Member* candidate = type == nullptr ? nullptr : type->findMethod(method.name, method.descriptor);
        if (candidate == nullptr || candidate->is(kPrivate) || candidate->is(kStatic)) continue;
        if (declared.member == nullptr || overrides(*candidate, *declared.member) ||
            std::ranges::any_of(overriding, [&](const Member* above) { return overrides(*candidate, *above); })) {
            overriding.push_back(candidate);
        }
    }
    if (overriding.empty()) return searchInterfaces(exactClass, method);
    return {overriding.back()->owner->name, overriding.back()};
}

std::vector<const Member*> Repository::instanceFields(const std::string& name) {
    std::vector<const Member*> fields;
    for (const std::string& ancestor : Reversed(superclasses(name))) {
        const ClassFile* type = find(ancestor);
        if (type == nullptr) continue;
        spend(type->fields.size());
        for (const Member& field : type->fields) {
            if (field.is(kStatic)) continue;
            validateFieldDescriptor(field.descriptor);
            fields.push_back(&field);
        }
    }
    return fields;
}

}  // namespace bytelift::classfile
