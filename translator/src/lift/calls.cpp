#include "lift/calls.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/allocation.hpp"
#include "lift/class_tests.hpp"
#include "lift/fields.hpp"
#include "lift/intrinsics.hpp"
#include "lift/lambdas.hpp"
#include "lift/method.hpp"
#include "lift/outlining.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/stack.hpp"
#include "lift/untranslated.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using classfile::Opcode;
using classfile::Resolved;
using Kind = Referent::Kind;

Operand run(Machine& machine, const Resolved& target, const MemberRef& named, std::vector<Operand> arguments) {
    if (target.owner != named.owner || named.name == "clone" || named.name == "hashCode") {
        if (std::optional<Operand> result =
                tryIntrinsic(machine, {target.owner, named.name, named.descriptor}, arguments))
            return std::move(*result);
    }
    if (target.member == nullptr) {
        if (!target.owner.starts_with("java/")) classfile::missingClass(target.owner);
        unsupported(
            dotted(named.owner) + "." + named.name + "() is not built in, and its class is not on the class path",
            "Run the kernel from Java, which has the JDK's classes at hand, or write the method yourself.");
    }
    const Member& method = *target.member;
    if (arguments.size() !=
        classfile::parseSignature(method.descriptor).parameters.size() + (method.is(classfile::kStatic) ? 0 : 1))
        illTyped();
    if (method.descriptor.ends_with(")V") &&
        machine.options.names.annotationOf(method, NameTable::Role::SkippedMethod) != nullptr)
        return {};
    for (const Operand& argument : arguments) refuseStringBuilder(machine, argument);
    if (method.is(classfile::kStatic)) noteInitialized(machine, target.owner);
    return callFunctionOrExpand(machine, method, std::move(arguments));
}

bool cannotBeOverridden(const Member* method) {
    return method != nullptr &&
           (method->is(classfile::kPrivate) || method->is(classfile::kFinal) || method->owner->is(classfile::kFinal));
}

Operand dispatch(Machine& machine, const MemberRef& method, const Referent& receiver, std::vector<Operand> arguments) {
    arguments[0] = Machine::reference(receiver);
    if (receiver.kind == Kind::Lambda && implementsMethod(machine, receiver, method))
        return invokeLambda(machine, method, std::move(arguments));

    std::map<MemberRef, std::pair<Resolved, std::vector<std::string>>> targets;
    for (const std::string& name : classesOf(machine, receiver)) {
        if (receiver.isOnHost() && !classfile::isArray(name) && !name.starts_with("java/"))
            machine.classes.require(name);
        // A cast has ruled out the other classes. Without facts, the hierarchy of the JDK's classes is unknown.
        if (!machine.classes.isSubtype(name, method.owner) &&
            (machine.host.hasFacts() || !method.owner.starts_with("java/")))
            continue;
        Resolved target = machine.classes.selectMethod(name, method);
        auto& [resolved, classes] = targets[{target.owner, method.name, method.descriptor}];
        resolved = std::move(target);
        classes.push_back(name);
    }
    std::vector<Case> cases;
    for (const auto& entry : targets) {
        const auto& target = entry.second;
        cases.push_back(
            {targets.size() == 1 ? machine.build().boolean(true) : hasClassAmong(machine, receiver, target.second),
             [&] {
                 std::vector<Operand> narrowed = arguments;
                 if (receiver.kind == Kind::Heap && target.second.size() == 1)
                     narrowed[0].referents[0].exactClass = machine.numberings.strings.intern(target.second[0]);
                 return run(machine, target.first, method, std::move(narrowed));
             }});
    }
    return machine.branch(cases);
}

void finishConstruction(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments) {
    const Operand unbuilt = arguments[0];
    arguments.erase(arguments.begin());
    const Operand object = construct(machine, constructor, std::move(arguments));
    for (std::vector<Operand>* operands : {&machine.frame().stack, &machine.frame().locals}) {
        std::ranges::replace_if(
            *operands, [&](const Operand& each) { return areIdentical(each, unbuilt); }, object);
    }
}

}  // namespace

