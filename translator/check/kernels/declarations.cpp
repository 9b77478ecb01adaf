#include "kernels/declarations.hpp"

#include <algorithm>

#include "support/limits.hpp"

namespace bytelift::check {
namespace {

using classfile::ByteReader;
using classfile::ClassFile;

std::optional<ByteReader> attributeOf(const ClassFile& type, const std::string& name) {
    const auto found = type.attributes.find(name);
    return found == type.attributes.end() ? std::nullopt : std::optional(ByteReader(found->second));
}

/// The class that a nested one is declared in, and the method if there is one.
MemberRef enclosingOf(const ClassFile& type) {
    if (std::optional<ByteReader> reader = attributeOf(type, "EnclosingMethod")) {
        std::string owner = type.pool.className(reader->u2());
        const int method = reader->u2();
        return method == 0 ? MemberRef{owner} : type.pool.memberOf(owner, method);
    }
    std::optional<ByteReader> reader = attributeOf(type, "InnerClasses");
    for (int left = reader ? reader->u2() : 0; left > 0; --left) {
        const int inner = reader->u2();
        const int outer = reader->u2();
        reader->u4();
        if (outer != 0 && type.pool.className(inner) == type.name) return {type.pool.className(outer)};
    }
    return {};
}

/// For the body of a lambda, the method in which it is written.
const Member* writerOf(Program& program, const Member& body) {
    // Kotlin does not mark the body as synthetic.
    if (!body.is(classfile::kSynthetic) && body.name.find("$lambda") == std::string::npos) return nullptr;
    for (const Place use : program.usesOf(body.name, body.descriptor)) {
        if (use.method->owner == body.owner && program.lambdaAt(use)) return use.method;
    }
    return nullptr;
}

bool isMethodOfObject(const Member& method) {
    const std::string signature = method.name + method.descriptor;
    return signature == "equals(Ljava/lang/Object;)Z" || signature == "hashCode()I" ||
           signature == "toString()Ljava/lang/String;";
}

}  // namespace

std::vector<const ClassFile*> hierarchyOf(classfile::Repository& classes, const std::string& name) {
    std::vector<const ClassFile*> types;
    const auto add = [&](const std::string& each) {
        const ClassFile* type = classes.find(each);
        if (type != nullptr && std::ranges::count(types, type) == 0) types.push_back(type);
    };
    std::ranges::for_each(classes.superclasses(name), add);
    for (std::size_t next = 0; next < types.size(); ++next) std::ranges::for_each(types[next]->interfaces, add);
    return types;
}

std::optional<MemberRef> functionalMethod(classfile::Repository& classes, const std::string& interface) {
    std::set<MemberRef> methods;
    for (const ClassFile* type : hierarchyOf(classes, interface)) {
        for (const Member& method : type->methods) {
            const MemberRef named{interface, method.name, method.descriptor};
            if (method.is(classfile::kAbstract) && !isMethodOfObject(method) &&
                classes.resolveMethod(named).member == &method)
                methods.insert(named);
        }
    }
    const ClassFile* type = classes.find(interface);
    const bool isFunctional = type != nullptr && type->is(classfile::kInterface) && methods.size() == 1;
    return isFunctional ? std::optional(*methods.begin()) : std::nullopt;
}

std::vector<std::string> permittedSubclasses(const ClassFile& type) {
    std::vector<std::string> names;
    std::optional<ByteReader> reader = attributeOf(type, "PermittedSubclasses");
    for (int left = reader ? reader->u2() : 0; left > 0; --left) names.push_back(type.pool.className(reader->u2()));
    return names;
}

bool isWrittenUnder(Program& program, const ClassFile& type, const Member* method, const std::string& annotation) {
    const auto has = [&](const std::vector<classfile::Annotation>& marks) {
        return std::ranges::count(marks, "Ldev/bytelift/" + annotation + ";", &classfile::Annotation::descriptor) > 0;
    };
    const ClassFile* owner = &type;
    for (int depth = 0; owner != nullptr && depth < limits::kClassDepth; ++depth) {
        if (method != nullptr) {
            if (has(method->annotations)) return true;
            method = writerOf(program, *method);
            continue;
        }
        if (has(owner->annotations)) return true;
        const MemberRef outer = enclosingOf(*owner);
        owner = outer.owner.empty() ? nullptr : program.classes().find(outer.owner);
        method = owner == nullptr ? nullptr : owner->findMethod(outer.name, outer.descriptor);
    }
    return false;
}

}  // namespace bytelift::check
