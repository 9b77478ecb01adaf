#include "ir/subroutines.hpp"

namespace bytelift::ir {

Subroutines::Subroutines(const Function& kernel) : kernel_(kernel) {
    forEachNode(kernel, kernel.body, [&](Value value) {
        if (kernel[value].op == Op::Switch && kernel[kernel[value].args[0]].op == Op::Callee) choice_ = value;
    });
    if (!choice_) return;
    const Node& choice = kernel[choice_];
    for (std::size_t at = 0; at < choice.cases.size(); ++at) bodies_[choice.cases[at][0]] = &choice.bodies[at];
    addCallsOf(kernel.body, -1);
}

void Subroutines::addCallsOf(const Body& body, int caller) {
    for (const Value value : body) {
        if (value == choice_) continue;
        const Node& node = kernel_[value];
        for (const Body& nested : node.bodies) addCallsOf(nested, caller);
        if (node.op != Op::Invoke) continue;
        const auto [entry, isNew] = callers_.try_emplace(static_cast<int>(node.immediate));
        if (caller >= 0) entry->second.insert(caller);
        if (!isNew) continue;
        addCallsOf(bodyOf(entry->first), entry->first);
        called_.push_back(entry->first);
    }
}

std::set<int> Subroutines::reaching(const std::function<bool(const Node&)>& test) const {
    std::vector<int> pending;
    for (const int each : called_) {
        if (anyNode(kernel_, bodyOf(each), test)) pending.push_back(each);
    }
    std::set<int> found;
    while (!pending.empty()) {
        const int next = pending.back();
        pending.pop_back();
        if (found.insert(next).second)
            pending.insert(pending.end(), callers_.at(next).begin(), callers_.at(next).end());
    }
    return found;
}

std::set<int> Subroutines::reachedFrom(std::set<int> first) const {
    for (std::vector<int> pending(first.begin(), first.end()); !pending.empty();) {
        const Body& body = bodyOf(pending.back());
        pending.pop_back();
        forEachNode(kernel_, body, [&](Value value) {
            const auto callee = static_cast<int>(kernel_[value].immediate);
            if (kernel_[value].op == Op::Invoke && first.insert(callee).second) pending.push_back(callee);
        });
    }
    return first;
}

}  // namespace bytelift::ir
