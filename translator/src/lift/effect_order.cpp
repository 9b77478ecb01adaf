#include "lift/effect_order.hpp"

#include <set>

namespace bytelift::lift {
namespace {

using ir::Body;
using ir::Node;

class EffectWalker {
public:
    explicit EffectWalker(const Machine& machine) : machine_(machine), summaries_(machine.subroutines.size() + 1) {
        for (std::vector<Summary> before; before != summaries_;) {
            before = summaries_;
            walk(machine.module.kernel, summaries_.back());
            for (std::size_t at = 0; at < machine.subroutines.size(); ++at) {
                if (summaries_[at].isCalled) walk(machine.subroutines[at].function, summaries_[at]);
            }
        }
    }

    [[nodiscard]] EffectOrder result() const { return {mayFollowEffect_, summaries_.back().acts, hasBarriers_}; }

private:
    struct Summary {
        bool isCalled = false;
        bool isCalledAfterEffect = false;
        bool acts = false;  ///< On some way to its return.
        bool operator==(const Summary&) const = default;
    };

    void walk(const ir::Function& function, Summary& summary) {
        function_ = &function;
        summary_ = &summary;
        actsBeforeJump_.clear();
        walk(function.body, false);
    }

    void walk(const Body& body, bool hasActed) {
        for (const Value value : body) {
            const Node& node = (*function_)[value];
            spend(2);
            if (ir::isRegion(node.op)) {
                for (const Body& nested : node.bodies) walk(nested, hasActed);
                if (!hasActed && actsBeforeJump_.contains({Op::Continue, value})) walk(node.bodies[0], true);
                hasActed = actsBeforeJump_.contains({Op::Break, value});
            } else if (ir::isJump(node.op)) {
                if (hasActed) actsBeforeJump_.emplace(node.op, node.owner);
            } else {
                hasActed = step(node, hasActed);
            }
        }
    }

    bool step(const Node& node, bool hasActed) {
        const bool isLate = hasActed || summary_->isCalledAfterEffect;
        hasBarriers_ |= node.op == Op::Barrier;
        if (ir::mayFail(node.op)) mayFollowEffect_[static_cast<int>(node.immediate)] |= isLate;
        if (node.op == Op::Return) summary_->acts |= hasActed;
        if (node.op == Op::Invoke) {
            Summary& callee = summaries_[node.immediate];
            callee.isCalled = true;
            callee.isCalledAfterEffect |= isLate;
            return hasActed || callee.acts;
        }
        if (hasActed || !ir::writesMemory(node.op)) return hasActed;
        const ir::Memory& memory = machine_.module.memories[node.memory];
        // Claiming an element of an array of objects either fails, or is followed by stores that count as effects.
        const bool isHarmless = node.op == Op::Atomic && (node.as<ir::AtomicKind>() == ir::AtomicKind::Get ||
                                                          memory.buffer.kind == Buffer::Kind::StoredObjects);
        return memory.kind == ir::Memory::Kind::Buffer && !isHarmless;
    }

    const Machine& machine_;
    std::vector<Summary> summaries_;  ///< By subroutine, and then the kernel's.
    std::map<int, bool> mayFollowEffect_;
    bool hasBarriers_ = false;

    const ir::Function* function_ = nullptr;
    Summary* summary_ = nullptr;
    std::set<std::pair<Op, Value>> actsBeforeJump_;
};

}  // namespace

EffectOrder findEffectOrder(const Machine& machine) {
    return EffectWalker(machine).result();
}

}  // namespace bytelift::lift
