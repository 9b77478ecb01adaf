// Numbers for the things that referents and guesses name. They stay the same from round to round.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bytelift/translator/host_facts.hpp"
#include "classfile/repository.hpp"
#include "lift/flow.hpp"
#include "lift/operand.hpp"
#include "support/interner.hpp"

namespace bytelift::lift {

using classfile::Member;
using classfile::MemberRef;

/// One expansion of a method.
struct CallContext {
    int caller = -1;
    int instruction = 0;  ///< Without a caller, the number of the subroutine or -1.
    MemberRef method;
    int receiverTag = -1;

    auto operator<=>(const CallContext&) const = default;
};

struct Allocation {
    int context = -1;
    int instruction = 0;
    std::string className;
    int length = 0;   ///< Of a reference array; for a primitive one, the most that it can be.
    int ordinal = 0;  ///< Tells apart the arrays that one instruction makes.

    int rows = 1;         ///< How many primitive arrays are made at once.
    bool isFull = false;  ///< Whether they always have just that length.

    [[nodiscard]] int stride() const { return std::max(length, 1); }
    [[nodiscard]] int slotSize() const { return stride() * std::max(rows, 1); }
    auto operator<=>(const Allocation&) const = default;
};

struct LambdaSite {
    std::string className;
    std::string methodName;
    std::string instantiatedDescriptor;
    std::string captureDescriptor;
    classfile::HandleKind kind = classfile::HandleKind::Static;
    MemberRef body;

    auto operator<=>(const LambdaSite&) const = default;
};

struct DeferredCall {
    Recipe::Kind kind = Recipe::Kind::Call;
    MemberRef method;
    std::vector<std::string> argumentTypes;
    std::string resultClass;  ///< Empty for an exception whose class only the host will know.
    int position = -1;        ///< For an exception, where it was made, which is what its stack trace shows.
    int recipe = -1;          ///< For an exception that a check raised, the number of its recipe.
    bool mayBeNull = false;
    bool isMadeInTry = false;  ///< The item may go on before it throws this exception.
    /// The context and instruction, where exceptions are compared. Without line numbers, positions are too alike.
    std::pair<int, int> madeBy{-1, -1};
    // For an exception, the places of some of its parts. See exception_identity.hpp.
    int identityPart = -1;
    int fieldsPart = -1;  ///< An object with the fields of its class.
    int suppressed = 0;   ///< How many of the last ones are suppressed exceptions.

    [[nodiscard]] bool isException() const { return recipe >= 0 || position >= 0; }

    auto operator<=>(const DeferredCall&) const = default;
};

/// A method, and the tag of its receiver or -1.
using Callee = std::pair<const Member*, int>;

class Numberings {
public:
    Interner<HostPath> paths;
    Interner<CallContext> contexts;
    Interner<Allocation> allocations;
    Interner<std::pair<int, int>> cells;  ///< An allocation, and one of its instances that are alive together.
    Interner<std::tuple<Referent::Kind, int, int>> tags;
    Interner<std::string> strings;
    Interner<LambdaSite> lambdas;
    Interner<DeferredCall> deferredCalls;
    /// A method, the exceptions that its callers catch, and what its arguments refer to.
    Interner<std::tuple<const Member*, std::set<std::string>, std::vector<int>>> subroutines;

    /// The number that the deferred call of an exception had before it suppressed any.
    int originOf(int deferredCall);

    int internRecipe(const Recipe& recipe);
    [[nodiscard]] const Recipe& recipe(int number) const { return recipes_.at(number); }

    /// Built on first use.
    const Flow& flowOf(const Member& method);

    void setFieldOf(PathId path, const Member& field) { fields_[path] = &field; }
    /// Null if the path does not end in a field whose declaration has been read.
    [[nodiscard]] const Member* fieldOf(PathId path) const;

private:
    Interner<std::string> recipeTexts_;
    std::map<int, Recipe> recipes_;
    std::map<const Member*, Flow> flows_;
    std::map<PathId, const Member*> fields_;
};

/// Whether the class is one of those in translator/library, which are lifted in place of the JDK's.
inline bool isStandIn(std::string_view className) {
    return className.starts_with("dev/bytelift/library/");
}

inline MemberRef referenceTo(const Member& member) {
    return {member.owner->name, member.name, member.descriptor};
}

}  // namespace bytelift::lift
