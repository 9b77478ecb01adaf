#include "analysis/counted_loop.hpp"

#include <algorithm>

#include "analysis/conditions.hpp"

namespace bytelift::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Fills in what is inside. Returns whether nothing but the last node targets the loop.
bool survey(const ir::Function& function, CountedLoop& counted) {
    const Node& loop = function[counted.loop];
    bool isPlain = true;
    counted.inside.insert(loop.carried.begin(), loop.carried.end());
    ir::forEachNode(function, loop.bodies[0], [&](Value value) {
        const Node& node = function[value];
        counted.inside.insert(value);
        counted.inside.insert(node.results.begin(), node.results.end());
        counted.inside.insert(node.carried.begin(), node.carried.end());
        counted.holdsLoops |= node.op == Op::Loop;
        if (!ir::isExit(node.op) || value == counted.next) return;
        isPlain = isPlain && node.owner != counted.loop;
        counted.hasOtherExits |= value != counted.exit && !counted.inside.contains(node.owner);
    });
    return isPlain;
}

bool findCounter(const ir::Function& function, const Fact& fact, CountedLoop& counted) {
    const bool countsUp = function[fact.left].op == Op::Carried && function[fact.left].owner == counted.loop;
    counted.counter = countsUp ? fact.left : fact.right;
    counted.bound = countsUp ? fact.right : fact.left;
    counted.includesBound = fact.comparison == Op::LessOrEqual;
    const Node& counter = function[counted.counter];
    if (!ir::isOrdering(fact.comparison) || counter.op != Op::Carried || counter.owner != counted.loop ||
        counter.type != ir::Type::Int || counted.inside.contains(counted.bound))
        return false;
    counted.start = function[counted.loop].args[counter.immediate];
    const Node& advanced = function[function[counted.next].args[counter.immediate]];
    if (advanced.op != Op::Add || advanced.args[0] != counted.counter) return false;
    counted.step = function.constantOf(advanced.args[1]).value_or(0);
    counted.mayWrap = advanced.proof != ir::kAlwaysProved && (std::abs(counted.step) != 1 || counted.includesBound);
    return countsUp ? counted.step > 0 : counted.step < 0;
}

std::optional<Affine> stepTo(AffineForms& forms, Value carried, Value next) {
    const Affine step = forms.of(next).minus(Affine::atom(carried));
    return step.hasAtom([&](Value atom) { return atom == carried; }) ? std::nullopt : std::optional(step);
}

}  // namespace

std::int64_t CountedLoop::iterationsOver(std::int64_t distance) const {
    const std::int64_t span = (step > 0 ? distance : -distance) + (includesBound ? 1 : 0);
    return std::max<std::int64_t>(span + std::abs(step) - 1, 0) / std::abs(step);
}

std::optional<CountedLoop> asTopTestedLoop(const ir::Function& function, Value loop) {
    if (function[loop].op != Op::Loop) return std::nullopt;
    const ir::Body& body = function[loop].bodies[0];
    const auto guard = std::ranges::find_if(body, [&](Value value) { return !ir::isPure(function[value].op); });
    const Node& branch = function[*guard];
    const Node& last = function[body.back()];
    if (branch.op != Op::If || !branch.results.empty() || last.op != Op::Continue || last.owner != loop)
        return std::nullopt;
    const bool staysIfTrue = function[branch.bodies[0][0]].owner == *guard;
    const Node& stay = function[branch.bodies[staysIfTrue ? 0 : 1][0]];
    const Node& test = function[branch.args[0]];
    CountedLoop counted;
    counted.loop = loop;
    counted.opening = {body.begin(), guard};
    counted.test = branch.args[0];
    counted.staysIfTrue = staysIfTrue;
    counted.exit = branch.bodies[staysIfTrue ? 1 : 0][0];
    counted.work = {guard + 1, body.end() - 1};
    counted.next = body.back();
    const bool isTopTested = stay.op == Op::Break && stay.owner == *guard && ir::isExit(function[counted.exit].op) &&
                             function[counted.exit].owner != *guard && ir::isComparison(test.op) &&
                             survey(function, counted);
    return isTopTested ? std::optional(std::move(counted)) : std::nullopt;
}

std::optional<CountedLoop> asSteppedLoop(const ir::Function& function, Value loop) {
    std::optional<CountedLoop> counted = asTopTestedLoop(function, loop);
    if (counted && !findCounter(function, factOf(function[counted->test], counted->staysIfTrue), *counted))
        counted.reset();
    return counted;
}

std::optional<CountedLoop> asCountedLoop(const ir::Function& function, Value loop) {
    std::optional<CountedLoop> counted = asSteppedLoop(function, loop);
    if (counted && counted->mayWrap) counted.reset();
    return counted;
}

std::optional<std::int64_t> fixedIterations(const ir::Function& function, const CountedLoop& counted) {
    const auto start = function.constantOf(counted.start);
    const auto bound = function.constantOf(counted.bound);
    if (start && bound) return counted.iterationsOver(*bound - *start);
    // What may have wrapped is kept whole, so that it can still cancel.
    AffineForms forms(function, AffineForms::Widening::IfExact,
                      [&](Value value) { return function[value].proof != ir::kAlwaysProved; });
    const std::optional<std::int64_t> distance = forms.of(counted.bound).minus(forms.of(counted.start)).constant();
    return distance ? std::optional(counted.iterationsOver(*distance)) : std::nullopt;
}

std::optional<Affine> stepOf(const ir::Function& function, const ir::Jumps& jumps, AffineForms& forms, Value carried) {
    std::optional<Affine> step;
    for (const Value jump : jumps.continues(function[carried].owner)) {
        const std::optional<Affine> each = stepTo(forms, carried, function[jump].args[function[carried].immediate]);
        if (!each || (step && step->terms != each->terms)) return std::nullopt;
        step = each;
    }
    return step;
}

std::map<Value, Affine> inductionsOf(const ir::Function& function, const CountedLoop& counted) {
    const auto isInside = [&](Value value) { return counted.inside.contains(value); };
    AffineForms forms(function, AffineForms::Widening::IfExact, [&](Value value) { return !isInside(value); });
    std::map<Value, Affine> inductions;
    for (const Value carried : function[counted.loop].carried) {
        if (function[carried].type != ir::Type::Int) continue;
        const auto step = stepTo(forms, carried, function[counted.next].args[function[carried].immediate]);
        if (step && !step->hasAtom(isInside)) inductions[carried] = *step;
    }
    return inductions;
}

}  // namespace bytelift::analysis
