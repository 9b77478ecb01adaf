// The JVM's state within the function that is being built: the kernel, a subroutine or a pure function.
#pragma once

#include <array>
#include <deque>
#include <functional>

#include "ir/builder.hpp"
#include "lift/library_costs.hpp"
#include "lift/numberings.hpp"
#include "lift/polls.hpp"

namespace bytelift::lift {

/// The cell that holds the count of objects made so far, the private fields, the private arrays, and how full each
/// arena is.
inline constexpr int kWorkItemCell = -1;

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

class Activation {
public:
    Activation(ir::Function& function, bool fastMath) : builder(function, fastMath) {}

    /// Calls `visit` for every reference that the program can still reach.
    void forEachLiveReference(const std::function<void(const Operand&)>& visit) const;
    void dropDeadCells();
    /// The nodes that have been built since the last call.
    int takeNewNodes();

    ir::Builder builder;
    std::deque<Frame> frames;
    Cells cells;
    std::vector<PollingLoop> loops;                              ///< From the outermost.
    std::vector<std::pair<Value, std::int64_t>> guessedFactors;  ///< See multiples.hpp.
    std::map<Value, std::vector<PathId>> heapLengths;  ///< The lengths of arrays in the heap, with where those lie.
    bool mustBePure = false;
    int subroutine = -1;            ///< Its number in Numberings::subroutines, if it is one.
    Join* escape = nullptr;         ///< Where a subroutine's exceptions go, if its callers may catch them.
    const Frame* caller = nullptr;  ///< Of a subroutine: the frame of its first call.

private:
    friend class KeepAlive;

    std::vector<Operand> keptAlive_;
    int nodesCounted_ = 0;
};

/// Keeps references alive for the length of a scope, although no frame has them.
class KeepAlive {
public:
    KeepAlive(Activation& active, const std::vector<Operand>& operands)
        : keptAlive_(active.keptAlive_), before_(keptAlive_.size()) {
        keptAlive_.insert(keptAlive_.end(), operands.begin(), operands.end());
    }
    KeepAlive(Activation& active, const Operand& operand) : KeepAlive(active, std::vector{operand}) {}
    KeepAlive(const KeepAlive&) = delete;
    KeepAlive& operator=(const KeepAlive&) = delete;
    ~KeepAlive() { keptAlive_.resize(before_); }

private:
    std::vector<Operand>& keptAlive_;
    std::size_t before_;
};

}  // namespace bytelift::lift
