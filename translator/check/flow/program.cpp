#include "flow/program.hpp"

#include <algorithm>

#include "support/work.hpp"

namespace bytelift::check {
namespace {

using classpath::InputError;
using classpath::Role;

bool isLauncherClass(const std::string& className) {
    return className == "dev/bytelift/Parallel" || className == "dev/bytelift/Matrices";
}

std::size_t hashOf(const std::string& name, const std::string& descriptor) {
    return std::hash<std::string>()(name + ";" + descriptor);
}

std::vector<std::string> membersToIndex(classpath::Container& container, Role role) {
    try {
        return role == Role::OnDemand ? std::vector<std::string>{} : container.members();
    } catch (const InputError&) {
        if (role == Role::Target) throw;
        return {};  // Its classes can still be read by name, which is all that the JVM does.
    }
}

std::vector<MemberRef> membersNamedIn(const classfile::ClassFile& type) {
    using classfile::Tag;
    const WorkLimit limit;
    std::vector<MemberRef> members;
    for (int index = 1; index < type.pool.size(); ++index) {
        const Tag tag = type.pool.tag(index);
        if (tag == Tag::Field || tag == Tag::Method || tag == Tag::InterfaceMethod)
            members.push_back(type.pool.member(index));
    }
    return members;
}

}  // namespace

bool isBytelifts(const std::string& className) {
    return className.starts_with("dev/bytelift/internal/") || isLauncherClass(className);
}

Program::Program(classpath::ClassPath& classPath, classpath::JdkClasses& jdk) : classPath_(classPath), jdk_(jdk) {
    for (const auto& [container, role] : classPath.entries()) {
        const bool isTarget = role <= Role::Brought;
        for (const std::string& member : membersToIndex(*container, role)) {
            try {
                if (classpath::isOwnMember(member)) index(*container, member, role);
            } catch (const TranslationError& error) {
                noteUnreadable("cannot read " + container->locate(member) + ": " + error.diagnostic().reason, isTarget);
            } catch (const InputError& error) {
                noteUnreadable(error.what(), isTarget);
            }
        }
    }
    std::ranges::sort(mentions_);
}

void Program::noteUnreadable(const std::string& reason, bool isTarget) {
    if (isTarget) unreadable_.push_back({.kind = Diagnostic::Kind::BadInput, .reason = reason});
}

void Program::index(classpath::Container& container, const std::string& member, Role role) {
    const bool isTarget = role <= Role::Brought;
    const classfile::ClassFile type(container.read(member).value_or(classpath::Bytes{}));
    if (isBytelifts(type.name) || (role != Role::Target && member != printable(type.name) + ".class")) return;
    const std::vector<MemberRef> named = membersNamedIn(type);
    const auto [entry, isNew] = indexed_.try_emplace(
        type.name, Indexed{&container, member, type.superName, !type.is(classfile::kAbstract), isTarget});
    if (!isNew) return;
    const std::string* name = &entry->first;
    subtypes_[type.superName].push_back(name);
    for (const std::string& implemented : type.interfaces) subtypes_[implemented].push_back(name);
    for (const MemberRef& each : named) {
        if (isLauncherClass(each.owner)) launchers_.insert(each);
        mentions_.emplace_back(hashOf(each.name, each.descriptor), name);
    }
}

std::optional<std::vector<std::uint8_t>> Program::find(const std::string& name) {
    if (auto bytes = jdk_.find(name)) return bytes;
    const auto found = indexed_.find(name);
    return found == indexed_.end() ? classPath_.find(name) : found->second.container->read(found->second.member);
}

bool Program::isTarget(const std::string& className) const {
    const auto found = indexed_.find(className);
    return found != indexed_.end() && found->second.isTarget;
}

bool Program::lieTogether(const std::string& className, const std::string& other) const {
    const auto first = indexed_.find(className);
    const auto second = indexed_.find(other);
    return first != indexed_.end() && second != indexed_.end() && first->second.container == second->second.container;
}

std::vector<std::string> Program::concreteSubtypes(const std::string& className) const {
    std::set<std::string> all{className};
    for (std::vector<const std::string*> pending{&className}; !pending.empty();) {
        const auto below = subtypes_.find(*pending.back());
        pending.pop_back();
        if (below == subtypes_.end()) continue;
        std::ranges::copy_if(below->second, std::back_inserter(pending),
                             [&](const std::string* name) { return all.insert(*name).second; });
    }
    std::vector<std::string> concrete;
    std::ranges::copy_if(all, std::back_inserter(concrete), [&](const std::string& name) {
        const auto found = indexed_.find(name);
        return found != indexed_.end() && found->second.isConcrete;
    });
    return concrete;
}

const std::vector<Place>& Program::usesOf(const std::string& name, const std::string& descriptor) {
    const auto [entry, isNew] = uses_.try_emplace({name, descriptor});
    if (!isNew) return entry->second;
    std::set<std::string> users;
    const std::size_t hash = hashOf(name, descriptor);
    auto mention = std::ranges::partition_point(mentions_, [&](const auto& each) { return each.first < hash; });
    for (; mention != mentions_.end() && mention->first == hash; ++mention) users.insert(*mention->second);
    for (const std::string& user : users) {
        const SeparateWork separate;
        try {
            const classfile::ClassFile& type = classes_.require(user);
            const WorkLimit limit;
            for (const Member& method : type.methods) {
                // That one repeats the making of each serializable lambda.
                if (method.code.empty() || method.name == "$deserializeLambda$") continue;
                for (Place place{&method, 0}; place.instruction < std::ssize(codeOf(method).instructions);
                     ++place.instruction) {
                    const std::optional<MemberRef> member = memberAt(place);
                    if (member && member->name == name && member->descriptor == descriptor)
                        entry->second.push_back(place);
                }
            }
        } catch (const TranslationError& error) {
            const std::string reason = "cannot read " + classpath::displayName(user) + ": " + error.diagnostic().reason;
            if (std::ranges::count(unreadable_, reason, &Diagnostic::reason) == 0)
                noteUnreadable(reason, isTarget(user));
        }
    }
    return entry->second;
}

const classfile::Code& Program::codeOf(const Member& method) {
    const auto known = code_.find(&method);
    if (known != code_.end()) return known->second;
    const WorkLimit limit;
    return code_.emplace(&method, classfile::decode(method)).first->second;
}

const std::vector<Producers>& Program::operandsAt(Place place) {
    auto known = operands_.find(place.method);
    if (known == operands_.end()) {
        const WorkLimit limit;
        known = operands_.emplace(place.method, traceOperands(*place.method, codeOf(*place.method))).first;
    }
    return known->second[place.instruction];
}

std::optional<MemberRef> Program::memberAt(Place place) {
    const classfile::Instruction& instruction = at(place);
    if (instruction.opcode >= classfile::Opcode::GetStatic && instruction.opcode <= classfile::Opcode::InvokeInterface)
        return place.method->owner->pool.member(instruction.index);
    const std::optional<LambdaFactory> lambda = lambdaAt(place);
    return lambda ? std::optional(lambda->body.member) : std::nullopt;
}

JavaFrame Program::frameOf(Place place) {
    const classfile::ClassFile& owner = *place.method->owner;
    return {owner.name, place.method->name, owner.sourceFile, at(place).line};
}

}  // namespace bytelift::check
