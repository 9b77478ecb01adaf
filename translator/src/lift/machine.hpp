// The abstract JVM that one round of lifting runs the kernel on. Executing an instruction on it builds IR.
#pragma once

#include <deque>
#include <functional>

#include "ir/builder.hpp"
#include "lift/host_model.hpp"
#include "lift/knowledge.hpp"
#include "lift/shared_state.hpp"

namespace bytelift::lift {

/// Thrown once the current body has been ended by a failure, to abandon the rest of the instruction.
struct DeadEnd {};

/// The cell that holds the count of objects made so far, then the private fields, then the private arrays.
inline constexpr int kWorkItemCell = -1;

/// Thrown once a round has learned something that makes the rest of it useless.
struct SpoiledRound {};

/// A region, and the states in which control leaves it.
struct Join {
    Value region;
    std::vector<Value> breaks;
    std::vector<State> states;
};

struct Frame {
    const Member* method = nullptr;
    const Flow* flow = nullptr;
    int context = -1;
    int callerPosition = -1;
    int pathsAtStart = 0;
    int instructionsAtStart = 0;
    LibraryCost* library = nullptr;  ///< Null in the user's own code.
    int block = 0;
    int instruction = 0;
    std::vector<Operand> locals;
    std::vector<Operand> stack;
    /// By instruction: the producers of the top two stack entries when it last ran, the top one first.
    std::map<int, std::array<int, 2>> producers;
    std::map<int, Join> joins;  ///< By block: the open regions that it follows.

    [[nodiscard]] const BasicBlock& currentBlock() const { return flow->blocks[block]; }
    [[nodiscard]] const classfile::Instruction& current() const { return flow->code.instructions[instruction]; }
    [[nodiscard]] const classfile::ConstantPool& pool() const { return method->owner->pool; }
};

/// Builds the recipe of a site, appending the values that it refers to.
using MakeRecipe = std::function<Recipe(std::vector<Value>& operands)>;

struct Case {
    Value condition;
    std::function<Operand()> body;
};

/// The part of the machine that belongs to the function being built.
struct Activation {
    ir::Builder builder;
    std::deque<Frame> frames;
    Cells cells;
    std::vector<Operand> held;         ///< References that are alive although no frame has them.
    std::vector<PollingLoop> loops{};  ///< From the outermost.
    std::vector<std::pair<Value, std::int64_t>> supposedFactors{};  ///< See multiples.hpp.
    std::map<Value, std::vector<PathId>> heapLengths{};  ///< The lengths of arrays in the heap, with where those lie.
    bool mustBePure = false;
    int subroutine = -1;     ///< Its number in Knowledge::subroutines, if it is one.
    Join* escape = nullptr;  ///< Where a subroutine's exceptions go, if its callers may catch them.
    int nodesCounted = 0;
    const Frame* caller = nullptr;  ///< Of a subroutine: the frame of its first call.
};

/// A method that is lifted once for many calls.
struct Subroutine {
    int key = -1;  ///< Its number in Knowledge::subroutines.
    ir::Function function;
    std::vector<JavaFrame> firstCallers;
    bool isOpen = true;   ///< It is still being lifted.
    int cycleStart = -1;  ///< The earliest subroutine that it lies on a cycle with, which may be itself.

    [[nodiscard]] bool isRecursive() const { return cycleStart >= 0; }
};

/// A failure site that stands for something that the device cannot do.
struct Untranslated {
    Diagnostic reason;
    bool isOverflow = false;  ///< Where the item cannot be handed over, it fails instead.
    bool leadsOnlyToThrow = false;
    bool concernsLaunch = false;  ///< The JVM could not take over just this item.
};

struct LiftOptions {
    bool fastMath = false;
    bool unchecked = false;
    bool allowsHandOvers = false;
};

class Machine {
public:
    Machine(classfile::Repository& repository, Knowledge& learned, HostFacts* facts, LiftOptions liftOptions);

