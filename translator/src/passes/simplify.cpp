//     c[0] = a[n * (2 + 4)] + a[n * 6];  f(c[0]);   =>   x = a[n * 6];  sum = x + x;  c[0] = sum;  f(sum);
#include <algorithm>

#include "ir/copier.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Regions and jumps are not copied as they are, since bodies, carried values and results may drop out.
class Simplifier : public ir::Copier {
public:
    Simplifier(const ir::Function& old, std::size_t memoryCount, bool fastMath)
        : Copier(old, fastMath), jumps_(old), breaks_(old), isWritten_(memoryCount), versions_(memoryCount) {
        ir::forEachNode(old, old.body, [&](Value value) {
            if (ir::writesMemory(old[value].op)) isWritten_[old[value].memory] = true;
        });
    }

private:
    struct Break {
        Value jump;
        std::vector<Value> values;
    };

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        std::vector<Value> args = lookUp(node.args);
        if (const Value predicate = ir::isAccess(node.op) ? ir::Access(node.op, args).predicate : Value{}) {
            const std::optional<bool> truth = build().truthOf(predicate);
            if (truth == true) args.pop_back();
            if (truth == false && node.op == Op::Load) define(value, build().constant(node.type, 0));
            if (truth == false) return true;
        }

        if (ir::isRegion(node.op)) return simplifyRegion(value, args);
        if (node.op == Op::Check || node.op == Op::CheckIndex)
            return build().check(node.op, std::move(args), node.immediate);
        if (ir::isPure(node.op)) {
            define(value, build().pureLike(node, args));
        } else if (node.op == Op::Load) {
            copyLoad(value, args);
        } else if (node.op == Op::Break) {
            breaks_[node.owner].push_back({build().jump(Op::Break, lookUp(node.owner)), std::move(args)});
        } else if (node.op == Op::Continue) {
            copyContinue(node, args);
        } else {
            define(value, build().appendLike(node, args));
            forgetWhatChanges(node);
            if (node.op == Op::Store && args.size() == 2) build().remember(contentsAt(node, {args[0]}), args[1]);
        }
        return !ir::isExit(node.op);
    }

    [[nodiscard]] ir::Expression contentsAt(const Node& access, std::vector<Value> operands) const {
        constexpr int kShapes = 32;
        const int shape = access.as<ir::Layout>() == ir::Layout::Indexed ? 0 : access.lanes;
        const std::int64_t version = versions_[access.memory] * std::ssize(versions_) + access.memory;
        return {Op::Load, ir::Type::Void, std::move(operands), version * kShapes + shape};
    }

    void forgetWhatChanges(const Node& node) {
        if (ir::writesMemory(node.op)) versions_[node.memory] = ++lastVersion_;
        if (!ir::has(node.op, ir::kSynchronizes)) return;
        // These are where the stores of other work items come into view.
        for (std::size_t memory = 0; memory < versions_.size(); ++memory) {
            if (isWritten_[memory]) versions_[memory] = ++lastVersion_;
        }
    }

    void copyLoad(Value value, const std::vector<Value>& args) {
        const Node& node = old()[value];
        const ir::Expression key = contentsAt(node, args);
        Value contents = build().recall(key);
        if (!contents) build().remember(key, contents = build().appendLike(node, args));
        define(value, contents);
    }

    [[nodiscard]] bool isInvariant(Value carried) const {
        const Node& node = old()[carried];
        return std::ranges::all_of(jumps_.continues(node.owner), [&](Value jump) {
            const Value next = old()[jump].args[node.immediate];
            return next == carried || next == old()[node.owner].args[node.immediate];
        });
    }

    void copyContinue(const Node& node, const std::vector<Value>& args) {
        const Value loop = lookUp(node.owner);
        std::vector<Value> kept;
        for (std::size_t index = 0; index < args.size(); ++index) {
            if (!isInvariant(old()[node.owner].carried[index])) kept.push_back(args[index]);
        }
        build().jump(Op::Continue, loop, std::move(kept));
    }

    /// The one body of an If or Switch that can run, if that is known.
    std::optional<std::size_t> knownBody(const Node& node, const std::vector<Value>& args) {
        if (node.op == Op::If) {
            const std::optional<bool> truth = build().truthOf(args[0]);
            return truth ? std::optional<std::size_t>(*truth ? 0 : 1) : std::nullopt;
        }
        if (node.op != Op::Switch || !(node.cases.empty() || build().constantOf(args[0]))) return std::nullopt;
        const auto hasKey = [&](const std::vector<int>& keys) {
            return std::ranges::count(keys, build()[args[0]].immediate) > 0;
        };
        return std::ranges::find_if(node.cases, hasKey) - node.cases.begin();
    }

    bool simplifyRegion(Value value, const std::vector<Value>& args) {
        const Node& node = old()[value];
        const std::optional<std::size_t> only = knownBody(node, args);
        const Value region =
            only ? build().open(Op::Block) : build().open(node.op, node.op == Op::Loop ? std::vector<Value>{} : args);
        define(value, region);
        if (!only) build()[region].cases = node.cases;
        if (node.op == Op::Loop) build()[region].immediate = node.immediate;
        if (node.op == Op::Loop)
            ir::forEachNode(old(), node.bodies[0], [&](Value inner) { forgetWhatChanges(old()[inner]); });

        const std::vector<std::int64_t> before = versions_;
        std::vector<std::int64_t> after = before;
        for (std::size_t index = 0; index < node.bodies.size(); ++index) {
            if (only && index != *only) continue;
            versions_ = before;
            build().enter(region);
            for (std::size_t at = 0; at < node.carried.size(); ++at) {
                define(node.carried[at], isInvariant(node.carried[at])
                                             ? args[at]
                                             : build().addCarried(region, old()[node.carried[at]].type, args[at],
                                                                  old()[node.carried[at]].lanes));
            }
            copy(node.bodies[index]);
            build().leave();
            for (std::size_t memory = 0; memory < after.size(); ++memory) {
                if (versions_[memory] != before[memory]) after[memory] = ++lastVersion_;
            }
        }
        versions_ = std::move(after);
        return complete(value, region);
    }

    bool complete(Value value, Value region) {
        const std::vector<Break>& breaks = breaks_[value];
        if (breaks.empty()) return false;
        const Node& node = old()[value];
        build().setPosition(node.position);
        for (std::size_t index = 0; index < node.results.size(); ++index) {
            Value result = breaks[0].values[index];
            if (!build().isVisible(result) ||
                std::ranges::any_of(breaks, [&](const Break& each) { return each.values[index] != result; })) {
                for (const Break& each : breaks) build()[each.jump].args.push_back(each.values[index]);
                result = build().addResult(region, old()[node.results[index]].type, old()[node.results[index]].lanes);
            }
            define(node.results[index], result);
        }
        const Node& copied = build()[region];
        for (const int arm : {0, 1}) {
            if (copied.op == Op::If && breaks.size() == 1 && copied.bodies[arm].back() == breaks[0].jump)
                build().assume(copied.args[0], arm == 0);
        }
        return true;
    }

    const ir::Jumps jumps_;
    ir::PerValue<std::vector<Break>> breaks_;
    std::vector<bool> isWritten_;
    std::vector<std::int64_t> versions_;  ///< By memory. A new version means that its contents may have changed.
    std::int64_t lastVersion_ = 0;
};

}  // namespace

void simplify(ir::Function& function, std::size_t memoryCount, bool fastMath) {
    function = Simplifier(function, memoryCount, fastMath).run();
}

}  // namespace bytelift::passes
