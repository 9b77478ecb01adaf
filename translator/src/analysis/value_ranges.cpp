#include "analysis/value_ranges.hpp"

#include <algorithm>
#include <utility>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

ValueRanges::ValueRanges(const ir::Module& module, const Conditions& conditions, const ir::Jumps& jumps,
                         RangeProgram& program)
    : module_(module),
      function_(module.kernel),
      conditions_(conditions),
      jumps_(jumps),
      program_(program),
      atDefinition_(function_, -1),
      forms_(function_) {
    define(function_.body);
}

/// Goes in program order, so that no later question has to recurse far.
void ValueRanges::define(const ir::Body& body) {
    const auto settle = [&](Value value) {
        if (ir::isInteger(function_[value].type) && !conditions_.isArm(value))
            atDefinition_[value] = compute(value, conditions_.at(value), kLookBack);
    };
    for (const Value value : body) {
        const ir::Node& node = function_[value];
        reachability(conditions_.at(value));
        settle(value);
        if (node.op == Op::Loop) defineCarried(value);
        for (const ir::Body& nested : node.bodies) define(nested);
        std::ranges::for_each(node.results, settle);
    }
}

/// Bounds each carried value by induction, under two hypotheses in turn: that it never falls below its start, and that
/// it never rises above it. A hypothesis is dropped for launches in which an iteration can break it.
void ValueRanges::defineCarried(Value loop) {
    const ir::Node& node = function_[loop];
    for (std::size_t index = 0; index < node.carried.size(); ++index) {
        const Value carried = node.carried[index];
        if (!ir::isInteger(function_[carried].type)) continue;
        const RangeId all = program_.all(function_[carried].type);
        const RangeId start = of(node.args[index], conditions_.at(loop));
        const RangeId bounded = afterIteration(carried, start, all);
        RangeId values = bounded;
        for (const RangeOp hypothesis : {RangeOp::AtLeast, RangeOp::AtMost}) {
            const RangeId supposed = program_.apply(hypothesis, bounded, start);
            const RangeId reached = afterIteration(carried, start, supposed);
            const RangeId ifBroken =
                program_.apply(RangeOp::When, all, program_.apply(RangeOp::Outside, reached, supposed));
            values = program_.intersect(values, program_.apply(RangeOp::Hull, reached, ifBroken));
        }
        if (const RangeId both = ofAlternating(carried, start); both >= 0) values = program_.intersect(values, both);
        atDefinition_[carried] = values;
    }
    linkFollowers(loop);
}

/// For a value that goes back and forth, as between the halves of a double buffer. -1 for others.
RangeId ValueRanges::ofAlternating(Value carried, RangeId start) {
    const ir::Node& node = function_[carried];
    const std::vector<Value>& continues = jumps_.continues(node.owner);
    if (continues.size() != 1) return -1;
    const std::vector<Value>& nextValues = function_[continues[0]].args;
    const ir::Node& next = function_[nextValues[node.immediate]];
    if (next.op == Op::Carried && next.owner == node.owner && nextValues[next.immediate] == carried)
        return program_.apply(RangeOp::Hull, start,
                              of(function_[node.owner].args[next.immediate], conditions_.at(node.owner)));
    if (!(next.op == Op::Subtract && next.args[1] == carried) && !(next.op == Op::Xor && next.args[0] == carried))
        return -1;
    const RangeId supposed = afterIteration(carried, start, start);
    const RangeId reached = afterIteration(carried, start, supposed);
    return program_.apply(
        RangeOp::Hull, reached,
        program_.apply(RangeOp::When, program_.all(node.type), program_.apply(RangeOp::Outside, reached, supposed)));
}

RangeId ValueRanges::afterIteration(Value carried, RangeId start, RangeId supposed) {
    const ir::Node& node = function_[carried];
    atDefinition_[carried] = supposed;
    auto settledAnswers = std::exchange(answers_, {});
    isLookingAhead_ = true;
    RangeId reached = start;
    for (const Value jump : jumps_.continues(node.owner)) {
        reached =
            program_.apply(RangeOp::Hull, reached, of(function_[jump].args[node.immediate], conditions_.at(jump)));
    }
    isLookingAhead_ = false;
    answers_ = std::move(settledAnswers);
    return reached;
}

