#include "passes/loop_copier.hpp"

namespace bytelift::passes {

using analysis::CountedLoop;
using ir::Op;
using ir::Value;
using ir::Values;

void LoopCopier::open(const CountedLoop& counted, const Values& state) {
    define(old()[counted.loop].carried, state);
    copy(counted.opening);
}

Value LoopCopier::test(const CountedLoop& counted, const Values& state) {
    const Value counter = state[old()[counted.counter].immediate];
    const Value bound = lookUp(counted.bound);
    const Op comparison = counted.includesBound ? Op::LessOrEqual : Op::Less;
    return counted.step > 0 ? build().binary(comparison, counter, bound) : build().binary(comparison, bound, counter);
}

Values LoopCopier::iterate(const CountedLoop& counted, const Values& state) {
    open(counted, state);
    copy(counted.work);
    return lookUp(old()[counted.next].args);
}

bool LoopCopier::finish(const CountedLoop& counted, const Values& state) {
    open(counted, state);
    return rewrite(counted.exit);
}

Value LoopCopier::iterationsOf(const CountedLoop& counted, Value start) {
    const auto wide = [&](Value value) { return build().convert(lookUp(value), ir::Type::Long); };
    const auto number = [&](std::int64_t value) { return build().constant(ir::Type::Long, value); };
    start = start ? build().convert(start, ir::Type::Long) : wide(counted.start);
    const Value bound = wide(counted.bound);
    const Value distance =
        counted.step > 0 ? build().exact(Op::Subtract, bound, start) : build().exact(Op::Subtract, start, bound);
    const std::int64_t stride = std::abs(counted.step);
    return build().exact(Op::Divide,
                         build().exact(Op::Add, distance, number(counted.includesBound ? stride : stride - 1)),
                         number(stride));
}

Value LoopCopier::tripsOf(const CountedLoop& counted, Value start) {
    if (!start) start = lookUp(counted.start);
    if (counted.step == 1 && !counted.includesBound)
        return build().binary(Op::Subtract, build().binary(Op::Max, lookUp(counted.bound), start), start);
    const Value none = build().constant(ir::Type::Long, 0);
    return build().convert(build().binary(Op::Max, iterationsOf(counted, start), none), ir::Type::Int);
}

Value LoopCopier::spell(const analysis::Affine& form, ir::Type type) {
    Value sum = build().constant(type, 0);
    for (const auto& [product, coefficient] : form.terms) {
        Value term = build().constant(type, coefficient);
        for (const Value atom : product) term = build().binary(Op::Multiply, term, build().convert(lookUp(atom), type));
        sum = build().binary(Op::Add, sum, term);
    }
    return sum;
}

}  // namespace bytelift::passes
