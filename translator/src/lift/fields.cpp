#include "lift/fields.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/allocation.hpp"
#include "lift/arenas.hpp"
#include "lift/class_tests.hpp"
#include "lift/exceptions.hpp"
#include "lift/references.hpp"
#include "lift/shared_state.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

const Member* declarationOf(Machine& machine, const MemberRef& field) {
    // JDK classes carry none of our annotations, and are slow to load.
    const classfile::ClassFile* owner = field.owner.starts_with("java/") ? nullptr : machine.classes.find(field.owner);
    return owner == nullptr ? nullptr : owner->findField(field.name, field.descriptor);
}

HostPath staticPath(const MemberRef& field) {
    return {HostPath::Kind::Static, kNoPath, field.owner, field.name, field.descriptor};
}

/// The place of a receiver's field in the work item's cell. Null if the kernel never assigns it.
Operand* privateSlot(Machine& machine, const MemberRef& field) {
    const std::vector<const Member*>& fields = machine.guesses.privateFields.inOrderFound();
    const auto found = std::ranges::find(fields, field, [](const Member* member) { return referenceTo(*member); });
    if (found == fields.end()) return nullptr;
    std::vector<Operand>& contents = machine.contentsOf(kWorkItemCell);
    // A field that was found in this very round has no slot yet.
    return machine.guesses.hasStaleShapes() ? nullptr : &contents.at(1 + (found - fields.begin()));
}

/// Empty if the object has no such field, which a dispatch or cast before this has ruled out at run time.
std::optional<std::size_t> slotOf(Machine& machine, const Referent& object, const MemberRef& field) {
    const std::vector<MemberRef> layout = fieldsOf(machine, classesOf(machine, object).at(0));
    const auto found = std::ranges::find(layout, field);
    return found == layout.end() ? std::nullopt : std::optional<std::size_t>(found - layout.begin());
}

Operand readColumn(Machine& machine, const Referent& object, const MemberRef& field) {
    const bool isPrivate = std::ranges::any_of(machine.guesses.privateFields.all(),
                                               [&](const Member* each) { return referenceTo(*each) == field; });
    if (isPrivate && object.kind == Kind::Heap) {
        unsupported("the kernel's own field " + field.name +
                        " is assigned by each work item, yet also read through other objects",
                    "Keep it in a local variable.");
    }
    const int column = machine.host.column(field);
    const Value handle = inHeap(machine, object).part(0);
    const auto type = classfile::primitiveOf(field.descriptor);
    if (type && machine.guesses.writtenFields.contains(field))
        return machine.primitive(machine.build().load(column, ir::computationalType(*type), handle));
    Operand value = machine.primitive(loadInvariant(machine, column, handle));
    if (type) return value;
    const PathId origin =
        machine.host.intern({HostPath::Kind::AnyField, kNoPath, field.owner, field.name, field.descriptor});
    return Machine::reference({.kind = Kind::Heap, .parts = {std::move(value)}, .origins = {origin}});
}

Operand readField(Machine& machine, const Referent& object, const MemberRef& field) {
    const int fields = object.kind == Kind::Deferred ? machine.numberings.deferredCalls[object.id].fieldsPart : -1;
    if (fields >= 0 && !field.owner.starts_with("java/")) return getField(machine, object.parts.at(fields), field);
    if (field.owner == kThrowable && !object.isOnHost())
        unsupported("the device keeps no " + field.name + " for an exception", kOwnFieldAdvice);
    switch (object.kind) {
    case Kind::Fixed:
        if (const Operand* slot = object.id == kReceiverPath ? privateSlot(machine, field) : nullptr) return *slot;
        if (machine.guesses.writtenFields.contains(field)) return readColumn(machine, object, field);
        return readPath(machine, {HostPath::Kind::Field, object.id, field.owner, field.name, field.descriptor},
                        declarationOf(machine, field));
    case Kind::Heap: return readColumn(machine, object, field);
    case Kind::Cell:
    case Kind::Arena:
    case Kind::Immutable: {
        const auto slot = slotOf(machine, object, field);
        if (!slot) machine.unreachable();
        if (object.kind == Kind::Arena) return loadArenaField(machine, object, *slot);
        return object.kind == Kind::Cell ? machine.contentsOf(object.id).at(*slot) : object.parts.at(1 + *slot);
    }
    default: unsupported("the device keeps no field " + field.name + " for this object", kOnlyThrowAdvice);
    }
}

Operand readStatic(Machine& machine, const Member& declared) {
    const MemberRef field = referenceTo(declared);
    if (!machine.guesses.writtenFields.contains(field)) return readPath(machine, staticPath(field), &declared);
    const Primitive type = classfile::primitiveOf(field.descriptor).value_or(Primitive::Int);
    const int memory = machine.host.staticField(machine.host.intern(staticPath(field)), type);
    return machine.primitive(machine.build().load(memory, ir::computationalType(type), machine.build().integer(0)));
}

[[noreturn]] void refuseReferenceStore(const MemberRef& field) {
    unsupported(
        "storing a reference in " + simpleName(field.owner) + "." + field.name + " would change the host's heap",
        "Assign the primitive fields or elements of what is already there.");
}

void noteWritten(Machine& machine, const MemberRef& field) {
    if (!classfile::primitiveOf(field.descriptor)) refuseReferenceStore(field);
    machine.guesses.writtenFields.add(field);
}

