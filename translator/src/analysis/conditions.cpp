#include "analysis/conditions.hpp"

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

Fact factOf(const ir::Node& comparison, bool truth) {
    const Value a = comparison.args[0];
    const Value b = comparison.args[1];
    if (truth) return {comparison.op, a, b};
    switch (comparison.op) {
    case Op::Equal: return {Op::NotEqual, a, b};
    case Op::NotEqual: return {Op::Equal, a, b};
    case Op::Less: return {Op::LessOrEqual, b, a};
    default: return {Op::Less, b, a};
    }
}

Conditions::Conditions(const ir::Function& function)
    : function_(function),
      at_(function, kRoot),
      firstArm_(function, -1),
      afterRegion_(function, -1),
      about_(function),
      isArm_(function) {
    findArms();
    walk(function.body, kRoot);
    number();
}

void Conditions::walk(const ir::Body& body, int context) {
    for (const Value value : body) {
        const ir::Node& node = function_[value];
        at_[value] = context;
        if (node.op == Op::If || (node.op == Op::Select && !isArm_[value])) addArms(value, context);
        if (node.op == Op::Check) context = branch(context, node.args[0], true);
        if (node.op == Op::CheckIndex)
            context = add({.parent = context, .isIndexCheck = true, .facts = {{Op::Less, node.args[0], node.args[1]}}});
        if (node.op == Op::Break) {
            int& after = afterRegion_[node.owner];
            after = after < 0 ? context : commonAncestor(after, context);
        }
        for (const Value carried : node.carried) at_[carried] = context;
        for (std::size_t index = 0; index < node.bodies.size(); ++index)
            walk(node.bodies[index], node.op == Op::If ? inArm(value, index == 0) : context);
        if (ir::isRegion(node.op) && afterRegion_[value] >= 0) context = afterRegion_[value];
        for (const Value result : node.results) at_[result] = context;
    }
}

void Conditions::addArms(Value value, int context) {
    for (std::vector<std::pair<Value, int>> pending{{value, context}}; !pending.empty();) {
        const auto [next, parent] = pending.back();
        pending.pop_back();
        const ir::Node& node = function_[next];
        firstArm_[next] = branch(parent, node.args[0], true);
        branch(parent, node.args[0], false);
        for (std::size_t arm = 1; arm < node.args.size(); ++arm) {
            if (isArm_[node.args[arm]]) pending.emplace_back(node.args[arm], inArm(next, arm == 1));
        }
    }
}

void Conditions::findArms() {
    ir::PerValue<int> uses(function_);
    ir::forEachNode(function_, function_.body, [&](Value value) {
        const ir::Node& node = function_[value];
        for (std::size_t at = 0; at < node.args.size(); ++at) {
            const Value arg = node.args[at];
            isArm_[arg] = ++uses[arg] == 1 && at > 0 && node.op == Op::Select && function_[arg].op == Op::Select;
        }
    });
}

int Conditions::branch(int parent, Value condition, bool truth) {
    constexpr int kDeepestCondition = 8;
    Context context{.parent = parent, .condition = condition, .truth = truth};
    collectFacts(context, condition, truth, kDeepestCondition);
    return add(std::move(context));
}

int Conditions::add(Context context) {
    const auto id = static_cast<int>(contexts_.size());
    context.depth = contexts_[context.parent].depth + 1;
    for (const Fact& fact : context.facts) {
        for (const Value subject : {fact.left, fact.right}) {
            const bool isUseful =
                function_[subject].op != Op::Constant && (!context.isIndexCheck || subject == fact.left);
            if (isUseful && (about_[subject].empty() || about_[subject].back() != id)) about_[subject].push_back(id);
        }
    }
    contexts_.push_back(std::move(context));
    return id;
}

void Conditions::collectFacts(Context& context, Value condition, bool truth, int depth) const {
    const ir::Node& node = function_[condition];
    if (ir::isComparison(node.op) && ir::isInteger(function_[node.args[0]].type)) {
        context.facts.push_back(factOf(node, truth));
    } else if (depth > 0 && (node.op == Op::Not || node.op == (truth ? Op::And : Op::Or))) {
        for (const Value part : node.args) collectFacts(context, part, truth != (node.op == Op::Not), depth - 1);
    } else {
        context.isAllFacts = false;
    }
}

int Conditions::commonAncestor(int a, int b) const {
    while (a != b) {
        int& deeper = contexts_[a].depth > contexts_[b].depth ? a : b;
        deeper = contexts_[deeper].parent;
    }
    return a;
}

/// Gives each context a span of numbers that encloses those of its descendants. Parents come before their children.
void Conditions::number() {
    std::vector<int> sizes(contexts_.size(), 1);
    for (std::size_t id = contexts_.size() - 1; id > 0; --id) sizes[contexts_[id].parent] += sizes[id];
    entered_.assign(contexts_.size(), 0);
    left_.assign(contexts_.size(), 1);
    for (std::size_t id = 1; id < contexts_.size(); ++id) {
        int& nextFree = left_[contexts_[id].parent];
        entered_[id] = nextFree;
        nextFree += sizes[id];
        left_[id] = entered_[id] + 1;
    }
}

}  // namespace bytelift::analysis
