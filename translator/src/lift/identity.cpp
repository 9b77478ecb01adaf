#include "lift/identity.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/arrays.hpp"
#include "lift/class_tests.hpp"
#include "lift/exception_identity.hpp"
#include "lift/fields.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

[[noreturn]] void refuseIdentity(const std::string& what) {
    unsupported("== on " + what + " depends on what the JVM has cached",
                "Compare the values, or use an int or an enum.");
}

/// Whether the current method uses == only to save itself a call of equals(), so that "no" is always a safe answer.
bool goesOnToEquals(Machine& machine) {
    const Member& method = *machine.frame().method;
    static const std::set<std::string> kMethods{"java/util/Objects.equals",
                                                "java/util/concurrent/ConcurrentHashMap.get",
                                                "java/util/concurrent/ConcurrentHashMap$Node.find"};
    return method.owner->name == "java/util/HashMap" || kMethods.contains(method.owner->name + "." + method.name);
}

Value areSameOnHost(Machine& machine, const Referent& a, const Referent& b) {
    ir::Builder& build = machine.build();
    if (a.key() == b.key())
        return a.parts.empty() ? build.boolean(true) : build.binary(Op::Equal, a.part(0), b.part(0));
    if (a.kind == Kind::LocalAtomic || b.kind == Kind::LocalAtomic) return build.boolean(false);
    if (a.kind != Kind::GridRow && b.kind != Kind::GridRow)
        return build.binary(Op::Equal, inHeap(machine, a).part(0), inHeap(machine, b).part(0));
    // The rows of a grid have no handles, so the next round treats it as jagged.
    const PathId grid = a.kind == Kind::GridRow ? a.id : b.id;
    machine.guesses.pooledPaths.add(grid);
    return build.boolean(false);
}

/// A box that the kernel has made is one of the host's only if it comes from the JDK's cache.
Value isCachedBox(Machine& machine, const Referent& box, Primitive type, const Referent& other) {
    ir::Builder& build = machine.build();
    if (type == Primitive::Boolean || ir::isFloating(ir::computationalType(type))) {
        if (type == Primitive::Boolean) refuseIdentity("a Boolean");
        return build.boolean(false);
    }
    const std::string name = classfile::boxClass(type);
    const Operand cache = readPath(machine, {HostPath::Kind::Static, kNoPath, name + "$" + simpleName(name) + "Cache",
                                             "cache", "[L" + name + ";"});
    const Value index = build.binary(Op::Add, build.convert(box.part(1), Type::Long),
                                     build.constant(Type::Long, type == Primitive::Char ? 0 : 128));
    machine.guesses.comparesIdentity.set();
    const Value isShared = build.binary(Op::Less, box.part(0), build.constant(Type::Long, 0));
    const Value isCached = build.both(isShared, build.isWithin(index, arrayLength(machine, cache)));
    const Operand cached =
        loadElement(machine, cache, 'A', build.select(isCached, build.convert(index, Type::Int), build.integer(0)));
    return build.both(isCached, areSameObject(machine, cached, Machine::reference(other)));
}

Value isHostClass(Machine& machine, const Referent& classObject, const Referent& other) {
    ir::Builder& build = machine.build();
    Value isSame = build.boolean(false);
    for (const std::string& name : machine.guesses.classObjects()) {
        const Value isNamed = build.equals(classObject.part(0), machine.numberings.strings.intern(name));
        if (build.truthOf(isNamed) == false) continue;
        if (name.starts_with(';'))
            unsupported("the class of a lambda cannot be compared with one from the host", "Use instanceof.");
        const Operand onHost = readPath(machine, {HostPath::Kind::Static, kNoPath, name, "class", "Ljava/lang/Class;"});
        isSame = build.either(isSame, build.both(isNamed, areSameObject(machine, onHost, Machine::reference(other))));
    }
    return isSame;
}

Value areSame(Machine& machine, const Referent& a, const Referent& b) {
    ir::Builder& build = machine.build();
    if (a.kind == Kind::Null || b.kind == Kind::Null) return isNull(machine, a.kind == Kind::Null ? b : a, true);
    if (a.isOnHost() && b.isOnHost()) return areSameOnHost(machine, a, b);
    if (a.kind == Kind::Text && b.kind == Kind::Text) return build.boolean(a.id == b.id);
    for (const auto& [one, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
        if (one->kind == Kind::ClassObject && other->isOnHost()) return isHostClass(machine, *one, *other);
        if (one->kind == Kind::View ||
            (one->kind == Kind::Deferred && classesOf(machine, *one)[0].starts_with("java/lang/foreign/")))
            unsupported("the device does not keep the identity of a view or layout that the kernel has made",
                        "Compare offsets.");
        if (one->isException && other->isException)
            return areSameObject(machine, Machine::reference(a), Machine::reference(b));
        if (isSubstring(machine, *one) && goesOnToEquals(machine)) return build.boolean(false);
        // A call that is left to the host may give back what it was passed.
        if (one->kind == Kind::Deferred && !one->isException) refuseIdentity("texts");
        if (one->kind == Kind::Text && other->isOnHost() && !goesOnToEquals(machine)) {
            const HostPath interned{HostPath::Kind::Static, kNoPath, classfile::kString,
                                    '"' + machine.numberings.strings[one->id], "Ljava/lang/String;"};
            return areSameObject(machine, readPath(machine, interned), Machine::reference(*other));
        }
        if (one->kind == Kind::Lambda && (other->kind == Kind::Lambda || other->isOnHost())) refuseIdentity("lambdas");
        const auto boxed = one->kind == Kind::Immutable ? classfile::boxedPrimitive(machine.numberings.strings[one->id])
                                                        : std::nullopt;
        if (boxed && goesOnToEquals(machine)) return build.boolean(false);
        if (boxed && other->isOnHost()) return isCachedBox(machine, *one, *boxed, *other);
    }
    if (a.key() != b.key()) return build.boolean(false);
    if (a.kind == Kind::ClassObject || a.kind == Kind::Arena) return build.binary(Op::Equal, a.part(0), b.part(0));
    if (a.kind == Kind::Scratch) return build.binary(Op::Equal, a.part(1), b.part(1));
    if (a.kind != Kind::Immutable) return build.boolean(true);
    machine.guesses.comparesIdentity.set();
    return build.binary(Op::Equal, a.part(0), b.part(0));
}

}  // namespace

Value areSameObject(Machine& machine, const Operand& a, const Operand& b) {
    if (const std::optional<Value> same = areSameException(machine, a, b)) return *same;
    return holdsFor(machine, a, [&](const Referent& first) {
        return holdsFor(machine, b, [&](const Referent& second) { return areSame(machine, first, second); });
    });
}

}  // namespace bytelift::lift
