#include "lift/arrays.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/allocation.hpp"
#include "lift/checks.hpp"
#include "lift/class_tests.hpp"
#include "lift/intrinsics.hpp"
#include "lift/object_arrays.hpp"
#include "lift/references.hpp"
#include "lift/stored_objects.hpp"
#include "lift/views.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// Where a primitive array's elements are.
struct Storage {
    int memory = -1;
    Value offset;  ///< None for an array that has its memory to itself.
};

bool holdsType(const std::string& arrayClass, char letter) {
    if (!classfile::isArray(arrayClass)) return false;
    const char element = arrayClass.at(1);
    return letter == 'A' ? element == 'L' || element == '[' : element == letter || (element == 'Z' && letter == 'B');
}

std::string arrayClassOf(Machine& machine, const Referent& array, char letter) {
    std::vector<std::string> classes = classesOf(machine, array);
    std::erase_if(classes, [&](const std::string& name) { return !holdsType(name, letter); });
    // A heap path may hold no such array in this launch, and then nothing gets here.
    if (classes.empty() && array.kind == Kind::Heap) machine.unreachable();
    if (classes.empty()) illTyped();
    if (classes.size() > 1 && letter != 'A')
        unsupported("this may be a byte[] or a boolean[]", "Keep the two kinds in different fields.");
    return classes[0];
}

bool isLocal(Machine& machine, PathId path) {
    return machine.host.placementOf(path).space == Buffer::Space::Local;
}

Value hostLength(Machine& machine, PathId path, int dimension) {
    return machine.host.read(machine.build(), {Input::Kind::Length, path, dimension});
}

Value lengthOf(Machine& machine, const Referent& array) {
    switch (array.kind) {
    case Kind::Fixed:
    case Kind::GridRow: return hostLength(machine, array.id, array.level);
    case Kind::Heap: {
        const Value length =
            loadInvariant(machine, machine.host.table(Buffer::Kind::Lengths, Primitive::Int), array.part(0));
        machine.active.heapLengths[length] = array.origins;
        return length;
    }
    case Kind::Scratch: {
        // The bound is spelled out, since it would get lost where the array passes round a loop.
        const Allocation& allocation = machine.numberings.allocations[array.id];
        const Value longest = machine.build().integer(allocation.length);
        return allocation.isFull ? longest : machine.build().binary(Op::Min, array.part(2), longest);
    }
    case Kind::Cell:
        return machine.build().integer(machine.numberings.allocations[machine.numberings.cells[array.id].first].length);
    default: illTyped();
    }
}

Value startOf(Machine& machine, const Referent& inHeap) {
    return loadInvariant(machine, machine.host.table(Buffer::Kind::Starts, Primitive::Long), inHeap.part(0));
}

Value offsetBy(ir::Builder& build, Value offset, Value index) {
    return offset ? build.binary(Op::Add, offset, build.convert(index, build[offset].type)) : index;
}

/// The number of elements, or of rows, that come before this row in its level of the grid.
Value rowOffset(Machine& machine, const Referent& row) {
    ir::Builder& build = machine.build();
    return build.binary(Op::Multiply, row.part(0), build.convert(lengthOf(machine, row), build[row.part(0)].type));
}

Storage storageOf(Machine& machine, const Referent& array, Primitive element) {
    if (array.kind == Kind::Scratch) return {machine.memories.ofScratch(array.id), array.part(1)};
    if (array.kind == Kind::Heap)
        return {machine.host.storage(Buffer::Kind::Rows, array.origins, element), startOf(machine, array)};
    if (array.kind != Kind::Fixed && array.kind != Kind::GridRow) illTyped();
    const bool isRow = array.kind == Kind::GridRow;
    const int memory =
        isLocal(machine, array.id)
            ? localMemory(machine, array.id)
            : machine.host.storage(isRow ? Buffer::Kind::Grid : Buffer::Kind::Array, {array.id}, element);
    return {memory, isRow ? rowOffset(machine, array) : Value{}};
}

Primitive elementOf(const std::string& arrayClass) {
    const auto element = classfile::primitiveOf(arrayClass.substr(1));
    if (!element) illTyped();
    return *element;
}

