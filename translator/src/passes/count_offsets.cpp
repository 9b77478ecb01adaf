//     for (long k = 0; k < n; k++) view[k]            =>   for (int k = 0; k < (int) n; k++) view[(long) k]
//     for (int k = 0; k < n; k++, at += 4) view[at]   =>   ... view[first + 4 * k]
//
// Segments are indexed by longs and by running byte offsets. The schedules handle only int counters.
#include <set>

#include "analysis/conditions.hpp"
#include "analysis/counted_loop.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using analysis::CountedLoop;
using ir::Op;
using ir::Type;
using ir::Value;

class OffsetCounting {
public:
    OffsetCounting(ir::Module& module, HostFacts* facts) : module_(module), function_(module.kernel), facts_(facts) {}

    bool run() {
        std::vector<Value> loops;
        ir::forEachNode(function_, function_.body, [&](Value value) {
            const ir::Node& node = function_[value];
            if (node.op == Op::Loop) loops.push_back(value);
            if (isViewAccess(module_, node)) noteSources(node.args[0], false);
        });
        for (const Value loop : loops) {
            if (const auto tested = analysis::asTopTestedLoop(function_, loop)) narrowCounter(*tested);
            const std::optional<CountedLoop> counted = analysis::asCountedLoop(function_, loop);
            if (counted && counted->step == 1) closeOffsets(*counted);
        }
        return hasChanged_;
    }

private:
    /// Finds the carried values that are longs, or are divided on their way to an index.
    void noteSources(Value value, bool isDivided) {
        const ir::Node& node = function_[value];
        if (!seen_.emplace(value, isDivided).second) return;
        if (node.op == Op::Carried && (isDivided || node.type == Type::Long)) offsets_.insert(value);
        if (!ir::isPure(node.op)) return;
        for (const Value arg : node.args) noteSources(arg, isDivided || node.op == Op::Divide);
    }

    Value make(ir::Body& body, Op op, Type type, std::vector<Value> args) {
        return body.emplace_back(function_.add({.op = op, .type = type, .args = std::move(args)}));
    }

    /// What each iteration adds to the carried value, if that is the same for all.
    [[nodiscard]] Value stepOf(const CountedLoop& loop, Value carried) const {
        const ir::Node& next = function_[function_[loop.next].args[function_[carried].immediate]];
        if (next.op != Op::Add || (next.args[0] != carried && next.args[1] != carried)) return {};
        const Value step = next.args[next.args[0] == carried ? 1 : 0];
        return loop.inside.contains(step) ? Value{} : step;
    }

    bool fitsInt(Value value) {
        const ir::Node& node = function_[value];
        const Interval ints = ir::valuesOf(Type::Int);
        if (node.op == Op::Constant) return node.immediate >= ints.low && node.immediate <= ints.high;
        if (node.op == Op::Convert) return function_[node.args[0]].type == Type::Int;
        if (node.op == Op::Divide) return function_.constantOf(node.args[1]) > 0 && fitsInt(node.args[0]);
        if (node.op != Op::Input || facts_ == nullptr) return false;
        const Input& input = module_.interface.inputs[node.immediate];
        const std::int64_t now = facts_->value(input);
        if (now < 0 || now > ints.high) return false;
        module_.interface.assumptions.push_back({.kind = Assumption::Kind::AtMost, .input = input, .value = ints.high});
        return true;
    }

    /// Puts `opening` at the start of the loop, and uses its last value in place of `carried`.
    void replace(Value loop, Value carried, const ir::Body& opening) {
        ir::Body& body = function_[loop].bodies[0];
        ir::forEachNode(function_, body,
                        [&](Value each) { std::ranges::replace(function_[each].args, carried, opening.back()); });
        body.insert(body.begin(), opening.begin(), opening.end());
        hasChanged_ = true;
    }

    /// Counting by one from an int up to an int never leaves the ints.
    void narrowCounter(const CountedLoop& loop) {
        const analysis::Fact fact = analysis::factOf(function_[loop.test], loop.staysIfTrue);
        const ir::Node& wide = function_[fact.left];
        if (fact.comparison != Op::Less || wide.op != Op::Carried || wide.owner != loop.loop ||
            wide.type != Type::Long || !offsets_.contains(fact.left) || loop.inside.contains(fact.right))
            return;
        const Value step = stepOf(loop, fact.left);
        const Value start = function_[loop.loop].args[wide.immediate];
        if (!step || function_.constantOf(step) != 1 || !fitsInt(start) || !fitsInt(fact.right)) return;

        ir::Body before;
        const Value first = make(before, Op::Convert, Type::Int, {start});
        const Value bound = make(before, Op::Convert, Type::Int, {fact.right});
        insertBefore(function_.body, loop.loop, before);
        ir::Node& node = function_[loop.loop];
        const Value counter = function_.add({.op = Op::Carried,
                                             .type = Type::Int,
                                             .immediate = std::ssize(node.carried),
                                             .owner = loop.loop,
                                             .name = wide.name});
        node.carried.push_back(counter);
        node.args.push_back(first);
        ir::Body closing;
        const Value one = function_.add({.op = Op::Constant, .type = Type::Int, .immediate = 1});
        function_[loop.next].args.push_back(make(closing, Op::Add, Type::Int, {counter, one}));
        insertBefore(node.bodies[0], loop.next, closing);
        for (Value& arg : function_[loop.test].args) arg = arg == fact.left ? counter : bound;
        ir::Body opening;
        make(opening, Op::Convert, Type::Long, {counter});
        offsets_.erase(fact.left);
        replace(loop.loop, fact.left, opening);
    }

    void closeOffsets(const CountedLoop& loop) {
        for (const Value carried : function_[loop.loop].carried) {
            const Value step = carried != loop.counter && offsets_.contains(carried) ? stepOf(loop, carried) : Value{};
            if (!step) continue;
            const Type type = function_[carried].type;
            ir::Body opening;
            const auto widened = [&](Value value) {
                return type == Type::Int ? value : make(opening, Op::Convert, type, {value});
            };
            const Value trips = make(opening, Op::Subtract, type, {widened(loop.counter), widened(loop.start)});
            const Value first = function_[loop.loop].args[function_[carried].immediate];
            make(opening, Op::Add, type, {first, make(opening, Op::Multiply, type, {trips, step})});
            replace(loop.loop, carried, opening);
        }
    }

    void insertBefore(ir::Body& body, Value place, const ir::Body& nodes) {
        if (const auto at = std::ranges::find(body, place); at != body.end()) {
            body.insert(at, nodes.begin(), nodes.end());
            return;
        }
        for (const Value value : body) {
            for (ir::Body& nested : function_[value].bodies) insertBefore(nested, place, nodes);
        }
    }

    ir::Module& module_;
    ir::Function& function_;
    HostFacts* facts_;
    std::set<std::pair<Value, bool>> seen_;
    std::set<Value> offsets_;
    bool hasChanged_ = false;
};

}  // namespace

bool countOffsets(ir::Module& module, HostFacts* facts) {
    return OffsetCounting(module, facts).run();
}

}  // namespace bytelift::passes
