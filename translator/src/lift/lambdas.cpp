#include "lift/lambdas.hpp"

#include "classfile/descriptor.hpp"
#include "lift/allocation.hpp"
#include "lift/calls.hpp"
#include "lift/class_tests.hpp"
#include "lift/fields.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"

namespace bytelift::lift {
namespace {

using classfile::HandleKind;

Operand dereference(Machine& machine, Operand operand) {
    return requireNonNull(machine, std::move(operand),
                          [](std::vector<Value>&) { return exceptionRecipe("java/lang/NullPointerException", {}); });
}

/// The conversions that LambdaMetafactory specifies: casting, boxing, unboxing and widening.
Operand adapt(Machine& machine, Operand value, const std::string& from, const std::string& to) {
    const auto source = classfile::primitiveOf(from);
    const auto target = classfile::primitiveOf(to);
    if (value.isReference() == source.has_value() || !value.isDefined()) illTyped();
    if (source && !target) return box(machine, *source, value.value);
    if (!target) return from == to ? value : checkCast(machine, std::move(value), classfile::classOfDescriptor(to));
    if (!source) {
        const Primitive boxed = classfile::boxedPrimitive(classfile::classOfDescriptor(from)).value_or(*target);
        const std::string boxClass = classfile::boxClass(boxed);
        value = getField(machine, dereference(machine, checkCast(machine, std::move(value), boxClass)),
                         {boxClass, "value", classfile::descriptorOf(boxed)});
    }
    return machine.primitive(machine.build().convert(value.value, ir::computationalType(*target)));
}

}  // namespace

bool implementsMethod(Machine& machine, const Referent& lambda, const MemberRef& method) {
    const LambdaSite& site = machine.numberings.lambdas[lambda.id];
    if (method.name != site.methodName) return false;
    const Member* selected = machine.classes.selectMethod(site.className, method).member;
    return selected == nullptr || selected->is(classfile::kAbstract);
}

Operand invokeLambda(Machine& machine, const MemberRef& method, std::vector<Operand> arguments) {
    const Referent lambda = arguments[0].referents[0];
    const LambdaSite& site = machine.numberings.lambdas[lambda.id];
    const classfile::Signature called = classfile::parseSignature(method.descriptor);
    const classfile::Signature instantiated = classfile::parseSignature(site.instantiatedDescriptor);
    classfile::Signature body = classfile::parseSignature(site.body.descriptor);
    const bool hasReceiver = site.kind != HandleKind::Static && site.kind != HandleKind::Constructor;
    if (hasReceiver) body.parameters.insert(body.parameters.begin(), classfile::descriptorOfClass(site.body.owner));
    if (site.kind == HandleKind::Constructor) body.result = classfile::descriptorOfClass(site.body.owner);
    if (called.parameters.size() != instantiated.parameters.size() ||
        body.parameters.size() != lambda.parts.size() + called.parameters.size())
        illTyped();

    std::vector<Operand> passed = lambda.parts;
    for (std::size_t at = 0; at < passed.size(); ++at) {
        const auto type = classfile::primitiveOf(body.parameters[at]);
        if (type ? passed[at].isReference() || passed[at].type != ir::computationalType(*type)
                 : !passed[at].isReference())
            illTyped();
    }
    for (std::size_t at = 0; at < called.parameters.size(); ++at) {
        Operand specific =
            adapt(machine, std::move(arguments[at + 1]), called.parameters[at], instantiated.parameters[at]);
        passed.push_back(
            adapt(machine, std::move(specific), instantiated.parameters[at], body.parameters[passed.size()]));
    }
    if (hasReceiver) passed[0] = dereference(machine, std::move(passed[0]));

    Operand result;
    if (site.kind == HandleKind::Constructor) {
        result = construct(machine, site.body, std::move(passed));
    } else if (site.kind == HandleKind::Virtual || site.kind == HandleKind::Interface) {
        result = invokeVirtual(machine, site.body, std::move(passed));
    } else {
        result = invokeExact(machine, site.body, std::move(passed));
    }
    return called.result == "V" ? Operand{} : adapt(machine, std::move(result), body.result, called.result);
}

}  // namespace bytelift::lift
