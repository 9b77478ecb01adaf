#include "lift/recipes.hpp"

#include <algorithm>
#include <span>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/class_tests.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

constexpr int kLargestRecipe = 500;

Recipe record(Value value, Primitive type, std::vector<Value>& operands) {
    // The alternatives of a choice often share values.
    const auto known = std::ranges::find(operands, value);
    const auto index = static_cast<int>(known - operands.begin());
    if (known == operands.end()) operands.push_back(value);
    return operandRecipe(index, type);
}

/// For a recipe whose operands are numbered among the parts of `referent`.
Recipe withOperandsOf(Recipe recipe, const Referent& referent, std::vector<Value>& operands) {
    if (recipe.kind == Recipe::Kind::Operand) return record(referent.part(recipe.index), recipe.type, operands);
    for (Recipe& part : recipe.parts) part = withOperandsOf(std::move(part), referent, operands);
    return recipe;
}

Recipe recipeOfDeferred(Machine& machine, const Referent& referent, std::vector<Value>& operands) {
    const DeferredCall& call = machine.numberings.deferredCalls[referent.id];
    if (machine.guesses.lostSuppressions.contains(machine.numberings.originOf(referent.id))) {
        unsupported("the device does not keep all the exceptions that this one may suppress",
                    "Catch it in the kernel, or close each resource in a finally block.");
    }
    Recipe recipe{
        .kind = call.kind, .owner = call.method.owner, .text = call.method.name, .descriptor = call.method.descriptor};
    if (call.recipe >= 0) recipe = withOperandsOf(machine.numberings.recipe(call.recipe), referent, operands);
    for (std::size_t at = 0; at < call.argumentTypes.size(); ++at)
        recipe.parts.push_back(recipeOf(machine, referent.parts[at], call.argumentTypes[at], operands));
    for (const Operand& suppressed : std::span(referent.parts).last(call.suppressed)) {
        recipe = {.kind = Recipe::Kind::Call,
                  .owner = "java/lang/Throwable",
                  .text = "addSuppressed",
                  .descriptor = "(Ljava/lang/Throwable;)V",
                  .parts = {std::move(recipe), recipeOf(machine, suppressed, "", operands)}};
    }
    return recipe;
}

Recipe recipeOfReferent(Machine& machine, const Referent& referent, std::vector<Value>& operands) {
    switch (referent.kind) {
    case Kind::Null: return {};
    case Kind::Text: return textRecipe(machine.numberings.strings[referent.id]);
    case Kind::Fixed: return {.kind = Recipe::Kind::Host, .index = referent.id};
    case Kind::Heap:
        return {.kind = Recipe::Kind::HeapObject, .parts = {record(referent.part(0), Primitive::Int, operands)}};
    case Kind::View: return recipeOf(machine, referent.parts.at(1), "", operands);
    case Kind::Deferred: return recipeOfDeferred(machine, referent, operands);
    default: break;
    }
    const std::string className = classesOf(machine, referent).at(0);
    if (const auto boxed = classfile::boxedPrimitive(className); boxed && referent.kind == Kind::Immutable)
        return record(referent.part(1), *boxed, operands);
    unsupported("a " + classfile::sourceName(classfile::descriptorOfClass(className)) +
                    " that lives on the device cannot be part of a message or exception",
                "Pass its primitive values one by one.");
}

/// Takes the present contents of a varargs array, which the kernel may change or drop afterwards.
Operand withArrayContents(Machine& machine, Operand operand) {
    const Referent* cell = operand.sole(Kind::Cell);
    const std::string className = cell == nullptr ? "" : classesOf(machine, *cell)[0];
    if (!classfile::isArray(className)) return operand;
    const std::vector<Operand>& elements = machine.contentsOf(cell->id);
    const DeferredCall array{
        Recipe::Kind::Array, {className, "", ""}, std::vector(elements.size(), className.substr(1)), className};
    return Machine::reference(
        {.kind = Kind::Deferred, .id = machine.numberings.deferredCalls.intern(array), .parts = elements});
}

}  // namespace

