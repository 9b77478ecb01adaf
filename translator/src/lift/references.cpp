#include "lift/references.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/arrays.hpp"
#include "lift/exception_identity.hpp"
#include "lift/fields.hpp"
#include "lift/null_message.hpp"
#include "lift/recipes.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// Whether `test` holds for the referent that `operand` denotes. The test must be safe for the others too.
Value holdsFor(Machine& machine, const Operand& operand, const std::function<Value(const Referent&)>& test) {
    if (!operand.isReference()) illTyped();
    Value answer = test(operand.referents[0]);
    for (std::size_t at = 1; at < operand.referents.size(); ++at) {
        answer = machine.build().select(machine.denotes(operand, operand.referents[at]), test(operand.referents[at]),
                                        answer);
    }
    return answer;
}

Value isNull(Machine& machine, const Referent& referent, bool isTestedByProgram) {
    ir::Builder& build = machine.build();
    if (referent.kind == Kind::Heap) {
        const bool mayBeNull =
            std::ranges::any_of(referent.origins, [&](PathId origin) { return machine.host.mayHoldNull(origin); });
        return mayBeNull && referent.exactClass < 0 ? build.equals(referent.part(0), 0) : build.boolean(false);
    }
    if (referent.kind == Kind::Deferred && isTestedByProgram && machine.numberings.deferredCalls[referent.id].mayBeNull)
        unsupported("the device does not know whether this text is null", kOnlyThrowAdvice);
    if (referent.kind != Kind::Fixed || referent.id == kReceiverPath || machine.host.hasFacts())
        return build.boolean(referent.kind == Kind::Null);
    if (isTestedByProgram) machine.guesses.nullTestedPaths.add(referent.id);
    if (!machine.guesses.nullTestedPaths.contains(referent.id)) return build.boolean(machine.host.isNull(referent.id));
    return build.unary(
        Op::Not, build.equals(machine.host.read(build, {Input::Kind::IsNull, referent.id, 0, Primitive::Boolean}), 0));
}

Value isNull(Machine& machine, const Operand& operand, bool isTestedByProgram) {
    return holdsFor(machine, operand,
                    [&](const Referent& referent) { return isNull(machine, referent, isTestedByProgram); });
}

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

Operand hostReference(Machine& machine, PathId fixed) {
    Guesses& guesses = machine.guesses;
    if (machine.host.hasFacts()) {
        if (machine.host.isNull(fixed)) return Machine::reference({});
        const std::string receiverClass = machine.host.classesAt(kReceiverPath)[0];
        if (machine.classes.isSubtype(receiverClass, classfile::classOfDescriptor(machine.host[fixed].descriptor)) &&
            machine.host.isReceiver(fixed)) {
            return Machine::reference({.kind = Kind::Fixed, .id = kReceiverPath});
        }
    }
    if (machine.host.placementOf(fixed).privateLength) {
        const std::vector<Operand>& contents = machine.contentsOf(kWorkItemCell);
        const bool isNew = guesses.privateArrays.add(fixed);
        const std::vector<PathId>& copied = guesses.privateArrays.inOrderFound();
        const std::size_t slot =
            1 + guesses.privateFields.all().size() + (std::ranges::find(copied, fixed) - copied.begin());
        if (!isNew && slot < contents.size() && contents[slot].isDefined()) return contents[slot];
    }
    const Referent referent{.kind = Kind::Fixed, .id = fixed};
    return Machine::reference(guesses.pooledPaths.contains(fixed) ? inHeap(machine, referent) : referent);
}

Referent inHeap(Machine& machine, const Referent& referent) {
    if (referent.kind == Kind::Heap) return referent;
    const PathId pooled = machine.host.pooled(referent.id);
    const Value handle = machine.host.read(machine.build(), {Input::Kind::Handle, pooled});
    return {.kind = Kind::Heap, .parts = {machine.primitive(handle)}, .origins = {pooled}};
}

Value lookUp(Machine& machine, int memory, Value index) {
    const Type type = ir::computationalType(machine.module.memories[memory].buffer.element);
    const ir::Expression key{Op::Load, type, {index}, memory};
    if (const Value known = machine.build().recall(key)) return known;
    const Value loaded = machine.build().load(memory, type, index);
    machine.build().remember(key, loaded);
    return loaded;
}

Operand requireNonNull(Machine& machine, Operand operand, const MakeRecipe& exception) {
    const MakeRecipe helpful = [&](std::vector<Value>&) {
        const std::string message = nullMessage(machine.frame(), operand.producer);
        return exceptionRecipe("java/lang/NullPointerException",
                               message.empty() ? std::vector<Recipe>{} : std::vector{textRecipe(message)});
    };
    machine.require(machine.build().unary(Op::Not, isNull(machine, operand, false)), exception ? exception : helpful);
    std::erase_if(operand.referents, [](const Referent& referent) { return referent.kind == Kind::Null; });
    if (operand.referents.empty()) machine.unreachable();
    if (operand.referents.size() == 1) operand.value = {};
    return operand;
}

void lock(Machine& machine, const Operand& object) {
    machine.forEachReferent(object, [&](const Referent& referent) {
        // A box may come from the JDK's cache.
        const bool isOwnValue =
            (referent.kind == Kind::Immutable && !classfile::boxedPrimitive(machine.numberings.strings[referent.id])) ||
            (referent.kind == Kind::Deferred && machine.classes.isThrowable(classesOf(machine, referent).at(0)));
        if (referent.kind != Kind::Cell && referent.kind != Kind::Scratch && referent.kind != Kind::Arena &&
            !isOwnValue) {
            unsupported("this is synchronized on an object that work items share, and they cannot take locks",
                        kAtomicsAdvice);
        }
        return Operand{};
    });
}

Value areSameObject(Machine& machine, const Operand& a, const Operand& b) {
    if (const std::optional<Value> same = areSameException(machine, a, b)) return *same;
    return holdsFor(machine, a, [&](const Referent& first) {
        return holdsFor(machine, b, [&](const Referent& second) { return areSame(machine, first, second); });
    });
}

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
    const Value id = lookUp(machine, machine.host.table(Buffer::Kind::ClassIds, Primitive::Int), referent.part(0));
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
    machine.require(isNullOrInstance(machine, operand, className), [&](std::vector<Value>& operands) {
        return Recipe{.kind = Recipe::Kind::BadCast,
                      .owner = className,
                      .parts = {classNameRecipe(machine, operand, operands, false)}};
    });
    return narrowedTo(machine, std::move(operand), className);
}

Operand checkArrayStore(Machine& machine, const Operand& operand, const std::string& arrayClass) {
    const std::string element = classfile::classOfDescriptor(arrayClass.substr(1));
    machine.require(isNullOrInstance(machine, operand, element), [&](std::vector<Value>& operands) {
        return exceptionRecipe("java/lang/ArrayStoreException", {classNameRecipe(machine, operand, operands, true)});
    });
    return element == classfile::kObject ? operand : narrowedTo(machine, operand, element);
}

}  // namespace bytelift::lift
