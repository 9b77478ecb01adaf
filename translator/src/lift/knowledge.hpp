// What one round of lifting passes on to the next.
//
// Lifting is optimistic: a loop changes no reference, an object is never modified, arrays do not overlap. When a round
// finds such a guess wrong it records the truth here and is thrown away. The record only grows, so the rounds end.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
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
    int recipe = -1;          ///< For an exception that a check raised, its place in Knowledge::recipes.
    bool mayBeNull = false;
    bool isMadeInTry = false;  ///< The item may go on before it throws this exception.
    bool hasFields = false;    ///< For an exception: the last part is an object with the fields of its class.

    auto operator<=>(const DeferredCall&) const = default;
};

/// The variables of a method, or the part of them that some point needs.
struct State {
    std::vector<Operand> locals;
    std::vector<Operand> stack;
    Cells cells;
};

/// What a subroutine takes and gives. It covers all calls, as a loop's shapes cover all iterations.
struct SubroutineShapes {
    State passed;                  ///< The arguments as locals, and the cells that they reach. Those also come back.
    std::vector<Operand> results;  ///< The value, and the exception or null. Empty until it is known to return.
    std::optional<Diagnostic> refusal;
    bool isBetterExpanded = false;
};

/// What the kernel does with the references in the host's arrays. See stored_objects.hpp.
struct StoredObjects {
    std::set<std::string> arrayClasses;  ///< Of the arrays that it assigns to.
    Operand shape;                       ///< Of what it assigns.
    bool areRead = false;
    bool mayCollide = false;  ///< Some index is not the item's id.
};

/// What all rounds have spent inside a library.
struct LibraryCost {
    int instructions = 0;
    std::string firstRefusal;  ///< Apart from those that lead only to a throw.
    bool isGivenUp = false;
};

class Knowledge {
public:
    // Numberings, which stay the same from round to round.
    Interner<HostPath> paths;
    Interner<CallContext> contexts;
    Interner<Allocation> allocations;
    Interner<std::pair<int, int>> cells;  ///< An allocation, and one of its instances that are alive together.
    Interner<std::tuple<Referent::Kind, int, int>> tags;
    Interner<std::string> strings;
    Interner<LambdaSite> lambdas;
    Interner<DeferredCall> deferredCalls;
    Interner<std::string> recipeTexts;
    std::map<int, Recipe> recipes;  ///< By the number of their text.
    /// A method, the exceptions that its callers catch, and what its arguments refer to.
    Interner<std::tuple<const Member*, std::set<std::string>, std::vector<int>>> subroutines;
    std::map<const Member*, Flow> flows;
    std::map<PathId, const Member*> fieldOfPath;

    /// By context and header block. An undefined operand is one that the loop does not change.
    std::map<std::pair<int, int>, State> loopShapes;
    std::set<std::pair<int, int>> peeledLoops;  ///< By the same: those that walk objects which the kernel has made.
    /// By allocation: what the elements of an array of objects in private memory may be.
    std::map<int, Operand> elementShapes;
    /// By context and instruction: arrays of objects that must be cells, since their elements are.
    std::set<std::pair<int, int>> cellArrays;
    StoredObjects stored;
    std::set<std::string> classObjects;  ///< The classes whose Class the kernel names or asks for.
    std::set<std::string> mutableClasses;
    bool comparesIdentity = false;

    std::vector<const Member*> privateFields;  ///< The receiver's fields that the kernel assigns.
    std::vector<PathId> privateArrays;         ///< Host arrays of which each work item gets a copy.
    std::set<PathId> localArrays;
    std::set<PathId> nullTestedPaths;  ///< Without facts, all other fixed paths are assumed not to be null.
    std::set<MemberRef> writtenFields;
    std::set<PathId> pooledPaths;
    std::map<PathId, PathId> sharesStorageWith;
    std::map<PathId, ObjectFacts> objects;
    std::set<Input> demandedInputs;

    std::map<PathId, Primitive> viewElements;  ///< What the accesses to a buffer or segment are aligned to.
    std::map<PathId, Primitive> viewedArrays;  ///< The arrays that a view shares its memory with.
    bool picksElements = false;                ///< The host follows the array indices that it can work out.
    bool loopsBreakFactors = false;            ///< See multiples.hpp.

    /// By method and receiver tag: whether it becomes a function of its own.
    std::map<std::pair<const Member*, int>, bool> isOutlined;
    std::set<const Member*> recursiveMethods;  ///< Those whose depth no constant or field bounds.
    bool sharesCalls = false;                  ///< Expanding every call gives too much code.
    std::map<int, SubroutineShapes> subroutineShapes;
    std::map<std::string, LibraryCost> libraryCosts;  ///< By the class through which the kernel enters.
    /// By method and instruction: calls that only make the text or the exception of a throw. The host makes them.
    std::set<std::pair<const Member*, int>> callsLeftToHost;

    /// Spoils the current round.
    void learn() { hasLearned_ = true; }
    /// Like learn(), for news that changes how references are represented.
    void relearnShapes() { hasLearned_ = shapesAreStale_ = true; }
    [[nodiscard]] bool hasLearned() const { return hasLearned_; }
    [[nodiscard]] bool hasStaleShapes() const { return shapesAreStale_; }
    void startRound() {
        if (shapesAreStale_) {
            loopShapes.clear();
            subroutineShapes.clear();
            elementShapes.clear();
            stored.shape = {};
        }
        hasLearned_ = shapesAreStale_ = false;
    }

private:
    bool hasLearned_ = false;
    bool shapesAreStale_ = false;
};

inline MemberRef referenceTo(const Member& member) {
    return {member.owner->name, member.name, member.descriptor};
}

}  // namespace bytelift::lift