void ValueRanges::linkFollowers(Value loop) {
    const ir::Node& node = function_[loop];
    const int context = conditions_.at(loop);
    const auto fixedStepOf = [&](Value carried) {
        const auto step =
            function_[carried].type == ir::Type::Int ? stepOf(function_, jumps_, forms_, carried) : std::nullopt;
        return step ? step->constant().value_or(0) : 0;
    };
    const auto isCounter = [&](Value carried) {
        const auto isTest = [&](int known) {
            return !conditions_[known].isIndexCheck &&
                   conditions_.holdsIn(known, conditions_.at(jumps_.continues(loop)[0]));
        };
        return fixedStepOf(carried) != 0 && std::ranges::any_of(conditions_.about(carried), isTest);
    };
    const auto counter = std::ranges::find_if(node.carried, isCounter);
    if (counter == node.carried.end()) return;
    const std::int64_t counterStep = fixedStepOf(*counter);
    const RangeId advanced = program_.plus(atDefinition_[*counter], counterStep);
    const RangeId mayWrap = program_.apply(RangeOp::Outside, advanced, program_.all(ir::Type::Int));
    const auto isInLoop = [&](Value atom) {
        return (!ir::isUnplaced(function_[atom].op) && atDefinition_[atom] < 0) || function_[atom].owner == loop;
    };
    // What was computed before the loop has a range already, which may be narrower than that of its parts.
    AffineForms steps(function_, AffineForms::Widening::IfExact, [&](Value value) { return !isInLoop(value); });
    std::optional<Counting> counting = asSteppedLoop(function_, loop);
    if (counting && counting->counter != *counter) counting.reset();
    for (const Value carried : node.carried) {
        // A counter with a longer step is its own follower, which rounds its range to the values that it takes.
        if (!ir::isInteger(function_[carried].type) || (carried == *counter && std::abs(counterStep) == 1)) continue;
        const std::optional<Affine> step = stepOf(function_, jumps_, steps, carried);
        if (!step || step->hasAtom(isInLoop)) continue;
        followers_[carried] = {*counter,
                               counterStep,
                               of(node.args[function_[*counter].immediate], context),
                               mayWrap,
                               of(node.args[function_[carried].immediate], context),
                               program_.evaluate(*step, [&](Value atom) { return of(atom, context); }),
                               counting,
                               counting ? lastIteration(*counting, context) : -1};
    }
}

RangeId ValueRanges::ofFollower(Value carried, const Follower& follower, int context, int depth) {
    const RangeId counts = carried == follower.counter ? narrowed(carried, atDefinition_[carried], context, depth)
                                                       : range(follower.counter, context, depth);
    const RangeId travelled = program_.apply(RangeOp::Subtract, counts, follower.counterStart);
    const RangeId counterStep = program_.constant(follower.counterStep);
    RangeId iterations =
        program_.apply(RangeOp::AtLeast, program_.apply(RangeOp::Divide, travelled, counterStep), program_.constant(0));
    if (follower.counting && !function_.constantOf(follower.counting->start) && hasPassed(*follower.counting, context))
        iterations = program_.apply(RangeOp::AtMost, iterations, follower.lastIteration);
    const ir::Type type = function_[carried].type;
    const RangeId exact =
        program_.apply(RangeOp::Add, follower.start, program_.apply(RangeOp::Multiply, follower.step, iterations));
    return program_.apply(RangeOp::Hull, program_.wrap(exact, ir::valuesOf(type)),
                          program_.apply(RangeOp::When, program_.all(type), follower.counterMayWrap));
}

/// `to - from` without wrap-around, with the terms that both share cancelled.
RangeId ValueRanges::distance(Value from, Value to, const RangeOf& rangeOf, int depth) {
    const RangeId end = rangeOf(to);
    RangeId plain = program_.apply(RangeOp::Subtract, end, rangeOf(from));
    const RangeId mayWrap = program_.apply(RangeOp::Outside, plain, program_.all(ir::Type::Int));
    const RangeId cancelled =
        program_.wrap(program_.evaluate(forms_.of(to).minus(forms_.of(from)), rangeOf), ir::valuesOf(ir::Type::Int));
    plain = program_.intersect(plain, program_.apply(RangeOp::Hull, cancelled, mayWrap));
    for (const bool isEnd : {true, false}) {
        const ir::Node& extreme = function_[isEnd ? to : from];
        if (depth == 0 || !ir::has(extreme.op, ir::kExtreme)) continue;
        const auto with = [&](Value arg) { return distance(isEnd ? from : arg, isEnd ? arg : to, rangeOf, depth - 1); };
        const RangeId first = with(extreme.args[0]);
        const RangeOp op = isEnd == (extreme.op == Op::Min) ? RangeOp::Min : RangeOp::Max;
        plain = program_.intersect(plain, program_.apply(op, first, with(extreme.args[1])));
    }
    return plain;
}

