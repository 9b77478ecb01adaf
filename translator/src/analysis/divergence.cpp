#include "analysis/divergence.hpp"

#include <algorithm>
#include <utility>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

Divergence::Divergence(const ir::Function& function, bool trustGuards)
    : function_(function), jumps_(function), trustGuards_(trustGuards), axes_(function), isMasked_(function) {
    while (std::exchange(changed_, false)) walk(function.body);
}

int Divergence::axesOf(Value value) const {
    const ir::Node& node = function_[value];
    return node.op == Op::GlobalId && node.immediate < 2 ? 1 << node.immediate : axes_[value];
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
        if ((node.op == Op::If || node.op == Op::Switch) && axes != 0 &&
            !(trustGuards_ && node.proof != ir::kNeverProved))
            mask(value);
        if (ir::isJump(node.op) || node.op == Op::Return) jump(node);
        if (!ir::isRegion(node.op)) continue;
        open_.push_back(value);
        for (const ir::Body& nested : node.bodies) walk(nested);
        open_.pop_back();
    }
}

void Divergence::jump(const ir::Node& node) {
    const bool returns = node.op == Op::Return;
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

namespace {

/// The number of nodes with all calls expanded, up to `limit`.
int expandedSize(const ir::Function& function, const std::vector<int>& calleeSizes, int limit) {
    int size = 0;
    ir::forEachNode(function, function.body, [&](Value value) {
        const ir::Node& node = function[value];
        if (!ir::mayFail(node.op))
            size = std::min(limit, size + (node.op == Op::Call ? calleeSizes[node.immediate] : 1));
    });
    return size;
}

void noteSharedLoads(const ir::Module& module, const Divergence& divergence, Value loop, TilingHints& hints) {
    ir::forEachNode(module.kernel, {loop}, [&](Value value) {
        if (module.kernel[value].op != Op::Load) return;
        hints.traits[0][0].sharesLoadsAlongX |= (divergence.axesOf(value) & Divergence::kAlongX) == 0;
        hints.traits[0][0].sharesLoadsAlongY |= divergence.axesOf(value) == Divergence::kAlongX;
    });
}

}  // namespace

TilingHints findTilingHints(const ir::Module& module) {
    // Bounds on the size and nesting of the tiled code, which keep its build quick.
    constexpr int kMostNodes = 600;
    constexpr int kMostCopiedNodes = 3200;
    constexpr int kMostMaskedRegions = 60;
    const ir::Function& kernel = module.kernel;
    std::vector<int> calleeSizes;
    for (const ir::Function& function : module.functions)
        calleeSizes.push_back(expandedSize(function, calleeSizes, kMostNodes));
    const int size = expandedSize(kernel, calleeSizes, kMostNodes);
    TilingHints hints;
    bool isPlain = !module.interface.usesGroup && size < kMostNodes;
    for (const ir::Memory& memory : module.memories) isPlain = isPlain && memory.kind == ir::Memory::Kind::Buffer;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        const Op op = kernel[value].op;
        isPlain = isPlain && op != Op::Atomic && op != Op::Print && op != Op::Fail;
        if (op == Op::If && kernel[value].proof >= 0) hints.guardProofs.push_back(kernel[value].proof);
    });
    if (!isPlain) return hints;

    const Divergence divergence(kernel, true);
    if (divergence.maskedRegions() > kMostMaskedRegions) return hints;
    hints.mostCopies = kMostCopiedNodes / size;
    hints.isInStep = divergence.maskedRegions() == 0;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        if (kernel[value].op == Op::Loop) noteSharedLoads(module, divergence, value, hints);
    });
    return hints;
}

}  // namespace bytelift::analysis