/// values[index], as arithmetic where they are evenly spaced constants, as the rows of `new int[m][n]` are.
Value selectByIndex(ir::Builder& build, Value index, const std::vector<Value>& values) {
    const auto isIntConstant = [&](Value value) {
        return value && build[value].type == Type::Int && build.constantOf(value);
    };
    if (values.size() > 2 && std::ranges::all_of(values, isIntConstant)) {
        const std::int64_t step = build[values[1]].immediate - build[values[0]].immediate;
        const auto isUneven = [&](Value a, Value b) { return build[b].immediate - build[a].immediate != step; };
        if (std::ranges::adjacent_find(values, isUneven) == values.end())
            return build.binary(Op::Add, build.binary(Op::Multiply, index, build.integer(step)), values[0]);
    }
    Value chosen;
    for (int at = 0; at < std::ssize(values); ++at) {
        if (values[at]) chosen = chosen ? build.select(build.equals(index, at), values[at], chosen) : values[at];
    }
    return chosen;
}

Operand loadFromCell(Machine& machine, int cell, Value index) {
    const std::vector<Operand>& elements = machine.contentsOf(cell);
    const auto known = machine.build().constantOf(index);
    if (elements.empty() || (known && (*known < 0 || *known >= std::ssize(elements)))) machine.unreachable();
    if (known) return elements[*known];
    std::vector<const Operand*> all;
    all.reserve(elements.size());
    for (const Operand& element : elements) all.push_back(&element);
    return machine.mergeAll(
        all, [&](Type, const std::vector<Value>& values) { return selectByIndex(machine.build(), index, values); });
}

Operand handleOfElement(Machine& machine, const Referent& array, Value index) {
    ir::Builder& build = machine.build();
    const auto lookItUp = [&] {
        const Value at = offsetBy(build, startOf(machine, array), index);
        return machine.primitive(
            loadInvariant(machine, machine.host.table(Buffer::Kind::Elements, Primitive::Int), at));
    };
    if (!machine.host.hasFacts() || array.origins.size() > 1 ||
        machine.host[array.origins[0]].kind != HostPath::Kind::Pooled)
        return lookItUp();
    // Distinct objects in one array usually have consecutive handles, and then their fields read like plain arrays.
    const Value first = machine.host.read(build, {Input::Kind::FirstElement, array.origins[0]});
    return machine.branch(
        {{build.equals(first, 0), lookItUp},
         {build.boolean(true), [&] { return machine.primitive(build.binary(Op::Add, first, index)); }}});
}

Operand loadFromHeap(Machine& machine, const Referent& array, Value index) {
    Referent element{.kind = Kind::Heap};
    for (const PathId origin : array.origins) {
        const std::string& declared = machine.host[origin].descriptor;
        if (!holdsType(declared, 'A') &&
            std::ranges::none_of(machine.host.classesAt(origin),
                                 [](const std::string& name) { return holdsType(name, 'A'); }))
            continue;
        const PathId parent = machine.host[origin].parent;
        if (!holdsType(declared, 'A') && machine.host[origin].kind == HostPath::Kind::Element &&
            !holdsType(machine.host[parent].descriptor, 'A') && machine.host[parent].kind == HostPath::Kind::Element) {
            unsupported("Object arrays are nested here to no fixed depth", "Give the nodes a class with typed fields.");
        }
        const std::string descriptor =
            holdsType(declared, 'A') ? declared.substr(1) : classfile::descriptorOfClass(classfile::kObject);
        element.origins.push_back(
            machine.host.intern({.kind = HostPath::Kind::Element, .parent = origin, .descriptor = descriptor}));
    }
    if (element.origins.empty()) machine.unreachable();
    std::ranges::sort(element.origins);
    element.parts.push_back(handleOfElement(machine, array, index));
    return Machine::reference(std::move(element));
}

/// For an array whose elements may be assigned, and so must be known by their place in the heap.
Referent assignable(Machine& machine, const Referent& array) {
    if (array.kind == Kind::Fixed && isLocal(machine, array.id))
        unsupported("the elements of a local array cannot be replaced", kCopyAdvice);
    if (array.kind != Kind::GridRow) return inHeap(machine, array);
    machine.guesses.pooledPaths.add(array.id);
    throw SpoiledRound{};
}

