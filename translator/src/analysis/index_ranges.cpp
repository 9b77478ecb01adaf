// An int equals its affine form after wrap-around. So it lies in any range of that form which fits an int.
#include "analysis/index_ranges.hpp"

#include <algorithm>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

IndexRanges::IndexRanges(const ir::Function& function, const Conditions& conditions, const Variance& variance,
                         ValueRanges& ranges, RangeProgram& program)
    : function_(function),
      conditions_(conditions),
      variance_(variance),
      ranges_(ranges),
      program_(program),
      forms_(function),
      testedWhole_(function, AffineForms::Widening::IfExact, [this](Value value) {
          return varies(value) && std::ranges::any_of(conditions_.about(value),
                                                      [&](int known) { return !conditions_[known].isIndexCheck; });
      }) {
    ir::forEachNode(function, function.body, [&](Value value) {
        if (const auto loop = asSteppedLoop(function, value)) counters_.emplace(loop->counter, *loop);
    });
}

RangeId IndexRanges::of(Value index, int context) {
    constexpr int kMostContexts = 24;
    RangeId values = ranges_.of(index, context);
    if (function_[index].type != ir::Type::Int) return values;
    const auto narrow = [&](RangeId more) { values = more < 0 ? values : program_.intersect(values, more); };
    narrow(byIterations(forms_.of(index), context));
    const Affine& form = testedWhole_.of(index);
    for (int known = context, count = 0; known != Conditions::kRoot && count < kMostContexts;
         known = conditions_[known].parent) {
        ++count;
        if (conditions_[known].isIndexCheck) continue;
        for (const Fact& fact : conditions_[known].facts) narrow(byFact(form, fact, context));
    }
    return values;
}

/// Whether it is the counter of a loop whose test has passed.
bool IndexRanges::isRunning(Value atom, int context) const {
    const auto counter = counters_.find(atom);
    if (counter == counters_.end()) return false;
    return ranges_.hasPassed(counter->second, context);
}

/// Writes each counter whose start varies as `start + step * iterations`. -1 if there is none.
RangeId IndexRanges::byIterations(Affine form, int context) {
    constexpr std::size_t kMostCounters = 4;
    std::map<Value, RangeId> travelled;  // Distance from the start. In `form`, the counter now means this.
    RangeId mayWrap = program_.none();
    while (travelled.size() < kMostCounters) {
        const std::vector<Value> atoms = form.atoms();
        const auto next = std::find_if(atoms.rbegin(), atoms.rend(), [&](Value atom) {
            return !travelled.contains(atom) && isRunning(atom, context) && varies(counters_.at(atom).start) &&
                   !form.strideOf(atom).hasAtom([&](Value factor) { return varies(factor); });
        });
        if (next == atoms.rend()) break;
        const Counting& loop = counters_.at(*next);
        const RangeId last = ranges_.lastIteration(loop, context);
        const RangeId iterations =
            program_.apply(RangeOp::AtMost, program_.constant({0, ir::valuesOf(ir::Type::Long).high}), last);
        travelled[*next] = program_.apply(RangeOp::Multiply, iterations, program_.constant(loop.step));
        const RangeId beyond = program_.plus(ranges_.of(loop.bound, conditions_.at(loop.loop)), loop.step);
        mayWrap = program_.apply(RangeOp::Hull, mayWrap,
                                 program_.apply(RangeOp::Outside, beyond, program_.all(ir::Type::Int)));
        form = form.substituted(*next, forms_.of(loop.start).plus(Affine::atom(*next)));
    }
    if (travelled.empty()) return -1;
    const RangeId values = program_.evaluate(
        form, [&](Value atom) { return travelled.contains(atom) ? travelled.at(atom) : ranges_.of(atom, context); });
    return program_.apply(RangeOp::Hull, program_.wrap(values, ir::valuesOf(ir::Type::Int)),
                          program_.apply(RangeOp::When, program_.all(ir::Type::Int), mayWrap));
}

/// Takes a multiple of `right - left` out of the form, if that removes two or more varying terms. Else -1.
RangeId IndexRanges::byFact(const Affine& form, const Fact& fact, int context) {
    if (!ir::isOrdering(fact.comparison) || function_[fact.left].type != ir::Type::Int) return -1;
    const Affine gap = forms_.of(fact.right).minus(forms_.of(fact.left));
    std::int64_t times = 0;
    int removed = 0;
    for (const auto& [product, coefficient] : gap.terms) {
        if (std::ranges::none_of(product, [&](Value atom) { return varies(atom); })) continue;
        const auto term = form.terms.find(product);
        if (term == form.terms.end()) return -1;
        if (removed++ == 0) times = term->second / coefficient;
        if (term->second != times * coefficient) return -1;
    }
    if (removed < 2) return -1;
    const auto rangeOf = [&](Value value) { return ranges_.of(value, context); };
    const RangeId gaps =
        program_.apply(RangeOp::AtLeast, program_.apply(RangeOp::Subtract, rangeOf(fact.right), rangeOf(fact.left)),
                       program_.constant(fact.comparison == Op::Less ? 1 : 0));
    return program_.wrap(program_.apply(RangeOp::Add, program_.evaluate(form.plus(gap, -times), rangeOf),
                                        program_.apply(RangeOp::Multiply, gaps, program_.constant(times))),
                         ir::valuesOf(ir::Type::Int));
}

}  // namespace bytelift::analysis
