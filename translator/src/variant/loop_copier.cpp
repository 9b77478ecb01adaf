#include "variant/loop_copier.hpp"

namespace bytelift::variant {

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
    return copyNode(counted.exit);
}

Value LoopCopier::iterationsOf(const CountedLoop& counted) {
    const auto wide = [&](Value value) { return build().convert(lookUp(value), ir::Type::Long); };
    const auto number = [&](std::int64_t value) { return build().constant(ir::Type::Long, value); };
    const Value start = wide(counted.start);
    const Value bound = wide(counted.bound);
    const Value distance =
        counted.step > 0 ? build().exact(Op::Subtract, bound, start) : build().exact(Op::Subtract, start, bound);
    const std::int64_t stride = std::abs(counted.step);
    return build().exact(Op::Divide,
                         build().exact(Op::Add, distance, number(counted.includesBound ? stride : stride - 1)),
                         number(stride));
}

}  // namespace bytelift::variant