Operand loadReference(Machine& machine, const Referent& array, Value index) {
    ir::Builder& build = machine.build();
    checkIndex(machine, index, lengthOf(machine, array));
    // Such as the empty array that all new lists share.
    if (build.constantOf(lengthOf(machine, array)) == 0) machine.unreachable();
    if (array.isOnHost() && isStoredTo(machine, array)) {
        const Referent pooled = assignable(machine, array);
        return loadStored(machine, pooled, offsetBy(build, startOf(machine, pooled), index),
                          loadFromHeap(machine, pooled, index));
    }
    if (array.kind == Kind::Cell) return loadFromCell(machine, array.id, index);
    if (array.kind == Kind::Heap) return loadFromHeap(machine, array, index);
    if (array.kind == Kind::Scratch) {
        arrayClassOf(machine, array, 'A');
        return loadObject(machine, array, index);
    }
    const std::string arrayClass = arrayClassOf(machine, array, 'A');
    const auto row = [&](Value number) {
        return Machine::reference(
            {.kind = Kind::GridRow, .id = array.id, .level = array.level + 1, .parts = {machine.primitive(number)}});
    };
    if (array.kind == Kind::GridRow) return row(offsetBy(build, rowOffset(machine, array), index));
    if (isLocal(machine, array.id)) {
        localMemory(machine, array.id);
        return classfile::innermostPrimitive(arrayClass)
                   ? row(index)
                   : Machine::reference(
                         {.kind = Kind::LocalAtomic, .id = array.id, .parts = {machine.primitive(index)}});
    }
    if (classfile::innermostPrimitive(arrayClass) && machine.host.isGrid(array.id))
        return row(build.convert(index, Type::Long));
    if (!classfile::innermostPrimitive(arrayClass)) {
        if (std::optional<Operand> picked = followIndex(machine, array, index)) return std::move(*picked);
    }
    return loadFromHeap(machine, inHeap(machine, array), index);
}

void storeReference(Machine& machine, const Referent& array, Value index, const Operand& value) {
    checkIndex(machine, index, lengthOf(machine, array));
    if (machine.build().constantOf(lengthOf(machine, array)) == 0) machine.unreachable();
    if (array.isOnHost()) {
        noteStoreTo(machine, array);
        const Referent pooled = assignable(machine, array);
        // This has the host lay out the array's elements.
        loadFromHeap(machine, pooled, index);
        return storeInHostArray(machine, pooled, index, offsetBy(machine.build(), startOf(machine, pooled), index),
                                value);
    }
    const Operand fitting = checkArrayStore(machine, value, arrayClassOf(machine, array, 'A'));
    if (array.kind == Kind::Scratch) return storeObject(machine, array, index, fitting);
    std::vector<Operand>& elements = machine.contentsOf(array.id);
    for (int at = 0; at < std::ssize(elements); ++at)
        elements[at] = machine.choose(machine.build().equals(index, at), fitting, elements[at]);
}

void copyElements(ir::Builder& build, Storage from, Storage to, Primitive element, Value length) {
    const Value loop = build.open(Op::Loop);
    build.enter(loop);
    const Value index = build.addCarried(loop, Type::Int, build.integer(0));
    const Value test = build.open(Op::If, {build.binary(Op::Less, index, length)});
    build.enter(test);
    build.store(to.memory, offsetBy(build, to.offset, index),
                build.load(from.memory, ir::computationalType(element), offsetBy(build, from.offset, index)));
    build.jump(Op::Continue, loop, {build.binary(Op::Add, index, build.integer(1))});
    build.leave();
    build.enter(test);
    build.jump(Op::Break, loop);
    build.leave();
    build.leave();
}

}  // namespace

Value arrayLength(Machine& machine, const Operand& array) {
    return machine
        .forEachReferent(array,
                         [&](const Referent& referent) { return machine.primitive(lengthOf(machine, referent)); })
        .value;
}

Place checkedPlace(Machine& machine, const Referent& array, char letter, Value index) {
    const Primitive element = elementOf(arrayClassOf(machine, array, letter));
    checkIndex(machine, index, lengthOf(machine, array));
    const Storage storage = storageOf(machine, array, element);
    return {storage.memory, offsetBy(machine.build(), storage.offset, index)};
}

