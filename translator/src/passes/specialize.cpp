//     c[id] = id / n + bias;   =>   c[id] = id / 8 + bias;   for as long as n is 8
#include <algorithm>
#include <functional>
#include <set>

#include "analysis/index_arithmetic.hpp"
#include "ir/view_questions.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Adds the inputs of a short integer expression that has nothing else but constants. Returns whether it is one.
bool collectInputs(const ir::Function& function, Value value, int depth, std::vector<Value>& inputs) {
    const Node& node = function[value];
    if (!ir::isInteger(node.type)) return false;
    if (node.op == Op::Input) inputs.push_back(value);
    if (node.op == Op::Input || node.op == Op::Constant) return true;
    return depth > 0 && ir::isPure(node.op) &&
           std::ranges::all_of(node.args, [&](Value arg) { return collectInputs(function, arg, depth - 1, inputs); });
}

/// Visits the value, and what it is a sum, a difference or a clamp of.
void forEachTerm(const ir::Function& function, Value value, int depth, const std::function<void(Value)>& visit) {
    visit(value);
    const Node& node = function[value];
    if (depth == 0 || !(node.op == Op::Add || node.op == Op::Subtract || ir::has(node.op, ir::kExtreme))) return;
    for (const Value arg : node.args) forEachTerm(function, arg, depth - 1, visit);
}

std::set<Value> findProfitableInputs(const ir::Module& module) {
    const ir::Function& function = module.kernel;
    constexpr int kDepth = 3;
    const ir::PerValue<bool> isIndex = analysis::findIndexArithmetic(function, ir::Jumps(function));
    std::set<Value> profitable;
    const auto consider = [&](Value value) {
        std::vector<Value> inputs;
        if (collectInputs(function, value, kDepth, inputs)) profitable.insert(inputs.begin(), inputs.end());
    };
    ir::forEachNode(function, function.body, [&](Value value) {
        const Node& node = function[value];
        for (const Value arg : node.args) {
            if (function[arg].op == Op::Input &&
                module.interface.inputs[function[arg].immediate].kind == Input::Kind::FirstElement)
                profitable.insert(arg);
        }
        std::vector<Value> unused;
        // An expression of inputs alone is uniform, and cheap even without constants.
        if (collectInputs(function, value, kDepth + 1, unused)) return;
        if (node.op == Op::Divide || node.op == Op::Remainder || node.op == Op::Clear) consider(node.args[1]);
        if (node.op == Op::Multiply && isIndex[value]) std::ranges::for_each(node.args, consider);
        if (!analysis::isLoopTest(function, node)) return;
        for (const Value bound : node.args) forEachTerm(function, bound, kDepth, consider);
    });
    return profitable;
}

}  // namespace

bool specialize(ir::Module& module, HostFacts& facts) {
    bool hasChanged = false;
    for (const Value value : findProfitableInputs(module)) {
        Node& node = module.kernel[value];
        const Input& input = module.interface.inputs[node.immediate];
        // Where a view starts is only known once the host has laid out the launch.
        if (input.kind == Input::Kind::View && ir::questionOf(input) == ir::ViewQuestion::Start) continue;
        if (input.kind == Input::Kind::Handle || input.kind == Input::Kind::FirstPass || !facts.isStable(input))
            continue;
        node.op = Op::Constant;
        node.immediate = facts.value(input);
        module.interface.assumptions.push_back(
            {.kind = Assumption::Kind::Equals, .input = input, .value = node.immediate});
        hasChanged = true;
    }
    return hasChanged;
}

}  // namespace bytelift::passes
