//     clear tile;  barrier;                    clear tile from 256 on;
//     tile[y * 16 + x] = v;  barrier;     =>   tile[y * 16 + x] = v;  barrier;      for groups of 16 x 16
#include <algorithm>

#include "analysis/affine.hpp"
#include "analysis/barriers.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

bool uses(const ir::Function& function, const ir::Body& nodes, int memory) {
    return ir::anyNode(function, nodes, [&](const Node& node) { return node.memory == memory; });
}

/// Whether the items of a group give the index each value from `first` on once, without a gap.
bool isDense(const ir::Function& function, const analysis::Affine& index, const std::array<int, 3>& group,
             std::int64_t first) {
    std::map<std::int64_t, int> sizeByStride;
    for (const auto& [product, stride] : index.plus(-first).terms) {
        if (product.size() != 1 || function[product[0]].op != Op::LocalId) return false;
        if (!sizeByStride.emplace(stride, group.at(function[product[0]].immediate)).second) return false;
    }
    std::int64_t length = 1;
    for (const auto& [stride, size] : sizeByStride) {
        if (stride != length) return false;
        length *= size;
    }
    return length == std::int64_t{group[0]} * group[1] * group[2];
}

/// How many leading elements the items store, followed by a barrier, before any other access to the memory in `body`.
std::int64_t filledIn(const ir::Function& function, const ir::Body& body, int memory, const std::array<int, 3>& group) {
    const auto isUser = [&](Value value) { return uses(function, {value}, memory); };
    const auto first = std::ranges::find_if(body, isUser);
    if (first == body.end()) return 0;
    if (function[*first].bodies.size() == 1 && std::ranges::count_if(body, isUser) == 1)
        return filledIn(function, function[*first].bodies[0], memory, group);
    analysis::AffineForms forms(function);
    std::int64_t filled = 0;
    for (const Value value : std::span(first, body.end())) {
        const Node& node = function[value];
        if (node.op == Op::Barrier && (node.immediate & ir::kLocalFence) != 0) return filled;
        if (!isUser(value)) continue;
        if (node.op != Op::Store || ir::Access(node).predicate ||
            !isDense(function, forms.of(node.args[0]), group, filled))
            return 0;
        filled += std::int64_t{group[0]} * group[1] * group[2];
    }
    return 0;
}

}  // namespace

void trimLocalClears(ir::Function& kernel, const std::vector<ir::Memory>& memories, const std::array<int, 3>& group) {
    ir::Body& body = kernel.body;
    const auto barrier = std::ranges::find_if(body, [&](Value value) { return kernel[value].op == Op::Barrier; });
    if (barrier == body.end() || !analysis::hasSimpleBarriers(kernel) ||
        !analysis::hasUniformBarriers(kernel, memories))
        return;
    const ir::Body rest(barrier + 1, body.end());
    ir::Body opening;
    bool isCleared = false;
    bool needsBarrier = false;
    for (const Value value : std::span(body.begin(), barrier)) {
        const int memory = kernel[value].memory;
        const bool isWholeClear = kernel[value].op == Op::Clear && memories[memory].isLocal() &&
                                  kernel.constantOf(kernel[value].args[0]) == 0;
        const std::int64_t filled = isWholeClear ? filledIn(kernel, rest, memory, group) : 0;
        isCleared = isCleared || filled > 0;
        needsBarrier = needsBarrier || (filled == 0 && !ir::isPure(kernel[value].op));
        if (filled > 0) {
            const Value start = kernel.add({.op = Op::Constant, .type = ir::Type::Int, .immediate = filled});
            opening.push_back(
                kernel.add({.op = Op::Subtract, .type = ir::Type::Int, .args = {kernel[value].args[1], start}}));
            kernel[value].args = {start, opening.back()};
        }
        opening.push_back(value);
    }
    if (needsBarrier || !isCleared) opening.push_back(*barrier);
    opening.insert(opening.end(), rest.begin(), rest.end());
    body = std::move(opening);
}

}  // namespace bytelift::passes