Operand loadElement(Machine& machine, const Operand& array, char letter, Value index) {
    return machine.forEachReferent(array, [&](const Referent& referent) {
        if (letter == 'A') return loadReference(machine, referent, index);
        const Place place = checkedPlace(machine, referent, letter, index);
        const Type type = ir::computationalType(machine.module.memories[place.memory].buffer.element);
        return machine.primitive(machine.build().load(place.memory, type, place.index));
    });
}

void storeElement(Machine& machine, const Operand& array, char letter, Value index, const Operand& value) {
    machine.forEachReferent(array, [&](const Referent& referent) {
        if (letter == 'A') {
            storeReference(machine, referent, index, value);
        } else {
            const Place place = checkedPlace(machine, referent, letter, index);
            machine.build().store(
                place.memory, place.index,
                machine.build().narrow(value.value, machine.module.memories[place.memory].buffer.element));
        }
        return Operand{};
    });
}

int localMemory(Machine& machine, PathId path) {
    const std::string& type = machine.host[path].descriptor;
    std::optional<Primitive> element = classfile::innermostPrimitive(type);
    if (type == "[Ljava/util/concurrent/atomic/AtomicInteger;") element = Primitive::Int;
    if (type == "[Ljava/util/concurrent/atomic/AtomicLong;") element = Primitive::Long;
    const bool isGrid = classfile::arrayRank(type) > 1;
    if (!element || (isGrid && !machine.host.isGrid(path))) {
        unsupported("the local array " + machine.host.text(path) + " is not a rectangular array of primitives",
                    "Allocate it in one piece, as in new float[16][16].");
    }
    machine.guesses.localArrays.add(path);
    return machine.host.storage(isGrid ? Buffer::Kind::Grid : Buffer::Kind::Array, {path}, *element);
}

void clearLocalArrays(Machine& machine) {
    ir::Builder& build = machine.build();
    const std::set<PathId> paths = machine.guesses.localArrays.all();
    for (const PathId path : paths) {
        Value length = build.integer(1);
        for (int dimension = 0; dimension < classfile::arrayRank(machine.host[path].descriptor); ++dimension) {
            length = build.binary(Op::Multiply, length, hostLength(machine, path, dimension));
        }
        // Clearing nothing at the array's end still says how long it is.
        const bool isUncleared = !machine.host.placementOf(path).isCleared;
        const Value start = isUncleared ? length : build.integer(0);
        const Value count = isUncleared ? build.integer(0) : length;
        build.append({.op = Op::Clear, .args = {start, count}, .memory = localMemory(machine, path)});
    }
    if (!paths.empty()) build.append({.op = Op::Barrier, .immediate = ir::kLocalFence});
}

Operand copyOf(Machine& machine, const Operand& array, Value length, int ordinal) {
    ir::Builder& build = machine.build();
    std::set<std::string> classes;
    for (const Referent& referent : array.referents) {
        for (std::string& name : classesOf(machine, referent)) classes.insert(std::move(name));
    }
    if (classes.size() != 1 || !classfile::isArray(*classes.begin()))
        unsupported("the class of the array that is copied here varies", kCopyAdvice);
    const std::string& arrayClass = *classes.begin();
    const KeepAlive source(machine.active, array);
    Operand copy = allocateArray(machine, arrayClass, {length}, ordinal);
    if (holdsType(arrayClass, 'A')) {
        const KeepAlive target(machine.active, copy);
        if (copy.sole(Kind::Scratch) != nullptr) {
            const Operand start = machine.primitive(build.integer(0));
            tryIntrinsic(machine, {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"},
                         {array, start, copy, start, machine.primitive(length)});
            return copy;
        }
        const std::int64_t count = build.constantOf(arrayLength(machine, copy)).value_or(0);
        for (std::int64_t at = 0; at < count; ++at)
            storeElement(machine, copy, 'A', build.integer(at), loadElement(machine, array, 'A', build.integer(at)));
        return copy;
    }
    const Primitive element = elementOf(arrayClass);
    const Storage to = storageOf(machine, copy.referents[0], element);
    machine.forEachReferent(array, [&](const Referent& referent) {
        copyElements(build, storageOf(machine, referent, element), to, element, length);
        return Operand{};
    });
    return copy;
}

}  // namespace bytelift::lift
