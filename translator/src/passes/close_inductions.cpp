//     for (i = 0; i < n; i++) a[at++] = 0;      end = at + max(n, 0);
//     use(at);                             =>   for (i = 0; i < n; i++) a[at++] = 0;  use(end);
//
// This is final value replacement. The loop itself stays, since the range analysis understands its inductions.
#include <algorithm>

#include "passes/loop_copier.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Op;
using ir::Value;

class InductionCloser : public LoopCopier {
public:
    using LoopCopier::LoopCopier;

    [[nodiscard]] bool hasChanged() const { return !ends_.empty(); }

private:
    void prepare(const analysis::CountedLoop& counted) {
        const ir::Node& exit = old()[counted.exit];
        if (exit.op != Op::Break) return;
        for (const auto& [carried, step] : analysis::inductionsOf(old(), counted)) {
            if (std::ranges::count(exit.args, carried) == 0) continue;
            const Value first = lookUp(old()[counted.loop].args[old()[carried].immediate]);
            const Value gone = build().binary(Op::Multiply, tripsOf(counted), spell(step));
            ends_[counted.exit][carried] = build().binary(Op::Add, first, gone);
        }
    }

    bool rewrite(Value value) override {
        // A counter that steps by one wraps only in a loop that never ends.
        if (const auto counted = analysis::asSteppedLoop(old(), value);
            counted && !counted->hasOtherExits && (!counted->mayWrap || std::abs(counted->step) == 1))
            prepare(*counted);
        const bool goesOn = copyNode(value);
        const auto ends = ends_.find(value);
        for (std::size_t at = 0; ends != ends_.end() && at < old()[value].args.size(); ++at) {
            if (const auto end = ends->second.find(old()[value].args[at]); end != ends->second.end())
                build()[lookUp(value)].args[at] = end->second;
        }
        return goesOn;
    }

    std::map<Value, std::map<Value, Value>> ends_;  ///< By exit and induction.
};

}  // namespace

bool closeInductions(ir::Function& function, bool fastMath) {
    InductionCloser closer(function, fastMath);
    ir::Function closed = closer.run();
    if (!closer.hasChanged()) return false;
    function = std::move(closed);
    return true;
}

}  // namespace bytelift::passes