Recipe recipeOf(Machine& machine, const Operand& operand, const std::string& descriptor, std::vector<Value>& operands) {
    if (!operand.isReference())
        return record(operand.value, classfile::primitiveOf(descriptor).value_or(Primitive::Int), operands);
    if (operand.referents.size() == 1) return recipeOfReferent(machine, operand.referents[0], operands);
    ir::Builder& build = machine.build();
    Value selector = build.integer(0);
    for (int at = 1; at < std::ssize(operand.referents); ++at)
        selector = build.select(machine.denotes(operand, operand.referents[at]), build.integer(at), selector);
    Recipe choice{.kind = Recipe::Kind::Choice, .parts = {record(selector, Primitive::Int, operands)}};
    for (const Referent& referent : operand.referents)
        choice.parts.push_back(recipeOfReferent(machine, referent, operands));
    return choice;
}

Operand literal(Machine& machine, const std::string& text) {
    return Machine::reference({.kind = Kind::Text, .id = machine.numberings.strings.intern(text)});
}

Operand defer(Machine& machine, const DeferredCall& call, std::vector<Operand> arguments) {
    int size = 0;
    for (Operand& argument : arguments) {
        argument = withArrayContents(machine, std::move(argument));
        forEachOperand(argument, [&](const Operand&) { ++size; });
    }
    if (size > kLargestRecipe) overLimit("this text is built from too many pieces", kShortMessageAdvice);
    return Machine::reference({.kind = Kind::Deferred,
                               .id = machine.numberings.deferredCalls.intern(call),
                               .parts = std::move(arguments),
                               .isException = call.isException()});
}

DeferredCall describeCall(Machine& machine, const MemberRef& method, std::size_t argumentCount) {
    classfile::Signature signature = classfile::parseSignature(method.descriptor);
    if (argumentCount > signature.parameters.size())
        signature.parameters.insert(signature.parameters.begin(), classfile::descriptorOfClass(method.owner));
    const std::string resultClass =
        method.name == "<init>" ? method.owner : classfile::classOfDescriptor(signature.result);
    const int position = method.name == "<init>" && resultClass != kStringBuilder ? machine.positions.current() : -1;
    return {Recipe::Kind::Call, method, std::move(signature.parameters), resultClass, position};
}

Operand deferCall(Machine& machine, const MemberRef& method, std::vector<Operand> arguments) {
    const DeferredCall call = describeCall(machine, method, arguments.size());
    return defer(machine, call, std::move(arguments));
}

MakeRecipe failingCall(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments) {
    return [&machine, method, arguments](std::vector<Value>& operands) {
        return recipeOf(machine, deferCall(machine, method, arguments), "", operands);
    };
}

void print(Machine& machine, const Operand& call) {
    std::vector<Value> operands;
    Recipe recipe = recipeOf(machine, call, "", operands);
    std::vector<Site>& sites = machine.module.interface.printSites;
    sites.push_back({std::move(recipe), static_cast<int>(operands.size()), machine.positions.javaStack()});
    machine.build().append({.op = Op::Print,
                            .args = std::move(operands),
                            .immediate = std::ssize(sites) - 1,
                            .memory = machine.host.table(Buffer::Kind::PrintLog, Primitive::Int)});
}

Operand substringOf(Machine& machine, const Referent& string, Value start, Value end) {
    ir::Builder& build = machine.build();
    const bool isPart = isSubstring(machine, string);
    const Value offset = isPart ? string.part(1) : build.integer(0);
    return deferCall(
        machine, {classfile::kString, "substring", "(II)Ljava/lang/String;"},
        {isPart ? string.parts[0] : Machine::reference(string), machine.primitive(build.binary(Op::Add, offset, start)),
         machine.primitive(build.binary(Op::Add, offset, end))});
}

bool isSubstring(const Machine& machine, const Referent& referent) {
    if (referent.kind != Kind::Deferred) return false;
    const DeferredCall& call = machine.numberings.deferredCalls[referent.id];
    // A call that is left to the host has not had its range checked.
    return call.method.owner == classfile::kString && call.method.name == "substring" && !call.mayBeNull;
}

void refuseStringBuilder(Machine& machine, const Operand& operand) {
    for (const Referent& referent : operand.referents) {
        if (referent.kind == Kind::Deferred &&
            machine.numberings.deferredCalls[referent.id].resultClass == kStringBuilder) {
            unsupported("a StringBuilder cannot be kept in a variable on the device", kTextAdvice);
        }
    }
}

}  // namespace bytelift::lift
