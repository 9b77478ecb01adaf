//     x = a[i] * 2;  scratch[0] = x;  c[i] = 1;   =>   c[i] = 1;   if nothing loads from scratch
#include <map>

#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

class DeadCodeRemover {
public:
    DeadCodeRemover(ir::Function& function, const std::vector<ir::Memory>& memories)
        : function_(function), jumps_(function), isLive_(function), storesTo_(memories.size()) {
        ir::forEachNode(function, function.body, [&](Value value) {
            const Node& node = function[value];
            const bool staysOnDevice =
                ir::touchesMemory(node.op) &&
                (memories[node.memory].kind != ir::Memory::Kind::Buffer || memories[node.memory].isLocal());
            if ((node.op == Op::Store || node.op == Op::Clear) && staysOnDevice) {
                storesTo_[node.memory][elementOf(node)].push_back(value);
            } else if (ir::has(node.op, ir::kEffect)) {
                pending_.push_back(value);
            }
        });
    }

    void run() {
        while (!pending_.empty()) {
            const Value value = pending_.back();
            pending_.pop_back();
            if (!isLive_[value]) keep(value);
        }
        sweep(function_.body);
    }

private:
    static constexpr std::int64_t kAnyElement = -1;
    using Stores = std::map<std::int64_t, std::vector<Value>>;  ///< By element.

    void keep(Value value) {
        isLive_[value] = true;
        const Node& node = function_[value];
        if (node.op == Op::Carried || node.op == Op::Result) {
            if (node.op == Op::Carried) pending_.push_back(function_[node.owner].args[node.immediate]);
            for (const Value jump : node.op == Op::Carried ? jumps_.continues(node.owner) : jumps_.breaks(node.owner))
                pending_.push_back(function_[jump].args[node.immediate]);
        }
        if (node.op != Op::Loop && !ir::isJump(node.op))
            pending_.insert(pending_.end(), node.args.begin(), node.args.end());
        if (node.op == Op::Load || node.op == Op::Atomic) keepStoresFor(node);
    }

    [[nodiscard]] std::int64_t elementOf(const Node& access) const {
        if (!ir::isAccess(access.op) || access.lanes > 1) return kAnyElement;
        return function_.constantOf(access.args[0]).value_or(kAnyElement);
    }

    void keepStoresFor(const Node& load) {
        Stores& stores = storesTo_[load.memory];
        const auto keepAll = [&](std::int64_t element) {
            if (const auto found = stores.extract(element))
                pending_.insert(pending_.end(), found.mapped().begin(), found.mapped().end());
        };
        const std::int64_t element = elementOf(load);
        keepAll(element);
        keepAll(kAnyElement);
        while (element == kAnyElement && !stores.empty()) keepAll(stores.begin()->first);
    }

    /// Keeps the entries of `values` whose counterpart in `bound` is live.
    void keepFor(const std::vector<Value>& bound, std::vector<Value>& values) const {
        std::vector<Value> kept;
        for (std::size_t index = 0; index < bound.size(); ++index) {
            if (isLive_[bound[index]]) kept.push_back(values[index]);
        }
        values = std::move(kept);
    }

    void sweep(ir::Body& body) {
        std::erase_if(body, [&](Value value) { return !isLive_[value]; });
        for (const Value value : body) {
            Node& node = function_[value];
            if (ir::isJump(node.op)) keepFor(ir::boundBy(function_, node), node.args);
            if (node.op == Op::Loop) keepFor(node.carried, node.args);
            for (ir::Body& nested : node.bodies) sweep(nested);
            for (std::vector<Value>* bound : {&node.results, &node.carried}) {
                keepFor(*bound, *bound);
                for (int index = 0; index < std::ssize(*bound); ++index) function_[(*bound)[index]].immediate = index;
            }
        }
    }

    ir::Function& function_;
    const ir::Jumps jumps_;
    ir::PerValue<bool> isLive_;
    std::vector<Stores> storesTo_;  ///< By memory: stores that matter only if it is read.
    std::vector<Value> pending_;
};

}  // namespace

void removeDeadCode(ir::Function& function, const std::vector<ir::Memory>& memories) {
    DeadCodeRemover(function, memories).run();
}

}  // namespace bytelift::passes
