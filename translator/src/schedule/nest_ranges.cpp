#include "schedule/nest_ranges.hpp"

namespace bytelift::schedule {

using analysis::CountedLoop;
using analysis::RangeOp;
using ir::Op;
using ir::Value;

RangeId NestRanges::of(Value value) {
    if (const auto known = ranges_.find(value); known != ranges_.end()) return known->second;
    return ranges_[value] = compute(value);
}

RangeId NestRanges::compute(Value value) {
    const ir::Node& node = kernel_[value];
    if (node.op == Op::Input || node.op == Op::GlobalSize || node.op == Op::Constant) {
        if (node.type == ir::Type::Int) return analysis::Formula{node.op, node.immediate}.range(program_);
        return node.op == Op::Constant ? program_.constant(node.immediate) : program_.all(node.type);
    }
    if (node.op == Op::Coordinate) {
        const RangeId last = program_.plus(draft_.space.axes.at(node.immediate).extent.range(program_), -1);
        return program_.apply(RangeOp::Hull, program_.constant(0), last);
    }
    if (node.op == Op::Load) return program_.constant(ir::valuesOf(draft_.memories[node.memory].buffer.element));
    if (const auto counted = node.op == Op::Carried ? analysis::asCountedLoop(kernel_, node.owner) : std::nullopt;
        counted && counted->counter == value) {
        const std::int64_t gap = counted->includesBound ? 0 : counted->step > 0 ? -1 : 1;
        const RangeId start = of(counted->start);
        return program_.apply(RangeOp::Hull, start, program_.plus(of(counted->bound), gap));
    }
    if (!ir::isPure(node.op)) return program_.all(node.type);
    return program_.transfer(kernel_, value, [&](Value arg) { return of(arg); });
}

RangeId NestRanges::of(const analysis::Affine& form) {
    return program_.evaluate(form, [&](Value atom) { return of(atom); });
}

RangeId NestRanges::distance(Value from, Value to, int depth) {
    for (const bool isEnd : {true, false}) {
        const ir::Node& node = kernel_[isEnd ? to : from];
        if (depth == 0 || node.op != (isEnd ? Op::Min : Op::Max)) continue;
        const auto with = [&](Value arg) {
            return isEnd ? distance(from, arg, depth - 1) : distance(arg, to, depth - 1);
        };
        const RangeId first = with(node.args[0]);
        return program_.apply(RangeOp::Min, first, with(node.args[1]));
    }
    const analysis::Affine difference = forms_.of(to).minus(forms_.of(from));
    if (difference.isExact) return of(difference);
    const RangeId end = of(to);
    return program_.apply(RangeOp::Subtract, end, of(from));
}

RangeId NestRanges::iterationsOver(const CountedLoop& counted, RangeId distance) {
    const std::int64_t stride = std::abs(counted.step);
    const RangeId rounded = program_.plus(distance, counted.includesBound ? stride : stride - 1);
    return program_.apply(RangeOp::Max, program_.apply(RangeOp::Divide, rounded, program_.constant(stride)),
                          program_.constant(0));
}

RangeId NestRanges::tripsOf(const CountedLoop& counted) {
    return iterationsOver(counted, counted.step > 0 ? distance(counted.start, counted.bound, 2)
                                                    : distance(counted.bound, counted.start, 2));
}

RangeId NestRanges::spanOf(const CountedLoop& counted) {
    const RangeId start = of(counted.start);
    const RangeId bound = of(counted.bound);
    return iterationsOver(counted, counted.step > 0 ? program_.apply(RangeOp::Subtract, bound, start)
                                                    : program_.apply(RangeOp::Subtract, start, bound));
}

Separation NestRanges::separationOf(const analysis::Distance& distance, const CountedLoop* loop, RangeId trips) {
    Separation separation{.offset = of(distance.offset)};
    for (const analysis::Distance::Term& term : distance.terms) {
        RangeId stride = of(term.stride);
        RangeId values = of(term.atom);
        if (term.alsoCovers) values = program_.apply(RangeOp::Hull, values, of(term.alsoCovers));
        if (loop != nullptr && term.atom == loop->counter && !term.alsoCovers) {
            stride = program_.apply(RangeOp::Multiply, stride, program_.constant(loop->step));
            values = program_.apply(RangeOp::Hull, program_.constant(0), program_.plus(trips, -1));
        }
        separation.terms.push_back({stride, values});
    }
    return separation;
}

}  // namespace bytelift::schedule
