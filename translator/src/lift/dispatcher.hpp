// OpenCL C has no recursion. So subroutines that need it become the cases of one switch in a loop.
//
//     f() { a; invoke f; b; }   =>   loop (label, top) switch (label) {
//                                        case 1: a; push 2; continue with 1;
//                                        case 2: b; continue with pop; }
//
// A value that is used in another case than its own lies in its subroutine's frame, on a stack in private memory.
#pragma once

#include <map>

#include "ir/ir.hpp"

namespace bytelift::lift {

/// Cuts subroutines into cases, which are the runs of code between their calls of each other, and gives a slot in its
/// frame to each value that crosses from one case to another. Slot 0 holds the label to return to. Regions without
/// such calls stay whole.
class FrameLayouts {
public:
    /// `bodies` are those of the subroutines, by number. Their nodes belong to `kernel`.
    FrameLayouts(const ir::Function& kernel, std::map<std::int64_t, ir::Body> bodies);

    [[nodiscard]] bool isCall(const ir::Node& node) const {
        return node.op == ir::Op::Invoke && bodies_.contains(node.immediate);
    }
    [[nodiscard]] bool holdsCall(ir::Value value) const { return holdsCall_[value]; }
    /// Zero for a value that needs none.
    [[nodiscard]] int slotOf(ir::Value value) const { return slots_[value]; }
    [[nodiscard]] const ir::Body& bodyOf(std::int64_t subroutine) const { return bodies_.at(subroutine); }
    [[nodiscard]] int wordsOf(std::int64_t subroutine) const { return words_.at(subroutine); }

private:
    bool findCalls(const ir::Body& body);
    void assignSlots(const ir::Body& body, int inCase, int& words);

    const ir::Function& kernel_;
    const std::map<std::int64_t, ir::Body> bodies_;
    ir::PerValue<bool> holdsCall_;
    ir::PerValue<int> caseOf_;
    ir::PerValue<int> slots_;
    std::map<std::int64_t, int> words_;
    int cases_ = 0;
};

/// Replaces each of the kernel's calls of those subroutines by such a loop. `stack` is a memory of ints.
void dispatchCalls(ir::Function& kernel, const FrameLayouts& layouts, int stack);

}  // namespace bytelift::lift
