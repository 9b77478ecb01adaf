#include "lift/class_tests.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/checks.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

std::vector<std::string> classesBelow(Machine& machine, const Referent& referent, const std::string& className) {
    std::vector<std::string> classes = classesOf(machine, referent);
    std::erase_if(classes, [&](const std::string& each) { return !machine.classes.isSubtype(each, className); });
    return classes;
}

Value isNullOrInstance(Machine& machine, const Operand& operand, const std::string& className) {
    return holdsFor(machine, operand, [&](const Referent& referent) {
        const bool isFromHost =
            referent.kind == Kind::Fixed && machine.host[referent.id].kind != HostPath::Kind::Receiver;
        if (className == classfile::kObject ||
            (isFromHost && machine.classes.isSubtype(classfile::classOfDescriptor(machine.host[referent.id].descriptor),
                                                     className))) {
            return machine.build().boolean(true);
        }
        const std::vector<std::string> passing = classesBelow(machine, referent, className);
        if (passing.size() == classesOf(machine, referent).size()) return machine.build().boolean(true);
        return machine.build().binary(Op::Or, isNull(machine, referent, false),
                                      hasClassAmong(machine, referent, passing));
    });
}

/// Without the referents that a test of the class has ruled out.
Operand narrowedTo(Machine& machine, Operand operand, const std::string& className) {
    if (operand.referents.size() == 1) return operand;
    std::erase_if(operand.referents, [&](const Referent& referent) {
        return referent.kind != Kind::Null && referent.kind != Kind::Heap &&
               classesBelow(machine, referent, className).empty();
    });
    if (operand.referents.empty()) machine.unreachable();
    if (operand.referents.size() == 1) operand.value = {};
    return operand;
}

/// The name of the class of the non-null `operand`.
Recipe classNameRecipe(Machine& machine, const Operand& operand, std::vector<Value>& operands, bool withDots) {
    ir::Builder& build = machine.build();
    Recipe choice{.kind = Recipe::Kind::Choice,
                  .parts = {operandRecipe(static_cast<int>(operands.size()), Primitive::Int)}};
    Value selector = build.integer(0);
    for (const Referent& referent : operand.referents) {
        for (const std::string& name : classesOf(machine, referent)) {
            const Value applies =
                build.binary(Op::And, machine.denotes(operand, referent), hasClassAmong(machine, referent, {name}));
            selector = build.select(applies, build.integer(std::ssize(choice.parts) - 1), selector);
            choice.parts.push_back(textRecipe(withDots ? dotted(name) : name));
        }
    }
    operands.push_back(selector);
    return choice;
}

}  // namespace

std::vector<std::string> classesOf(Machine& machine, const Referent& referent) {
    const Numberings& numberings = machine.numberings;
    switch (referent.kind) {
    case Kind::Null: return {};
    case Kind::Fixed: return machine.host.classesAt(referent.id);
    case Kind::GridRow: return {machine.host.classesAt(referent.id).at(0).substr(referent.level)};
    case Kind::LocalAtomic: return {classfile::classOfDescriptor(machine.host[referent.id].descriptor.substr(1))};
    case Kind::Scratch: return {numberings.allocations[referent.id].className};
    case Kind::Cell: return {numberings.allocations[numberings.cells[referent.id].first].className};
    case Kind::View:
    case Kind::Arena:
    case Kind::Immutable: return {numberings.strings[referent.id]};
    case Kind::Lambda: return {numberings.lambdas[referent.id].className};
    case Kind::Text: return {classfile::kString};
    case Kind::ClassObject: return {"java/lang/Class"};
    case Kind::Deferred:
        if (numberings.deferredCalls[referent.id].resultClass.empty())
            unsupported("the device does not know the class of this exception", kOnlyThrowAdvice);
        return {numberings.deferredCalls[referent.id].resultClass};
    case Kind::Unbuilt: illTyped();
    case Kind::Heap: break;
    }
    if (referent.exactClass >= 0) return {numberings.strings[referent.exactClass]};
    std::set<std::string> classes;
    for (const PathId origin : referent.origins) {
        for (std::string& name : machine.host.classesAt(origin)) classes.insert(std::move(name));
    }
    return {classes.begin(), classes.end()};
}