bool ValueRanges::hasPassed(const Counting& loop, int context) const {
    return loop.step > 0 ? isOrdered(loop.counter, loop.bound, loop.includesBound, context)
                         : isOrdered(loop.bound, loop.counter, loop.includesBound, context);
}

RangeId ValueRanges::lastIteration(const Counting& loop, int context) {
    const RangeOf rangeOf = [&](Value value) { return of(value, context); };
    const RangeId whole =
        loop.step > 0 ? distance(loop.start, loop.bound, rangeOf, 2) : distance(loop.bound, loop.start, rangeOf, 2);
    return program_.apply(RangeOp::Divide, program_.plus(whole, loop.includesBound ? 0 : -1),
                          program_.constant(std::abs(loop.step)));
}

RangeId ValueRanges::ofLaunchValue(const ir::Node& node) {
    const auto dimension = static_cast<int>(node.immediate);
    const auto size = [&](RangeOp op) {
        return program_.add({.op = op, .index = op == RangeOp::Passes ? 0 : dimension});
    };
    const auto below = [&](RangeId count) {
        return program_.apply(RangeOp::Hull, program_.constant(0), program_.plus(count, -1));
    };
    const auto groups = [&] {
        const RangeId items = size(RangeOp::GlobalSize);
        return program_.apply(RangeOp::Max, program_.apply(RangeOp::Divide, items, size(RangeOp::LocalSize)),
                              program_.constant(1));
    };
    switch (node.op) {
    case Op::Constant: return program_.constant(node.immediate);
    case Op::Input: {
        const Input& input = module_.interface.inputs[node.immediate];
        const Interval values = ir::valuesOf(input.type);
        return program_.add({.op = RangeOp::Input,
                             .index = dimension,
                             .bounds = input.kind == Input::Kind::Value ? values : Interval{0, values.high}});
    }
    case Op::PassId: return below(size(RangeOp::Passes));
    case Op::GlobalSize: return size(RangeOp::GlobalSize);
    case Op::LocalSize: return size(RangeOp::LocalSize);
    case Op::GroupCount: return groups();
    case Op::GroupId: return program_.apply(RangeOp::Divide, size(RangeOp::GlobalId), size(RangeOp::LocalSize));
    case Op::LocalId: return below(size(RangeOp::LocalSize));
    default: return size(RangeOp::GlobalId);
    }
}

RangeId ValueRanges::compute(Value value, int context, int depth) {
    const ir::Node& node = function_[value];
    const auto among = [&](RangeId sofar, Value candidate, int where) {
        const RangeId values = range(candidate, where, depth - 1);
        return program_.apply(RangeOp::Hull, sofar,
                              isLookingAhead_ ? values : program_.apply(RangeOp::When, values, reachability(where)));
    };
    if (node.op == Op::Select)
        return among(among(program_.none(), node.args[1], conditions_.inArm(value, true)), node.args[2],
                     conditions_.inArm(value, false));
    if (node.op == Op::Result) {
        RangeId values = program_.none();
        for (const Value jump : jumps_.breaks(node.owner))
            values = among(values, function_[jump].args[node.immediate], conditions_.at(jump));
        return values;
    }
    if (node.op == Op::Load) return program_.constant(ir::valuesOf(module_.memories[node.memory].buffer.element));
    if (!ir::isPure(node.op)) return program_.all(node.type);
    const RangeOf operand = [&](Value arg) { return range(arg, context, depth - 1); };
    if (node.op == Op::Subtract && node.type == ir::Type::Int && isOrdered(node.args[1], node.args[0], true, context)) {
        const RangeId least = program_.constant(isOrdered(node.args[1], node.args[0], false, context) ? 1 : 0);
        return program_.wrap(program_.apply(RangeOp::AtLeast, program_.unwrapped(node, operand), least),
                             ir::valuesOf(node.type));
    }
    // The length of a window, such as `max(start + 5, start) - start`.
    const auto isExtreme = [&](Value arg) { return ir::has(function_[arg].op, ir::kExtreme); };
    if (node.op == Op::Subtract && node.type == ir::Type::Int && std::ranges::any_of(node.args, isExtreme))
        return program_.wrap(distance(node.args[1], node.args[0], operand, 1), ir::valuesOf(node.type));
    return program_.transfer(function_, value, operand);
}

