#include "lift/checks.hpp"

#include <utility>

#include "lift/exceptions.hpp"

namespace bytelift::lift {

bool isUnchecked(const Machine& machine) {
    return machine.options.unchecked && !isInTry(machine);
}

void checkIndex(Machine& machine, Value index, Value length) {
    checkIndex(machine, index, length, [&](std::vector<Value>& operands) {
        operands = {index};
        if (isInTry(machine)) operands.push_back(length);
        return exceptionRecipe("java/lang/ArrayIndexOutOfBoundsException",
                               {textRecipe("Index "), operandRecipe(0, Primitive::Int),
                                textRecipe(" out of bounds for length "), operandRecipe(1, Primitive::Int)});
    });
}

void checkIndex(Machine& machine, Value index, Value length, const MakeRecipe& exception) {
    ir::Builder& build = machine.build();
    if (isUnchecked(machine) || build.verdict(Op::CheckIndex, {index, length}) == true) return;
    std::vector<Value> operands;
    Recipe recipe = exception(operands);
    // A CheckIndex records the index and the length, and nothing else.
    if (operands != std::vector{index} || isInTry(machine)) {
        return require(
            machine,
            build.both(build.binary(Op::LessOrEqual, build.integer(0), index), build.binary(Op::Less, index, length)),
            exception);
    }
    if (!build.check(Op::CheckIndex, {index, length}, machine.sites.add(std::move(recipe), 2))) throw DeadEnd{};
}

void require(Machine& machine, Value condition, const MakeRecipe& exception) {
    if (machine.build().truthOf(condition) == true) return;
    std::vector<Value> operands;
    Recipe recipe = exception(operands);
    if (requireOrCatch(machine, condition, recipe, operands)) return;
    if (!machine.check(condition, std::move(recipe), std::move(operands))) throw DeadEnd{};
}

void fail(Machine& machine, const MakeRecipe& exception) {
    require(machine, machine.build().boolean(false), exception);
    internalError("a failure was passed over");
}

}  // namespace bytelift::lift
