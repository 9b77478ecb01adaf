#include "lift/activation.hpp"

#include <set>
#include <utility>

namespace bytelift::lift {

void Activation::forEachLiveReference(const std::function<void(const Operand&)>& visit) const {
    std::set<int> seen{kWorkItemCell};
    std::vector<int> pending{kWorkItemCell};
    const auto scan = [&](const std::vector<Operand>& operands) {
        spend(1 + operands.size() / 4);
        for (const Operand& root : operands) {
            if (!root.isReference()) continue;
            forEachOperand(root, [&](const Operand& operand) {
                if (operand.isReference()) visit(operand);
                for (const Referent& referent : operand.referents) {
                    if (referent.kind == Referent::Kind::Cell && seen.insert(referent.id).second)
                        pending.push_back(referent.id);
                }
            });
        }
    };
    scan(keptAlive_);
    for (const Frame& each : frames) {
        scan(each.locals);
        scan(each.stack);
    }
    while (!pending.empty()) {
        const auto cell = cells.find(pending.back());
        pending.pop_back();
        if (cell != cells.end()) scan(cell->second);
    }
}

void Activation::dropDeadCells() {
    if (cells.size() == cells.count(kWorkItemCell)) return;
    std::set<int> live{kWorkItemCell};
    forEachLiveReference([&](const Operand& operand) {
        for (const Referent& referent : operand.referents) {
            if (referent.kind == Referent::Kind::Cell) live.insert(referent.id);
        }
    });
    std::erase_if(cells, [&](const auto& cell) { return !live.contains(cell.first); });
}

int Activation::takeNewNodes() {
    const int nodes = builder.function().size();
    return nodes - std::exchange(nodesCounted_, nodes);
}

}  // namespace bytelift::lift
