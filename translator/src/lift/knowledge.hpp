// What one round of lifting passes on to the next.
//
// Lifting is optimistic: a loop changes no reference, an object is never modified, arrays do not overlap. When a round
// finds such a guess wrong it records the truth here and is thrown away. The record only grows, so the rounds end.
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
    int instruction = 0;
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
    std::string resultClass;
    int position = -1;  ///< For an exception, where it was made, which is what its stack trace shows.

    auto operator<=>(const DeferredCall&) const = default;
};

/// The variables of a method, or the part of them that some point needs.
struct State {
    std::vector<Operand> locals;
    std::vector<Operand> stack;
    Cells cells;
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
    std::map<const Member*, Flow> flows;
    std::map<PathId, const Member*> fieldOfPath;

    /// By context and header block. An undefined operand is one that the loop does not change.
    std::map<std::pair<int, int>, State> loopShapes;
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

    /// Spoils the current round.
    void learn() { hasLearned_ = true; }
    /// Like learn(), for news that changes how references are represented.
    void relearnShapes() { hasLearned_ = shapesAreStale_ = true; }
    [[nodiscard]] bool hasLearned() const { return hasLearned_; }
    [[nodiscard]] bool hasStaleShapes() const { return shapesAreStale_; }
    void startRound() {
        if (shapesAreStale_) loopShapes.clear();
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
