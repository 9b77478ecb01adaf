//     clear sums;  barrier;               clear sums from localSize on;
//     sums[localId] = x;  barrier;   =>   sums[localId] = x;  barrier;
#include <algorithm>

#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Whether all that happens to `memory` in `stretch` is that each item stores at its own local id.
bool isFilledByItems(const ir::Function& function, const ir::Body& stretch, int memory) {
    int accesses = 0;
    ir::forEachNode(function, stretch, [&](Value value) { accesses += function[value].memory == memory ? 1 : 0; });
    return accesses == 1 && std::ranges::any_of(stretch, [&](Value value) {
               const Node& node = function[value];
               return node.op == Op::Store && node.memory == memory && function[node.args[0]].op == Op::LocalId &&
                      function[node.args[0]].immediate == 0;
           });
}

bool staysInside(const ir::Function& function, const ir::Body& stretch) {
    bool stays = true;
    ir::forEachNode(function, stretch, [&](Value value) {
        stays = stays && function[value].op != Op::Return && function[value].op != Op::Barrier;
    });
    return stays;
}

}  // namespace

void trimLocalClears(ir::Function& kernel, const std::vector<ir::Memory>& memories) {
    const auto isBarrier = [&](Value value) { return kernel[value].op == Op::Barrier; };
    ir::Body& body = kernel.body;
    const auto first = std::ranges::find_if(body, isBarrier);
    const auto second = first == body.end() ? first : std::find_if(first + 1, body.end(), isBarrier);
    if (second == body.end() || (kernel[*second].immediate & ir::kLocalFence) == 0) return;
    const ir::Body stretch(first + 1, second);
    ir::Body clears;
    std::copy_if(body.begin(), first, std::back_inserter(clears), [&](Value value) {
        return kernel[value].op == Op::Clear && memories[kernel[value].memory].isLocal();
    });
    const auto isFilled = [&](Value clear) {
        return kernel.constantOf(kernel[clear].args[0]) == 0 && isFilledByItems(kernel, stretch, kernel[clear].memory);
    };
    if (clears.empty() || !staysInside(kernel, stretch) || !std::ranges::all_of(clears, isFilled)) return;

    body.erase(first);
    const Value filled = kernel.add({.op = Op::LocalSize, .type = ir::Type::Int});
    for (const Value clear : clears) {
        const Value rest =
            kernel.add({.op = Op::Subtract, .type = ir::Type::Int, .args = {kernel[clear].args[1], filled}});
        body.insert(std::ranges::find(body, clear), rest);
        kernel[clear].args = {filled, rest};
    }
}

}  // namespace bytelift::passes