void noteInitialized(Machine& machine, const std::string& className) {
    if (className.starts_with("java/") || isStandIn(className)) return;
    const auto hasInitializer = [&](const std::string& name) {
        const classfile::ClassFile* type = name.starts_with("java/") ? nullptr : machine.classes.find(name);
        return type != nullptr && type->findMethod("<clinit>", "()V") != nullptr;
    };
    if (std::ranges::any_of(machine.classes.superclasses(className), hasInitializer))
        machine.host.initialize(className);
}

Operand invokeExact(Machine& machine, const MemberRef& method, std::vector<Operand> arguments) {
    if (std::optional<Operand> result = tryIntrinsic(machine, method, arguments)) return std::move(*result);
    // The Eclipse compiler fills its tables for enum switches on first use.
    if (method.name.starts_with("$SWITCH_TABLE$") && method.descriptor == "()[I") {
        return readPath(machine, {HostPath::Kind::Static, kNoPath, method.owner, method.name, method.descriptor});
    }
    // Its values() copies the constants with System.arraycopy, where javac's clones them.
    const MemberRef constants{method.owner, "ENUM$VALUES", "[L" + method.owner + ";"};
    if (method.name == "values" && method.descriptor == "()" + constants.descriptor &&
        machine.classes.require(method.owner).findField(constants.name, constants.descriptor) != nullptr) {
        return invokeVirtual(machine, {constants.descriptor, "clone", "()Ljava/lang/Object;"},
                             {getStatic(machine, constants)});
    }
    return run(machine, machine.classes.resolveMethod(method), method, std::move(arguments));
}

Operand invokeVirtual(Machine& machine, const MemberRef& method, std::vector<Operand> arguments) {
    if (std::optional<Operand> result = tryIntrinsic(machine, method, arguments, false)) return std::move(*result);
    const Resolved declared = machine.classes.resolveMethod(method);
    if (cannotBeOverridden(declared.member)) return run(machine, declared, method, std::move(arguments));
    return machine.forEachReferent(
        arguments[0], [&](const Referent& receiver) { return dispatch(machine, method, receiver, arguments); });
}

void executeInvoke(Machine& machine) {
    const classfile::Instruction& instruction = machine.frame().current();
    const MemberRef method = machine.frame().pool().member(instruction.index);
    const bool isStatic = instruction.opcode == Opcode::InvokeStatic;
    std::vector<Operand> arguments = popArguments(machine, method.descriptor, !isStatic);
    if (!isStatic && method.name == "<init>" && arguments[0].sole(Kind::Unbuilt) != nullptr)
        return finishConstruction(machine, method, std::move(arguments));
    if (!isStatic) arguments[0] = requireNonNull(machine, std::move(arguments[0]));
    if (std::optional<Operand> deferred = tryLeaveToHost(machine, method, arguments))
        return push(machine, std::move(*deferred));
    Operand result = isStatic || instruction.opcode == Opcode::InvokeSpecial
                         ? invokeExact(machine, method, std::move(arguments))
                         : invokeVirtual(machine, method, std::move(arguments));
    if (!method.descriptor.ends_with(")V")) push(machine, std::move(result));
}

std::optional<std::vector<Operand>> takeSelfCall(Machine& machine) {
    Frame& frame = machine.frame();
    const Member& self = *frame.method;
    const Opcode opcode = frame.current().opcode;
    const bool isStatic = opcode == Opcode::InvokeStatic;
    if (isStatic != self.is(classfile::kStatic)) illTyped();
    const std::vector<Operand> stack = frame.stack;
    std::vector<Operand> arguments = popArguments(machine, self.descriptor, !isStatic);
    if (isStatic) return arguments;
    arguments[0] = requireNonNull(machine, std::move(arguments[0]));
    const auto runsSelf = [&](const Referent& receiver) {
        return receiver.kind != Kind::Lambda &&
               std::ranges::all_of(classesOf(machine, receiver), [&](const std::string& name) {
                   return !machine.classes.isSubtype(name, self.owner->name) ||
                          machine.classes.selectMethod(name, referenceTo(self)).member == &self;
               });
    };
    if (opcode == Opcode::InvokeSpecial || cannotBeOverridden(&self) ||
        std::ranges::all_of(arguments[0].referents, runsSelf))
        return arguments;
    frame.stack = stack;
    return std::nullopt;
}

}  // namespace bytelift::lift
