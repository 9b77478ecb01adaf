#include "lift/machine.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "support/work.hpp"

namespace bytelift::lift {

void illTyped() {
    badInput("the bytecode is ill-typed");
}

Machine::Machine(classfile::Repository& repository, Knowledge& knowledge, HostFacts* facts,
                 const LiftOptions& liftOptions)
    : classes(repository),
      options(liftOptions),
      numberings(knowledge.numberings),
      guesses(knowledge.guesses),
      libraryCosts(knowledge.libraryCosts),
      host(numberings, guesses, options.names, facts, module),
      active(module.kernel, options.fastMath) {}

Operand Machine::defaultValue(const std::string& descriptor) {
    const auto type = classfile::primitiveOf(descriptor);
    return type ? primitive(build().constant(ir::computationalType(*type), 0)) : reference({});
}

Value Machine::denotes(const Operand& operand, const Referent& referent) {
    return operand.referents.size() == 1 ? build().boolean(true) : build().equals(operand.value, tagOf(referent));
}

std::vector<Operand>& Machine::contentsOf(int cell) {
    const auto found = active.cells.find(cell);
    if (found != active.cells.end()) return found->second;
    // Only a function of its own lacks this cell, and its caller then expands the method instead.
    if (cell == kWorkItemCell) unsupported("a pure function cannot use the work item's state", "");
    unreachable();
}

void Machine::countInstruction() {
    constexpr std::uint64_t kStepsPerInstruction = 30;
    constexpr std::uint64_t kStepsPerNode = 100;
    ++instructionsLifted_;
    const int built = active.takeNewNodes();
    nodesLifted_ += active.mustBePure ? 0 : built;
    spend(kStepsPerInstruction + kStepsPerNode * built);
}

void Machine::updatePosition() {
    const Frame& top = frame();
    positions.moveTo(*top.method, top.current().line, top.callerPosition);
    build().setPosition(positions.current());
}

bool Machine::check(Value condition, Recipe recipe, std::vector<Value> operands) {
    const int site = sites.add(std::move(recipe), operands.size());
    operands.insert(operands.begin(), condition);
    return build().check(Op::Check, std::move(operands), site);
}

bool Machine::checkTranslated(Value condition, Untranslated code, Recipe recipe) {
    return build().check(Op::Check, {condition}, sites.addUntranslated(std::move(code), std::move(recipe)));
}

void Machine::unreachable() {
    check(build().boolean(false), unreachableRecipe(), {});
    throw DeadEnd{};
}

}  // namespace bytelift::lift
