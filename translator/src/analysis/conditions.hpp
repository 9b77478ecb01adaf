// What is known to be true at each point of a function.
#pragma once

#include <vector>

#include "ir/ir.hpp"

namespace bytelift::analysis {

/// `left comparison right` on integers.
struct Fact {
    ir::Op comparison = ir::Op::Less;
    ir::Value left;
    ir::Value right;
};

/// What is known at a point. Contexts form a tree, in which each adds one condition or index check to its parent.
struct Context {
    int parent = -1;
    int depth = 0;
    ir::Value condition;  ///< None for the root and for an index check.
    bool truth = true;
    bool isIndexCheck = false;  ///< Its one fact is index < length, and the index is not negative either.
    std::vector<Fact> facts;
    bool isAllFacts = true;  ///< Whether the facts say all that the condition says.
};

class Conditions {
public:
    static constexpr int kRoot = 0;

    explicit Conditions(const ir::Function& function);

    const Context& operator[](int context) const { return contexts_[context]; }
    /// The context just before the node runs.
    [[nodiscard]] int at(ir::Value value) const { return at_[value]; }
    /// The context in which the condition of an If or a Select is `truth`.
    [[nodiscard]] int inArm(ir::Value value, bool truth) const { return firstArm_[value] + (truth ? 0 : 1); }
    [[nodiscard]] bool isArm(ir::Value value) const { return isArm_[value]; }
    /// Whether `known` is `context` or one of its ancestors.
    [[nodiscard]] bool holdsIn(int known, int context) const {
        return entered_[known] <= entered_[context] && left_[context] <= left_[known];
    }
    /// The contexts that have a fact about `value`, oldest first.
    [[nodiscard]] const std::vector<int>& about(ir::Value value) const { return about_[value]; }

private:
    void walk(const ir::Body& body, int context);
    void findArms();
    void addArms(ir::Value value, int context);
    int branch(int parent, ir::Value condition, bool truth);
    int add(Context context);
    void collectFacts(Context& context, ir::Value condition, bool truth, int depth) const;
    [[nodiscard]] int commonAncestor(int a, int b) const;
    void number();

    const ir::Function& function_;
    std::vector<Context> contexts_{{}};
    ir::PerValue<int> at_;
    ir::PerValue<int> firstArm_;
    ir::PerValue<int> afterRegion_;
    ir::PerValue<std::vector<int>> about_;
    /// Selects whose only use is as an arm of another, and which matter only where that arm is taken.
    ir::PerValue<bool> isArm_;
    std::vector<int> entered_;
    std::vector<int> left_;
};

/// What it means for an integer comparison to come out as `truth`.
Fact factOf(const ir::Node& comparison, bool truth);

}  // namespace bytelift::analysis
