#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "ir/builder.hpp"

namespace bytelift::ir {

using Nodes = std::span<const Value>;
using Values = std::vector<Value>;

/// The base of passes that rebuild a function with some of its nodes replaced. Code may be copied more than once;
/// a value then stands for its latest copy.
class Copier {
public:
    Copier(const Function& old, bool fastMath);
    virtual ~Copier() = default;
    Copier(const Copier&) = delete;
    Copier(Copier&&) = delete;
    Copier& operator=(const Copier&) = delete;
    Copier& operator=(Copier&&) = delete;

    Function run();

protected:
    /// These return whether control goes on afterwards.
    virtual bool rewrite(Value value) { return copyNode(value); }
    virtual void rewriteBody() { copy(old_.body); }
    /// Runs at the top of each copy of a loop's body.
    virtual void openLoop(Value /*value*/, Value /*copy*/) {}
    bool copy(Nodes nodes);
    bool copyNode(Value value);
    /// Copies a region with `args` as its operands. For a loop, those are the initial carried values.
    bool copyRegion(Value value, const Values& args);

    Value lookUp(Value value);
    Values lookUp(const Values& values);
    void define(Value value, Value copy);
    void define(const Values& values, const Values& copies);
    /// Rematerialises `value` under the substitution `bound`. The pure nodes and loads for which `varies` holds are
    /// copied again, and added to `bound`.
    Value recompute(Value value, std::map<Value, Value>& bound, const std::function<bool(Value)>& varies,
                    bool keepsProofs);

    void breakUnless(Value condition, Value region, const Values& results = {});
    /// Builds `while (goesOn(state)) state = advance(state)`, and gives the last state.
    Values buildLoop(const Values& initial, const std::function<Value(const Values&)>& goesOn,
                     const std::function<Values(const Values&)>& advance, LoopMark mark = LoopMark::None);
    /// The same for a count from zero up to `count`, which `advance` gets beside the state.
    Values buildCountedLoop(Value count, const Values& initial,
                            const std::function<Values(Value, const Values&)>& advance, LoopMark mark = LoopMark::None);
    /// Builds `if (condition) then()`, where `then` returns whether control goes on.
    void buildIf(Value condition, const std::function<bool()>& then);
    /// Builds `condition ? then() : zeros`.
    Values buildGuarded(Value condition, const std::function<Values()>& then);

    [[nodiscard]] const Function& old() const { return old_; }
    Builder& build() { return build_; }

private:
    const Function& old_;
    Function fresh_;
    Builder build_;
    PerValue<Value> copyOf_;
    std::set<Value> completing_;  ///< The new regions that some Break targets.
};

}  // namespace bytelift::ir
