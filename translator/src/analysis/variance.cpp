#include "analysis/variance.hpp"

#include <algorithm>
#include <utility>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

namespace {

Causes causesOfLeaf(const ir::Node& node) {
    switch (node.op) {
    case Op::Coordinate: return axisBit(static_cast<int>(node.immediate));
    case Op::LocalId:
    case Op::GlobalId: return Variance::kItem;
    case Op::GroupId:
    case Op::TileStart:
    case Op::OwnStart: return Variance::kGroup;
    case Op::PassId: return Variance::kPassId;
    default: return 0;
    }
}

}  // namespace

Variance::Variance(const ir::Function& function, const std::vector<ir::Memory>& memories, Causes together)
    : function_(function),
      memories_(memories),
      together_(together),
      jumps_(function),
      causes_(function),
      masks_(function),
      numbers_(function) {
    for (Value value{0}; value.id < function.size(); ++value.id) causes_[value] = causesOfLeaf(function[value]);
    int loops = 0;
    ir::forEachNode(function, function.body, [&](Value value) {
        if (function[value].op != Op::Loop) return;
        numbers_[value] = ++loops;
        for (const Value carried : function[value].carried) causes_[carried] = loopBit(loops);
    });
    while (std::exchange(changed_, false)) walk(function.body);
}

void Variance::add(Causes& to, Causes causes) {
    changed_ = changed_ || (causes & ~to) != 0;
    to |= causes;
}

void Variance::mask(Value region, Causes causes) {
    if ((causes & together_) != 0) causes |= together_;
    add(masks_[region], causes);
    for (const Value result : function_[region].results) add(causes_[result], causes);
    if (jumps_.continues(region).size() < 2) return;
    for (const Value carried : function_[region].carried) add(causes_[carried], causes);
}

void Variance::walk(const ir::Body& body) {
    for (const Value value : body) {
        const ir::Node& node = function_[value];
        Causes causes = 0;
        for (const Value arg : node.args) causes |= of(arg) | (ir::isFloating(function_[arg].type) ? kReal : 0);
        if (ir::touchesMemory(node.op)) causes |= kLoaded | (memories_[node.memory].buffer.mayWrite ? kWritten : 0);
        if (node.op == Op::Atomic || node.op == Op::Callee) causes |= kItem | together_;
        if (node.op == Op::TileAny) causes &= ~together_;
        if (node.op == Op::TileMax) causes = (causes & ~(kAllAxes | kWritten | kItem)) | kGroup;
        if (node.type != ir::Type::Void) add(causes_[value], causes);
        for (std::size_t index = 0; index < node.carried.size(); ++index)
            add(causes_[node.carried[index]], of(node.args[index]));
        if (ir::isBranch(node.op)) mask(value, causes);
        if (ir::isExit(node.op)) jump(node);
        if (!ir::isRegion(node.op)) continue;
        open_.push_back(value);
        for (const ir::Body& nested : node.bodies) walk(nested);
        open_.pop_back();
    }
}

void Variance::jump(const ir::Node& node) {
    const bool returns = !ir::isJump(node.op);
    for (std::size_t index = 0; !returns && index < node.args.size(); ++index)
        add(causes_[ir::boundBy(function_, node)[index]], of(node.args[index]));
    const auto outermost = returns ? open_.begin() : std::ranges::find(open_, node.owner);
    Causes causes = returns ? bodyMask_ : 0;
    std::for_each(outermost, open_.end(), [&](Value region) { causes |= masks_[region]; });
    std::for_each(outermost, open_.end(), [&](Value region) { mask(region, causes); });
    // Items may come from different iterations of an inner loop.
    if (node.op == Op::Continue &&
        std::any_of(outermost + 1, open_.end(), [&](Value region) { return function_[region].op == Op::Loop; })) {
        for (const Value carried : function_[node.owner].carried) add(causes_[carried], causes);
    }
    if (returns) add(bodyMask_, causes);
}

bool hasOpenLoops(const ir::Module& module) {
    const auto isLoop = [](const ir::Node& node) { return node.op == Op::Loop; };
    const auto hasLoop = [&](const ir::Function& function) { return ir::anyNode(function, function.body, isLoop); };
    if (std::ranges::any_of(module.functions, hasLoop)) return true;
    const Variance variance(module.kernel, module.memories);
    bool isOpen = false;
    ir::forEachNode(module.kernel, module.kernel.body, [&](Value value) {
        isOpen = isOpen || (isLoop(module.kernel[value]) &&
                            (variance.maskOf(value) & (Variance::kLoaded | Variance::kReal)) != 0);
    });
    return isOpen;
}

}  // namespace bytelift::analysis
