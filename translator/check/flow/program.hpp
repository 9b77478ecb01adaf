// All classes of a check, indexed so that the uses of a member and the subclasses of a class can be found.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/repository.hpp"
#include "classpath/class_path.hpp"
#include "classpath/jdk.hpp"
#include "flow/method_flow.hpp"

namespace bytelift::check {

/// An instruction of a method.
struct Place {
    const Member* method = nullptr;
    int instruction = 0;

    auto operator<=>(const Place&) const = default;
};

class Program : public ClassSource {
public:
    /// Reads every class of the targets and the libraries once.
    Program(classpath::ClassPath& classPath, classpath::JdkClasses& jdk);

    /// The targets' classes go by the names that they give themselves, wherever they lie.
    std::optional<std::vector<std::uint8_t>> find(const std::string& name) override;
    classfile::Repository& classes() { return classes_; }
    [[nodiscard]] bool hasJdk() const { return jdk_.isAtHand(); }

    struct Indexed {
        classpath::Container* container = nullptr;
        std::string member;
        std::string superName;
        bool isConcrete = false;
        bool isTarget = false;
    };
    [[nodiscard]] const std::map<std::string, Indexed>& indexed() const { return indexed_; }
    [[nodiscard]] bool isTarget(const std::string& className) const;
    [[nodiscard]] bool lieTogether(const std::string& className, const std::string& other) const;

    /// What could not be read of the targets.
    [[nodiscard]] const std::vector<Diagnostic>& unreadable() const { return unreadable_; }

    /// The methods of Parallel and Matrices that are named anywhere.
    [[nodiscard]] const std::set<MemberRef>& launchers() const { return launchers_; }

    /// The indexed classes that can be instantiated and are `className` or descend from it, sorted.
    [[nodiscard]] std::vector<std::string> concreteSubtypes(const std::string& className) const;

    /// The instructions that call, read, write or make a lambda of a member with this name and descriptor, in any
    /// class.
    const std::vector<Place>& usesOf(const std::string& name, const std::string& descriptor);

    const classfile::Code& codeOf(const Member& method);
    const classfile::Instruction& at(Place place) { return codeOf(*place.method).instructions[place.instruction]; }
    const std::vector<Producers>& operandsAt(Place place);
    std::optional<LambdaFactory> lambdaAt(Place place) { return lambdaFactory(*place.method->owner, at(place)); }
    /// The member that the instruction names, which for a lambda is its body.
    std::optional<MemberRef> memberAt(Place place);
    JavaFrame frameOf(Place place);

private:
    void index(classpath::Container& container, const std::string& member, classpath::Role role);
    void noteUnreadable(const std::string& reason, bool isTarget);

    classpath::ClassPath& classPath_;
    classpath::JdkClasses& jdk_;
    classfile::Repository classes_{*this};
    std::map<std::string, Indexed> indexed_;
    std::vector<Diagnostic> unreadable_;
    std::set<MemberRef> launchers_;
    std::unordered_map<std::string, std::vector<const std::string*>> subtypes_;
    std::vector<std::pair<std::size_t, const std::string*>> mentions_;  ///< A member's hash and a class. Sorted.
    std::map<std::pair<std::string, std::string>, std::vector<Place>> uses_;
    std::map<const Member*, classfile::Code> code_;
    std::map<const Member*, Operands> operands_;
};

/// Bytelift's own classes, whose kernels need no check, and which a program's jar may hold too.
bool isBytelifts(const std::string& className);

}  // namespace bytelift::check
