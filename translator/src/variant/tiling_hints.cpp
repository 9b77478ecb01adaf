#include <algorithm>

#include "analysis/divergence.hpp"
#include "passes/passes.hpp"
#include "variant/variant_passes.hpp"

namespace bytelift::variant {
namespace {

using analysis::Divergence;
using ir::Node;
using ir::Op;
using ir::Value;

// Bounds on the size and nesting of the tiled code, which keep its build quick.
constexpr int kMostNodes = 600;
constexpr int kMostCopiedNodes = 3200;
constexpr int kMostMaskedRegions = 60;

/// The number of nodes with all calls expanded, up to kMostNodes.
int expandedSize(const ir::Function& function, const std::vector<int>& calleeSizes) {
    int size = 0;
    ir::forEachNode(function, function.body, [&](Value value) {
        const Node& node = function[value];
        if (!ir::mayFail(node.op))
            size = std::min(kMostNodes, size + (node.op == Op::Call ? calleeSizes[node.immediate] : 1));
    });
    return size;
}

std::string obstacleIn(const ir::Module& module, int size) {
    if (module.interface.usesGroup) return "the kernel uses its work group";
    if (size >= kMostNodes) return "the kernel is too large";
    if (std::ranges::any_of(module.memories,
                            [](const ir::Memory& memory) { return memory.kind != ir::Memory::Kind::Buffer; }))
        return "the kernel has arrays of its own";
    std::string obstacle;
    ir::forEachNode(module.kernel, module.kernel.body, [&](Value value) {
        if (module.kernel[value].op == Op::Atomic) obstacle = "the kernel uses atomics";
        if (module.kernel[value].op == Op::Print) obstacle = "the kernel prints";
    });
    return obstacle;
}

class TraitFinder {
public:
    explicit TraitFinder(const Draft& draft)
        : kernel_(draft.kernel), divergence_(kernel_), gridLoads_(draft.memories.size()) {
        walk(kernel_.body, 1);
        noteStagedBytes(draft, traits_);
    }

    [[nodiscard]] const TilingTraits& traits() const { return traits_; }
    [[nodiscard]] int maskedRegions() const { return divergence_.maskedRegions(); }

private:
    void walk(const ir::Body& body, std::int64_t weight) {
        constexpr std::int64_t kUsualIterations = 16;
        constexpr std::int64_t kHeaviest = std::int64_t{1} << 24;
        constexpr std::int64_t kDear = 12;
        for (const Value value : body) {
            const Node& node = kernel_[value];
            traits_.work += weight * (ir::isPure(node.op) && !kernel_.isCheap(value) ? kDear : 1);
            if (ir::touchesMemory(node.op)) noteAccess(node, weight);
            for (const ir::Body& nested : node.bodies)
                walk(nested, node.op == Op::Loop ? std::min(weight * kUsualIterations, kHeaviest) : weight);
        }
    }

    void noteAccess(const Node& node, std::int64_t weight) {
        constexpr std::int64_t kFewestNeighbours = 4;
        const int axes = divergence_.axesOf(node.args[0]);
        const bool isScattered = (axes & Divergence::kAlongX) != 0 && !divergence_.isContiguous(node.args[0], 0);
        if (isScattered) traits_.scatteredAccesses += weight;
        if (node.op != Op::Load) return;
        if (weight > 1) traits_.sharesLoadsAlongX |= (axes & Divergence::kAlongX) == 0;
        if (weight > 1) traits_.sharesLoadsAlongY |= axes == Divergence::kAlongX;
        if (axes == Divergence::kAlongBoth && !isScattered)
            traits_.readsNeighbours |= (gridLoads_[node.memory] += weight) >= kFewestNeighbours;
    }

    const ir::Function& kernel_;
    const Divergence divergence_;
    std::vector<std::int64_t> gridLoads_;  ///< By memory.
    TilingTraits traits_;
};

/// The kernel as it would be tiled in a launch that proves everything.
Draft hopefulDraft(const ir::Module& module, const analysis::TileSpace& space) {
    Draft draft{module.kernel, module.memories, space.tiling(), module.interface.fastMath};
    passes::applyProofs(draft.kernel, std::vector<bool>(module.interface.proofs.size(), true), true);
    remapIds(draft, space);
    passes::inlineCalls(draft.kernel, module.functions);
    cleanUp(draft);
    normalizeCounters(draft);
    cleanUp(draft);
    passes::promoteToVariables(draft.kernel);
    return draft;
}

}  // namespace

void findTilingHints(ir::Module& module, const analysis::IdSpace& ids) {
    TilingHints& hints = module.interface.tiling;
    const ir::Function& kernel = module.kernel;
    bool usesSecondId = false;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        const Node& node = kernel[value];
        if (node.op == Op::If && node.proof >= 0) hints.guardProofs.push_back(node.proof);
        hints.hasLoops |= node.op == Op::Loop;
        for (const Value arg : node.args) usesSecondId |= kernel[arg].op == Op::GlobalId && kernel[arg].immediate == 1;
    });
    std::vector<int> calleeSizes;
    for (const ir::Function& function : module.functions) calleeSizes.push_back(expandedSize(function, calleeSizes));
    const int size = expandedSize(kernel, calleeSizes);
    hints.obstacle = obstacleIn(module, size);
    if (!hints.obstacle.empty()) return;

    for (const bool splits : {false, true}) {
        for (const bool swaps : {false, true}) {
            if (splits ? ids.coordinates.empty() : swaps && !usesSecondId) continue;
            const Draft draft = hopefulDraft(module, {kernel, ids, {.splitsIds = splits, .swapsAxes = swaps}});
            const TraitFinder finder(draft);
            if (finder.maskedRegions() > kMostMaskedRegions) {
                hints.obstacle = "its items branch apart in too many places";
                return;
            }
            hints.traits.at(splits ? 1 : 0).at(swaps ? 1 : 0) = finder.traits();
            if (!splits && !swaps) hints.isInStep = finder.maskedRegions() == 0;
        }
    }
    hints.mostCopies = kMostCopiedNodes / std::max(size, 1);
    analysis::describeIdSpace(ids, module);
}

}  // namespace bytelift::variant
