//     for (j = 1; j < n; j++)              last = a[0];
//         a[j] = a[j - 1] + x[j];     =>   for (j = 1; j < n; j++) a[j] = last = last + x[j];
//
// This is predictive commoning. What went through memory is then a recurrence like any other.
#include <algorithm>

#include "passes/loop_copier.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using analysis::Affine;
using analysis::CountedLoop;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

/// A store, and the loads of what it wrote one iteration before, two iterations before, and so on.
struct Chain {
    Value store;
    Values loads;
};

class StoreForwarder : public LoopCopier {
public:
    StoreForwarder(const ir::Function& function, bool fastMath) : LoopCopier(function, fastMath), forms_(function) {}

private:
    [[nodiscard]] bool isOnlyWriter(const CountedLoop& counted, Value store) const {
        int writers = 0;
        ir::forEachNode(old(), {counted.loop}, [&](Value value) {
            writers += ir::writesMemory(old()[value].op) && old()[value].memory == old()[store].memory ? 1 : 0;
        });
        return writers == 1;
    }

    /// Only loads that every iteration makes before the store count, so the first one shows their elements to exist.
    Values loadsBehind(const CountedLoop& counted, std::size_t place) {
        constexpr std::int64_t kFarthest = 4;
        const Node& store = old()[counted.work[place]];
        const Affine written = forms_.of(store.args[0]);
        const Affine step = written.strideOf(counted.counter).times(Affine::number(counted.step));
        const auto moves = [&](Value atom) { return counted.inside.contains(atom); };
        if (step.hasAtom(moves) || written.substituted(counted.counter, {}).hasAtom(moves)) return {};
        // With a step that turns out to be zero, every load sees the latest store.
        const std::int64_t fixedStep = std::abs(step.constant().value_or(0));
        const std::int64_t farthest = fixedStep > 0 && fixedStep < (1 << 24) ? kFarthest : 1;
        const ir::Nodes before = counted.work.first(place);
        Values loads;
        while (std::ssize(loads) < farthest) {
            const Affine behind = written.plus(step, -std::ssize(loads) - 1);
            const auto load = std::ranges::find_if(before, [&](Value value) {
                const Node& node = old()[value];
                return node.op == Op::Load && node.memory == store.memory && !ir::Access(node).predicate &&
                       forms_.of(node.args[0]).terms == behind.terms;
            });
            if (load == before.end()) break;
            loads.push_back(*load);
        }
        return loads;
    }

    std::vector<Chain> findChains(const CountedLoop& counted) {
        const auto interferes = [](const Node& node) { return ir::has(node.op, ir::kMayFail | ir::kSynchronizes); };
        if (counted.hasOtherExits || ir::anyNode(old(), {counted.loop}, interferes)) return {};
        std::vector<Chain> chains;
        for (std::size_t place = 0; place < counted.work.size(); ++place) {
            const Value value = counted.work[place];
            if (old()[value].op != Op::Store || ir::Access(old()[value]).predicate || !isOnlyWriter(counted, value))
                continue;
            if (Values loads = loadsBehind(counted, place); !loads.empty()) chains.push_back({value, std::move(loads)});
        }
        return chains;
    }

    /// The loop's own initial values, then what each chain's loads give in the first iteration.
    Values firstState(const CountedLoop& counted, const std::vector<Chain>& chains) {
        Values state = lookUp(old()[counted.loop].args);
        const Value runs = test(counted, state);
        for (const Chain& chain : chains) {
            for (const Value load : chain.loads) {
                const Value later = old()[load].args[0];
                const Value index = spell(forms_.of(later).substituted(counted.counter, Affine::atom(counted.start)),
                                          old()[later].type);
                state.push_back(build().load(old()[load].memory, old()[load].type, index, runs));
            }
        }
        return state;
    }

    bool rewrite(Value value) override {
        if (const auto known = forwarded_.find(value); known != forwarded_.end()) {
            define(value, known->second);
            return true;
        }
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
        const std::vector<Chain> chains = counted ? findChains(*counted) : std::vector<Chain>{};
        if (chains.empty()) return copyNode(value);
        const auto own = std::ssize(old()[value].carried);
        const auto advance = [&](const Values& state) {
            auto held = state.begin() + own;
            for (const Chain& chain : chains) {
                for (const Value load : chain.loads) forwarded_[load] = *held++;
            }
            Values next = iterate(*counted, {state.begin(), state.begin() + own});
            for (const Chain& chain : chains) {
                next.push_back(lookUp(old()[chain.store].args[1]));
                for (std::size_t at = 1; at < chain.loads.size(); ++at) next.push_back(forwarded_[chain.loads[at - 1]]);
            }
            return next;
        };
        const Values last = buildLoop(
            firstState(*counted, chains), [&](const Values& state) { return test(*counted, state); }, advance);
        return finish(*counted, {last.begin(), last.begin() + own});
    }

    analysis::AffineForms forms_;
    std::map<Value, Value> forwarded_;  ///< The carried value that stands for each load.
};

}  // namespace

void forwardStores(ir::Function& function, bool fastMath) {
    function = StoreForwarder(function, fastMath).run();
}

}  // namespace bytelift::passes
