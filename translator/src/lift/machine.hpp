// The abstract JVM that one round of lifting runs the kernel on. Executing an instruction on it builds IR.
#pragma once

#include <deque>
#include <functional>

#include "lift/activation.hpp"
#include "lift/callees.hpp"
#include "lift/failure_sites.hpp"
#include "lift/guesses.hpp"
#include "lift/host_model.hpp"
#include "lift/name_table.hpp"
#include "lift/private_memories.hpp"

namespace bytelift::lift {

/// Thrown once the current body has been ended by a failure, to abandon the rest of the instruction.
struct DeadEnd {};

/// Builds the recipe of a site, appending the values that it refers to.
using MakeRecipe = std::function<Recipe(std::vector<Value>& operands)>;

struct Case {
    Value condition;
    std::function<Operand()> body;
};

struct LiftOptions {
    bool fastMath = false;
    bool unchecked = false;
    bool allowsHandOvers = false;
    NameTable names;
};

/// What outlasts a round.
struct Knowledge {
    Numberings numberings;
    Guesses guesses;
    LibraryCosts libraryCosts;
};

class Machine {
public:
    Machine(classfile::Repository& repository, Knowledge& knowledge, HostFacts* facts, const LiftOptions& liftOptions);

    ir::Builder& build() { return active.builder; }
    Frame& frame() { return active.frames.back(); }
    Operand primitive(Value value) { return {.type = build()[value].type, .value = value}; }
    static Operand reference(Referent referent) { return {.type = Type::Int, .referents = {std::move(referent)}}; }
    /// Zero or null.
    Operand defaultValue(const std::string& descriptor);

    int tagOf(const Referent& referent) { return numberings.tags.intern(referent.key()); }
    /// Whether `operand` denotes `referent`, which is one of its referents.
    Value denotes(const Operand& operand, const Referent& referent);
    std::vector<Operand>& contentsOf(int cell);

    /// Spends the work of one instruction, and of the nodes that have been built since the last.
    void countInstruction();
    [[nodiscard]] int instructionsLifted() const { return instructionsLifted_; }
    /// In the kernel and its subroutines.
    [[nodiscard]] int nodesLifted() const { return nodesLifted_; }
    /// Makes the current instruction the position of new nodes and diagnostics.
    void updatePosition();

    // Failures that no handler sees. checks.hpp has the others.
    /// Ends a body that no launch can reach while its assumptions hold.
    [[noreturn]] void unreachable();
    /// Returns whether control goes on.
    bool check(Value condition, Recipe recipe, std::vector<Value> operands);
    /// Where `condition` is false, the item needs something that the device cannot do. Returns whether control goes on.
    bool checkTranslated(Value condition, Untranslated code, Recipe recipe);

    // Control flow.
    void leave(Join& join, State state);
    /// Call after the region has been closed. Empty if nothing leaves it.
    std::optional<State> merge(Join& join);
    Operand choose(Value condition, const Operand& then, const Operand& otherwise);
    /// Runs the first case whose condition holds. One must, so the last is not tested.
    Operand branch(const std::vector<Case>& cases);
    Operand forEachReferent(const Operand& operand, const std::function<Operand(const Referent&)>& body);
    Operand mergeAll(const std::vector<const Operand*>& operands, const Combine& combine);

    classfile::Repository& classes;
    const LiftOptions& options;
    Numberings& numberings;
    Guesses& guesses;
    LibraryCosts& libraryCosts;

    // This round's module, and the owners of its parts.
    ir::Module module;
    HostModel host;
    PrivateMemories memories{module, numberings};
    Positions positions{module};
    FailureSites sites{module, positions};
    Callees callees{module};
    std::deque<Subroutine> subroutines;
    SharedState shared;
    Activation active;

private:
    int instructionsLifted_ = 0;
    int nodesLifted_ = 0;
};

[[noreturn]] void illTyped();

}  // namespace bytelift::lift