Value hasClassAmong(Machine& machine, const Referent& referent, const std::vector<std::string>& classNames) {
    ir::Builder& build = machine.build();
    if (classNames.empty() || classNames.size() == classesOf(machine, referent).size())
        return build.boolean(!classNames.empty());
    const Value id =
        loadInvariant(machine, machine.host.table(Buffer::Kind::ClassIds, Primitive::Int), referent.part(0));
    Value matches = build.boolean(false);
    for (const std::string& name : classNames)
        matches = build.binary(Op::Or, matches, build.equals(id, machine.host.classId(name)));
    return matches;
}

Operand classObject(Machine& machine, const std::string& className) {
    machine.guesses.addClassObject(className);
    const Value number = machine.build().integer(machine.numberings.strings.intern(className));
    return Machine::reference({.kind = Kind::ClassObject, .parts = {machine.primitive(number)}});
}

Operand classObjectOf(Machine& machine, const Operand& operand, bool declaringEnum) {
    return machine.forEachReferent(operand, [&](const Referent& referent) {
        if (referent.kind == Kind::View)
            unsupported("the device does not know the exact class of a view that the kernel has made",
                        "Use instanceof.");
        if (referent.kind == Kind::Lambda) return classObject(machine, ";lambda" + std::to_string(referent.id));
        std::vector<Case> cases;
        for (const std::string& name : classesOf(machine, referent)) {
            cases.push_back({hasClassAmong(machine, referent, {name}), [&machine, name, declaringEnum] {
                                 if (!declaringEnum) return classObject(machine, name);
                                 const std::string& parent = machine.classes.require(name).superName;
                                 return classObject(machine, parent == "java/lang/Enum" ? name : parent);
                             }});
        }
        return machine.branch(cases);
    });
}

Value isInstance(Machine& machine, const Operand& operand, const std::string& className) {
    return holdsFor(machine, operand, [&](const Referent& referent) {
        const Value exists = machine.build().unary(Op::Not, isNull(machine, referent, true));
        return machine.build().binary(Op::And, exists,
                                      hasClassAmong(machine, referent, classesBelow(machine, referent, className)));
    });
}

Operand checkCast(Machine& machine, Operand operand, const std::string& className) {
    for (const Referent& referent : operand.referents) {
        if (machine.host.hasFacts() || (referent.kind != Kind::Fixed && referent.kind != Kind::Heap)) continue;
        for (const PathId path : referent.kind == Kind::Fixed ? std::vector{referent.id} : referent.origins) {
            const std::string known = machine.host.classesAt(path)[0];
            if (path != kReceiverPath && known != className && machine.classes.isSubtype(className, known))
                machine.host.trustCast(path, className);
        }
    }
    require(machine, isNullOrInstance(machine, operand, className), [&](std::vector<Value>& operands) {
        return Recipe{.kind = Recipe::Kind::BadCast,
                      .owner = className,
                      .parts = {classNameRecipe(machine, operand, operands, false)}};
    });
    return narrowedTo(machine, std::move(operand), className);
}

Operand checkArrayStore(Machine& machine, const Operand& operand, const std::string& arrayClass) {
    const std::string element = classfile::classOfDescriptor(arrayClass.substr(1));
    require(machine, isNullOrInstance(machine, operand, element), [&](std::vector<Value>& operands) {
        return exceptionRecipe("java/lang/ArrayStoreException", {classNameRecipe(machine, operand, operands, true)});
    });
    return element == classfile::kObject ? operand : narrowedTo(machine, operand, element);
}

}  // namespace bytelift::lift
