#include "analysis/divergence.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

Divergence::Divergence(const ir::Function& function)
    : function_(function), jumps_(function), axes_(function), isMasked_(function) {
    while (std::exchange(changed_, false)) walk(function.body);
}

int Divergence::axesOf(Value value) const {
    const ir::Node& node = function_[value];
    return node.op == Op::GlobalId && node.immediate < 2 ? 1 << node.immediate : axes_[value];
}

bool Divergence::isContiguous(Value value, int axis) const {
    const auto varies = [&](Value each) { return (axesOf(each) & 1 << axis) != 0; };
    while (function_[value].op != Op::GlobalId) {
        const ir::Node& node = function_[value];
        std::span<const Value> operands = node.args;
        if (node.op == Op::Carried) operands = std::span(function_[node.owner].args).subspan(node.immediate, 1);
        if (node.op == Op::Select) operands = operands.subspan(1);
        const auto moving = std::ranges::find_if(operands, varies);
        const bool passesOn =
            node.op == Op::Carried || node.op == Op::Select || node.op == Op::Convert || node.op == Op::Min ||
            node.op == Op::Max ||
            ((node.op == Op::Add || node.op == Op::Subtract) && std::ranges::count_if(operands, varies) == 1) ||
            (node.op == Op::Remainder && !varies(operands[1]));
        if (!passesOn || moving == operands.end()) return false;
        value = *moving;
    }
    return varies(value);
}

void Divergence::vary(Value value, int axes) {
    changed_ = changed_ || (axes & ~axes_[value]) != 0;
    axes_[value] |= axes;
}

void Divergence::mask(Value region) {
    if (std::exchange(isMasked_[region], true)) return;
    ++maskedRegions_;
    changed_ = true;
    for (const Value result : function_[region].results) vary(result, kAlongBoth);
    if (jumps_.continues(region).size() < 2) return;
    for (const Value carried : function_[region].carried) vary(carried, kAlongBoth);
}

void Divergence::walk(const ir::Body& body) {
    for (const Value value : body) {
        const ir::Node& node = function_[value];
        int axes = 0;
        for (const Value arg : node.args) axes |= axesOf(arg);
        if (node.type != ir::Type::Void) vary(value, axes);
        for (std::size_t index = 0; index < node.carried.size(); ++index)
            vary(node.carried[index], axesOf(node.args[index]));
        if ((node.op == Op::If || node.op == Op::Switch) && axes != 0) mask(value);
        if (ir::isExit(node.op)) jump(node);
        if (!ir::isRegion(node.op)) continue;
        open_.push_back(value);
        for (const ir::Body& nested : node.bodies) walk(nested);
        open_.pop_back();
    }
}

void Divergence::jump(const ir::Node& node) {
    const bool returns = !ir::isJump(node.op);
    for (std::size_t index = 0; !returns && index < node.args.size(); ++index) {
        vary((node.op == Op::Break ? function_[node.owner].results : function_[node.owner].carried)[index],
             axesOf(node.args[index]));
    }
    const auto outermost = returns ? open_.begin() : std::ranges::find(open_, node.owner);
    if (!(returns && isBodyMasked_) &&
        std::none_of(outermost, open_.end(), [&](Value region) { return isMasked_[region]; }))
        return;
    std::for_each(outermost, open_.end(), [&](Value region) { mask(region); });
    // Items may come from different iterations of an inner loop.
    if (node.op == Op::Continue &&
        std::any_of(outermost + 1, open_.end(), [&](Value region) { return function_[region].op == Op::Loop; })) {
        for (const Value carried : function_[node.owner].carried) vary(carried, kAlongBoth);
    }
    if (returns && !std::exchange(isBodyMasked_, true)) changed_ = true;
}

}  // namespace bytelift::analysis