void writeField(Machine& machine, const Referent& object, const MemberRef& field, const Operand& value) {
    Guesses& guesses = machine.guesses;
    // A volatile field is meant to be shared.
    if (object.kind == Kind::Fixed && object.id == kReceiverPath &&
        !machine.classes.resolveField(field).is(classfile::kVolatile)) {
        const Member* declared = &machine.classes.resolveField(field);
        if (Operand* slot = privateSlot(machine, field)) {
            *slot = value;
        } else {
            guesses.privateFields.add(declared);
        }
    } else if (object.kind == Kind::Fixed || object.kind == Kind::Heap) {
        // Such as clearing a cache that is empty.
        if (value.isReference() && object.kind == Kind::Fixed && areIdentical(readField(machine, object, field), value))
            return;
        machine.build().store(writableColumn(machine, field), inHeap(machine, object).part(0), value.value);
    } else if (object.kind == Kind::Immutable) {
        if (!guesses.mutableClasses.add(machine.numberings.strings[object.id]) && !guesses.hasStaleShapes()) {
            unsupported("this changes an object that the kernel has already put in one of the host's arrays",
                        "Set its fields first and store it last, or make it a record.");
        }
    } else if (object.kind == Kind::Cell || object.kind == Kind::Arena) {
        const auto slot = slotOf(machine, object, field);
        if (!slot) machine.unreachable();
        if (object.kind == Kind::Arena) return storeArenaField(machine, object, *slot, value);
        machine.contentsOf(object.id).at(*slot) = value;
    } else {
        unsupported("the device keeps no field " + field.name + " for this object",
                    "Pass the value to the constructor.");
    }
}

}  // namespace

Operand readPath(Machine& machine, const HostPath& path, const Member* field) {
    const PathId id = machine.host.intern(path);
    if (field != nullptr) machine.numberings.setFieldOf(id, *field);
    const auto type = classfile::primitiveOf(path.descriptor);
    return type ? machine.primitive(machine.host.read(machine.build(), {Input::Kind::Value, id, 0, *type}))
                : hostReference(machine, id);
}

Operand readReceiverField(Machine& machine, const Member& field) {
    return readPath(machine, {HostPath::Kind::Field, kReceiverPath, field.owner->name, field.name, field.descriptor},
                    &field);
}

Operand getStatic(Machine& machine, const MemberRef& named) {
    classfile::validateFieldDescriptor(named.descriptor);
    if (named.owner == "java/lang/Boolean" && (named.name == "TRUE" || named.name == "FALSE")) {
        return box(machine, Primitive::Boolean, machine.build().integer(named.name == "TRUE" ? 1 : 0));
    }
    if (named.owner == "java/lang/System" || named.owner == "java/nio/ByteOrder" ||
        named.owner == "java/lang/foreign/ValueLayout" || classfile::boxedPrimitive(named.owner))
        return readPath(machine, staticPath(named));
    const Member& declared = machine.classes.resolveField(named);
    Operand value = readStatic(machine, declared);
    noteFieldRead(machine, declared, nullptr, value);
    return value;
}

void putStatic(Machine& machine, const MemberRef& field, const Operand& value) {
    noteWritten(machine, field);
    const Primitive type = classfile::primitiveOf(field.descriptor).value_or(Primitive::Int);
    machine.build().store(machine.host.staticField(machine.host.intern(staticPath(field)), type),
                          machine.build().integer(0), value.value);
}

Operand getField(Machine& machine, const Operand& object, const MemberRef& field) {
    const auto isPlain = [&](const Referent& each) {
        return (each.kind == Kind::Cell || each.kind == Kind::Immutable) && slotOf(machine, each, field);
    };
    if (object.referents.size() == 1 || !std::ranges::all_of(object.referents, isPlain)) {
        return machine.forEachReferent(object,
                                       [&](const Referent& referent) { return readField(machine, referent, field); });
    }
    Operand value = readField(machine, object.referents[0], field);
    for (std::size_t at = 1; at < object.referents.size(); ++at) {
        value = machine.choose(machine.denotes(object, object.referents[at]),
                               readField(machine, object.referents[at], field), value);
    }
    return value;
}

void putField(Machine& machine, const Operand& object, const MemberRef& field, const Operand& value) {
    const auto isPlain = [&](const Referent& each) { return each.kind == Kind::Cell && slotOf(machine, each, field); };
    if (std::ranges::all_of(object.referents, isPlain)) {
        for (const Referent& each : object.referents) {
            writeField(machine, each, field,
                       machine.choose(machine.denotes(object, each), value, readField(machine, each, field)));
        }
        return;
    }
    machine.forEachReferent(object, [&](const Referent& referent) {
        writeField(machine, referent, field, value);
        return Operand{};
    });
}

int writableColumn(Machine& machine, const MemberRef& field) {
    noteWritten(machine, field);
    return machine.host.column(field);
}

std::vector<MemberRef> fieldsOf(Machine& machine, const std::string& className) {
    if (const auto boxed = classfile::boxedPrimitive(className))
        return {{className, "value", classfile::descriptorOf(*boxed)}};
    std::vector<MemberRef> layout;
    for (const Member* field : machine.classes.instanceFields(className)) layout.push_back(referenceTo(*field));
    return layout;
}

}  // namespace bytelift::lift
