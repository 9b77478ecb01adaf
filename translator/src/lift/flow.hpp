// A method's control-flow graph, arranged for structured lifting.
//
// The arrangement follows Ramsey, "Beyond Relooper" (2022): a block with one way in is lifted where the branch to it
// is; a block with several follows a region around the code of its immediate dominator. Unlike there, the blocks
// that come after a loop are placed after it, not inside it.
#pragma once

#include <vector>

#include "classfile/code.hpp"

namespace bytelift::lift {

struct Handler {
    std::string caught;  ///< A class; empty for all exceptions.
    int block = -1;      ///< -1 for one that does not come after the code that it guards.
};

struct BasicBlock {
    int first = 0;  ///< Instruction numbers; `end` is one past the last.
    int end = 0;
    /// For a conditional branch, the fall-through comes first. For a switch, they follow its targets.
    std::vector<int> successors;
    std::vector<Handler> handlers;  ///< For an exception in any of its instructions, the innermost first.
    bool isHandler = false;
    bool dropsException = false;  ///< It is a handler that never looks at what it caught.
    bool leadsOnlyToThrow = true;
    bool endsInSelfCall = false;  ///< Its last instruction may be tail recursion, and then leads to block 0.
    bool isLoopHeader = false;
    std::vector<int> joins;      ///< Blocks that follow this block's own branching, in order.
    std::vector<int> afterLoop;  ///< Blocks that follow the loop that this block heads, in order.
    bool isPlacedLater = false;  ///< Whether it is among some block's `joins` or `afterLoop`.
    std::vector<bool> isLive;    ///< By local, on entry.
    std::vector<bool> isAssignedInLoop;
};

/// Block 0 is the entry.
struct Flow {
    classfile::Code code;
    std::vector<BasicBlock> blocks;
};

Flow buildFlow(const classfile::Member& method);

/// By local: whether it is live just before `instruction`, which lies in `block` or at its end.
std::vector<bool> liveAt(const Flow& flow, const BasicBlock& block, int instruction);

}  // namespace bytelift::lift