    ir::Builder& build() { return active.builder; }
    Frame& frame() { return active.frames.back(); }
    Operand primitive(Value value) { return {.type = build()[value].type, .value = value}; }
    static Operand reference(Referent referent) { return {.type = Type::Int, .referents = {std::move(referent)}}; }
    /// Zero or null.
    Operand defaultValue(const std::string& descriptor);

    int tagOf(const Referent& referent) { return knowledge.tags.intern(referent.key()); }
    /// Whether `operand` denotes `referent`, which is one of its referents.
    Value denotes(const Operand& operand, const Referent& referent);
    std::vector<Operand>& contentsOf(int cell);
    /// Calls `visit` for every reference that the program can still reach.
    void forEachLiveReference(const std::function<void(const Operand&)>& visit);
    void dropDeadCells();

    /// Spends the work of one instruction, and of the nodes that have been built since the last.
    void countInstruction();
    /// Makes the current instruction the position of new nodes and diagnostics.
    void updatePosition();
    /// Moves to a position that was current earlier, if it is one of this round's.
    void blame(int position) {
        if (position >= 0 && position < std::ssize(module.positions)) position_ = position;
    }
    [[nodiscard]] int position() const { return position_; }
    [[nodiscard]] std::vector<JavaFrame> javaStack() const;

    // Failures, which go to a handler if one takes them.
    /// Whether the kernel has opted out of index checks, and no handler relies on them here.
    [[nodiscard]] bool isUnchecked() const;
    void checkIndex(Value index, Value length);
    void checkIndex(Value index, Value length, const MakeRecipe& exception);
    void require(Value condition, const MakeRecipe& exception);
    [[noreturn]] void fail(const MakeRecipe& exception);
    /// Ends a body that no launch can reach while its assumptions hold.
    [[noreturn]] void unreachable();
    /// A failure that no handler sees. Returns whether control goes on.
    bool check(Value condition, Recipe recipe, std::vector<Value> operands);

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
    Knowledge& knowledge;
    const LiftOptions options;
    ir::Module module;
    HostModel host;
    Activation active;
    SharedState shared;
    std::map<int, int> scratchMemories;          ///< By allocation.
    std::map<int, std::int64_t> scratchLengths;  ///< By allocation: the elements of all its slots.
    /// By the allocation of an array of objects, and the place and type of a value in its elements.
    std::map<std::tuple<int, int, Type>, int> elementMemories;
    bool listsClassObjects = false;
    std::optional<std::string> usersOrganisation;
    std::vector<JavaFrame> firstObjectStore;
    std::map<int, int> literalMemories;  ///< By string.
    std::map<std::pair<const Member*, int>, int> functions;
    std::set<std::pair<const Member*, int>> outlineCandidates;
    std::deque<Subroutine> subroutines;
    std::set<const Member*> largeMethods;
    std::set<const Member*> refusedMethods;    ///< Those with untranslated code where they were expanded in place.
    std::map<Type, int> registerMemories;      ///< Where the operands and results of subroutines lie.
    std::map<int, Untranslated> untranslated;  ///< By failure site.
    int instructionsLifted = 0;
    int nodesLifted = 0;  ///< In the kernel and its subroutines.

private:
    int addFailureSite(Recipe recipe, std::size_t operandCount);

    int position_ = -1;
    std::map<std::tuple<int, const Member*, int>, int> positions_;
};

/// Keeps references alive for the length of a scope.
class Held {
public:
    Held(Machine& machine, const std::vector<Operand>& operands) : held_(machine.active.held), before_(held_.size()) {
        held_.insert(held_.end(), operands.begin(), operands.end());
    }
    Held(Machine& machine, const Operand& operand) : Held(machine, std::vector{operand}) {}
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { held_.resize(before_); }

private:
    std::vector<Operand>& held_;
    std::size_t before_;
};

[[noreturn]] void illTyped();

}  // namespace bytelift::lift