RangeId ValueRanges::range(Value value, int context, int depth) {
    const ir::Node& node = function_[value];
    if (node.op == Op::Constant) return program_.constant(node.immediate);
    if (const auto known = answers_.find({value, context, depth}); known != answers_.end()) return known->second;

    RangeId values = ir::isUnplaced(node.op) ? ofLaunchValue(node) : atDefinition_[value];
    if (values < 0) {
        values = depth > 0 ? compute(value, context, depth) : program_.all(node.type);
    } else if (depth > 0 && ir::isPure(node.op) && node.op != Op::Select && context != conditions_.at(value)) {
        values = program_.intersect(compute(value, context, depth), values);
    } else if (const auto follower = followers_.find(value); depth > 0 && follower != followers_.end()) {
        values = program_.intersect(ofFollower(value, follower->second, context, depth - 1), values);
    }
    return answers_[{value, context, depth}] = narrowed(value, values, context, depth);
}

RangeId ValueRanges::narrowed(Value value, RangeId values, int context, int depth) {
    constexpr int kMostFacts = 6;
    constexpr int kFactLookBack = 2;
    const std::vector<int>& candidates = conditions_.about(value);
    int used = 0;
    for (auto known = std::make_reverse_iterator(std::ranges::upper_bound(candidates, context));
         known != candidates.rend() && used < kMostFacts; ++known) {
        if (!conditions_.holdsIn(*known, context)) continue;
        ++used;
        const Context& learned = conditions_[*known];
        if (learned.isIndexCheck) values = program_.apply(RangeOp::AtLeast, values, program_.constant(0));
        for (const Fact& fact : learned.facts) {
            if (fact.left != value && fact.right != value) continue;
            const Value other = fact.left == value ? fact.right : fact.left;
            // At the end of the look-back, only bounds that need no further look are used.
            const ir::Node& bound = function_[other];
            const RangeId limit = depth > 0 ? range(other, learned.parent, std::min(depth - 1, kFactLookBack))
                                  : ir::isUnplaced(bound.op) ? ofLaunchValue(bound)
                                                             : atDefinition_[other];
            if (limit >= 0) values = program_.satisfying(values, fact.comparison, limit, fact.left != value);
        }
    }
    return values;
}

bool ValueRanges::isOrdered(Value left, Value right, bool orEqual, int context) const {
    const auto says = [&](const Fact& fact) {
        return fact.left == left && fact.right == right &&
               (fact.comparison == Op::Less || (orEqual && fact.comparison == Op::LessOrEqual));
    };
    return std::ranges::any_of(conditions_.about(function_[left].op == Op::Constant ? right : left), [&](int known) {
        return conditions_.holdsIn(known, context) && std::ranges::any_of(conditions_[known].facts, says);
    });
}

RangeId ValueRanges::possibility(Value condition, bool truth, int context, int depth) {
    const ir::Node& node = function_[condition];
    if (ir::isComparison(node.op) && ir::isInteger(function_[node.args[0]].type)) {
        const Fact fact = factOf(node, truth);
        if (ir::isOrdering(fact.comparison) && isOrdered(fact.right, fact.left, fact.comparison == Op::Less, context))
            return program_.none();
        const RangeId left = of(fact.left, context);
        return program_.satisfying(left, fact.comparison, of(fact.right, context));
    }
    if (depth > 0 && node.op == Op::Not) return possibility(node.args[0], !truth, context, depth - 1);
    if (depth == 0 || (node.op != Op::And && node.op != Op::Or)) return program_.constant(0);
    const RangeId first = possibility(node.args[0], truth, context, depth - 1);
    return program_.apply(truth == (node.op == Op::And) ? RangeOp::When : RangeOp::Hull, first,
                          possibility(node.args[1], truth, context, depth - 1));
}

RangeId ValueRanges::possibility(Value condition, bool truth, int context) {
    constexpr int kDeepestCondition = 8;
    return program_.apply(RangeOp::When, possibility(condition, truth, context, kDeepestCondition),
                          reachability(context));
}

RangeId ValueRanges::reachability(int context) {
    if (context == Conditions::kRoot) return program_.constant(0);
    if (const auto known = reachability_.find(context); known != reachability_.end()) return known->second;
    const Context& learned = conditions_[context];
    return reachability_[context] = learned.condition ? possibility(learned.condition, learned.truth, learned.parent)
                                                      : reachability(learned.parent);
}

}  // namespace bytelift::analysis
