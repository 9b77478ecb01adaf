#include "lift/machine.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "lift/exceptions.hpp"
#include "lift/recipes.hpp"
#include "support/work.hpp"

namespace bytelift::lift {

namespace {

std::size_t stepsToCopy(const JavaFrame& frame) {
    return (sizeof frame + frame.className.size() + frame.method.size() + frame.file.size()) / 8;
}

}  // namespace

void illTyped() {
    badInput("the bytecode is ill-typed");
}

Machine::Machine(classfile::Repository& repository, Knowledge& learned, HostFacts* facts, LiftOptions liftOptions)
    : classes(repository),
      knowledge(learned),
      options(liftOptions),
      host(learned, facts, module),
      active{ir::Builder(module.kernel, liftOptions.fastMath), {}, {}, {}} {}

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

void Machine::forEachLiveReference(const std::function<void(const Operand&)>& visit) {
    std::set<int> seen{kWorkItemCell};
    std::vector<int> pending{kWorkItemCell};
    const auto scan = [&](const std::vector<Operand>& operands) {
        spend(1 + operands.size() / 4);
        for (const Operand& root : operands) {
            if (!root.isReference()) continue;
            forEachOperand(root, [&](const Operand& operand) {
                if (operand.isReference()) visit(operand);
                for (const Referent& referent : operand.referents) {
                    if (referent.kind == Referent::Kind::Cell && seen.insert(referent.id).second)
                        pending.push_back(referent.id);
                }
            });
        }
    };
    scan(active.held);
    for (const Frame& each : active.frames) {
        scan(each.locals);
        scan(each.stack);
    }
    while (!pending.empty()) {
        const auto cell = active.cells.find(pending.back());
        pending.pop_back();
        if (cell != active.cells.end()) scan(cell->second);
    }
}

void Machine::dropDeadCells() {
    if (active.cells.size() == active.cells.count(kWorkItemCell)) return;
    std::set<int> live{kWorkItemCell};
    forEachLiveReference([&](const Operand& operand) {
        for (const Referent& referent : operand.referents) {
            if (referent.kind == Referent::Kind::Cell) live.insert(referent.id);
        }
    });
    std::erase_if(active.cells, [&](const auto& cell) { return !live.contains(cell.first); });
}

void Machine::countInstruction() {
    constexpr std::uint64_t kStepsPerInstruction = 30;
    constexpr std::uint64_t kStepsPerNode = 100;
    ++instructionsLifted;
    const int nodes = build().function().size();
    const int built = nodes - std::exchange(active.nodesCounted, nodes);
    nodesLifted += active.mustBePure ? 0 : built;
    spend(kStepsPerInstruction + kStepsPerNode * built);
}

void Machine::updatePosition() {
    const Frame& top = frame();
    const classfile::ClassFile& owner = *top.method->owner;
    // Our stand-ins for JDK methods have no lines that a user could look up.
    if (owner.name.starts_with("dev/bytelift/library/")) {
        position_ = top.callerPosition;
    } else {
        const int line = top.current().line;
        const auto [entry, isNew] =
            positions_.try_emplace({top.callerPosition, top.method, line}, module.positions.size());
        if (isNew) {
            module.positions.push_back({{owner.name, top.method->name, owner.sourceFile, line}, top.callerPosition});
            spend(stepsToCopy(module.positions.back().frame));
        }
        position_ = entry->second;
    }
    build().setPosition(position_);
}

std::vector<JavaFrame> Machine::javaStack() const {
    std::vector<JavaFrame> stack;
    for (int at = position_; at >= 0; at = module.positions[at].caller) stack.push_back(module.positions[at].frame);
    return stack;
}

int Machine::addFailureSite(Recipe recipe, std::size_t operandCount) {
    if (operandCount > FailureRecord::kMaxOperands)
        overLimit("this exception is built from too many values", "Shorten its message.");
    module.interface.failureSites.push_back({std::move(recipe), static_cast<int>(operandCount), javaStack()});
    for (const JavaFrame& each : module.interface.failureSites.back().stack) spend(stepsToCopy(each));
    return static_cast<int>(module.interface.failureSites.size()) - 1;
}

bool Machine::isUnchecked() const {
    return options.unchecked && !isInTry(*this);
}

void Machine::checkIndex(Value index, Value length) {
    checkIndex(index, length, [&](std::vector<Value>& operands) {
        operands = {index};
        if (isInTry(*this)) operands.push_back(length);
        return exceptionRecipe("java/lang/ArrayIndexOutOfBoundsException",
                               {textRecipe("Index "), operandRecipe(0, Primitive::Int),
                                textRecipe(" out of bounds for length "), operandRecipe(1, Primitive::Int)});
    });
}

void Machine::checkIndex(Value index, Value length, const MakeRecipe& exception) {
    if (isUnchecked() || build().verdict(Op::CheckIndex, {index, length}) == true) return;
    std::vector<Value> operands;
    Recipe recipe = exception(operands);
    // A CheckIndex records the index and the length, and nothing else.
    if (operands != std::vector{index} || isInTry(*this)) {
        return require(build().both(build().binary(Op::LessOrEqual, build().integer(0), index),
                                    build().binary(Op::Less, index, length)),
                       exception);
    }
    if (!build().check(Op::CheckIndex, {index, length}, addFailureSite(std::move(recipe), 2))) throw DeadEnd{};
}

void Machine::require(Value condition, const MakeRecipe& exception) {
    if (build().truthOf(condition) == true) return;
    std::vector<Value> operands;
    Recipe recipe = exception(operands);
    if (requireOrCatch(*this, condition, recipe, operands)) return;
    if (!check(condition, std::move(recipe), std::move(operands))) throw DeadEnd{};
}

bool Machine::check(Value condition, Recipe recipe, std::vector<Value> operands) {
    const int site = addFailureSite(std::move(recipe), operands.size());
    operands.insert(operands.begin(), condition);
    return build().check(Op::Check, std::move(operands), site);
}

void Machine::fail(const MakeRecipe& exception) {
    require(build().boolean(false), exception);
    internalError("a failure was passed over");
}

void Machine::unreachable() {
    check(build().boolean(false),
          exceptionRecipe("java/lang/InternalError", {textRecipe("the kernel's objects changed during the launch")}),
          {});
    throw DeadEnd{};
}

}  // namespace bytelift::lift
