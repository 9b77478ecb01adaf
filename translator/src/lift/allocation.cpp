#include "lift/allocation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/range_program.hpp"
#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/arenas.hpp"
#include "lift/arrays.hpp"
#include "lift/calls.hpp"
#include "lift/checks.hpp"
#include "lift/class_tests.hpp"
#include "lift/exceptions.hpp"
#include "lift/fields.hpp"
#include "lift/object_arrays.hpp"
#include "lift/recipes.hpp"
#include "lift/untranslated.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

int allocationHere(Machine& machine, Allocation allocation) {
    if (!machine.active.frames.empty()) {
        allocation.context = machine.frame().context;
        allocation.instruction = machine.frame().instruction;
    }
    return machine.numberings.allocations.intern(allocation);
}

[[noreturn]] void useArenaFromNowOn(Machine& machine) {
    moveToArena(machine, machine.frame().context, machine.frame().instruction);
    throw SpoiledRound{};
}

RangeId addRange(Machine& machine, analysis::RangeProgram& program, Value value, int depth, bool exactly) {
    const ir::Node& node = machine.build()[value];
    if (node.op == Op::Constant) return program.constant(node.immediate);
    if (node.op == Op::Input) {
        const Interval bound = machine.host.bound(machine.host.input(node.immediate), exactly);
        if (!bound.empty()) return program.constant(bound);
    }
    if (const auto rows = machine.active.heapLengths.find(value);
        node.op == Op::Load && rows != machine.active.heapLengths.end() && machine.host.hasFacts()) {
        std::int64_t longest = 0;
        for (const PathId origin : rows->second)
            longest = std::max(longest, machine.host.roundedBound({Input::Kind::Length, origin}).high);
        return program.constant({0, longest});
    }
    if (node.op == Op::Result && depth > 0) {
        RangeId values = program.none();
        ir::forEachNode(machine.build().function(), {node.owner}, [&](Value inner) {
            const ir::Node& jump = machine.build()[inner];
            if (jump.op != Op::Break || jump.owner != node.owner) return;
            values = program.apply(analysis::RangeOp::Hull, values,
                                   addRange(machine, program, jump.args[node.immediate], depth - 1, exactly));
        });
        return values;
    }
    if (!ir::isPure(node.op) || depth == 0) return program.all(node.type);
    return program.transfer(machine.build().function(), value,
                            [&](Value arg) { return addRange(machine, program, arg, depth - 1, exactly); });
}

Interval boundsOf(Machine& machine, Value length, bool exactly) {
    constexpr int kDepth = 8;
    analysis::RangeProgram program;
    const RangeId range = addRange(machine, program, length, kDepth, exactly);
    return evaluateRangesForAnyLaunch(program.steps())[range];
}

Operand newCell(Machine& machine, int allocation, const std::vector<Operand>& contents) {
    ir::Builder& build = machine.build();
    Interner<std::pair<int, int>>& cells = machine.numberings.cells;
    std::vector<Operand> liveResults;
    const auto isOurs = [&](const Referent& each) {
        return each.kind == Kind::Cell && cells[each.id].first == allocation;
    };
    machine.active.forEachLiveReference([&](const Operand& operand) {
        const auto isRepeat = [&](const Operand& liveResult) { return areIdentical(liveResult, operand); };
        if (std::ranges::any_of(operand.referents, isOurs) && std::ranges::none_of(liveResults, isRepeat))
            liveResults.push_back(operand);
    });
    if (liveResults.size() >= limits::kLiveObjectsPerSite) useArenaFromNowOn(machine);

    std::vector<std::pair<Operand, Value>> candidates;  // Each with whether it is taken.
    for (int instance = 0; instance <= std::ssize(liveResults); ++instance) {
        const Referent cell{.kind = Kind::Cell, .id = cells.intern({allocation, instance})};
        Value isTaken = build.boolean(false);
        for (const Operand& liveResult : liveResults) {
            if (std::ranges::count(liveResult.referents, cell.key(), &Referent::key) > 0)
                isTaken = build.binary(Op::Or, isTaken, machine.denotes(liveResult, cell));
        }
        if (build.truthOf(isTaken) == false) {
            machine.active.cells[cell.id] = contents;
            return Machine::reference(cell);
        }
        candidates.emplace_back(Machine::reference(cell), isTaken);
    }
    Operand chosen = candidates[0].first;
    for (const auto& [cell, isTaken] : candidates) chosen = machine.choose(isTaken, chosen, cell);
    for (const Referent& cell : chosen.referents) {
        std::vector<Operand>& slots = machine.active.cells.try_emplace(cell.id, contents).first->second;
        for (std::size_t at = 0; at < slots.size(); ++at)
            slots[at] = machine.choose(machine.denotes(chosen, cell), contents[at], slots[at]);
    }
    return chosen;
}

/// The first slot of the allocation that no live reference points into.
Value freeSlot(Machine& machine, int allocation, std::int64_t& slotCount) {
    ir::Builder& build = machine.build();
    std::set<Value> taken;
    machine.active.forEachLiveReference([&](const Operand& operand) {
        for (const Referent& each : operand.referents) {
            if (each.kind == Kind::Scratch && each.id == allocation)
                taken.insert(build.select(machine.denotes(operand, each), each.part(0), build.integer(-1)));
        }
    });
    if (taken.size() >= limits::kLiveObjectsPerSite) useArenaFromNowOn(machine);
    slotCount = std::ssize(taken) + 1;
    Value slot = build.integer(0);
    for (std::size_t step = 0; step < taken.size(); ++step) {
        Value collides = build.boolean(false);
        for (const Value other : taken) collides = build.binary(Op::Or, collides, build.binary(Op::Equal, slot, other));
        slot = build.select(collides, build.binary(Op::Add, slot, build.integer(1)), slot);
    }
    return slot;
}

/// Builds the arrays of one `new`: cells for the outer dimensions, and one stretch of private memory for all rows.
class ArrayAllocator {
public:
    ArrayAllocator(Machine& machine, int ordinal) : machine_(machine), build_(machine.build()), ordinal_(ordinal) {}

    Operand allocate(const std::string& className, std::span<const Value> lengths) {
        const bool hasRows =
            (classfile::innermostPrimitive(className) && classfile::arrayRank(className) == std::ssize(lengths)) ||
            (lengths.size() == 1 && keepsObjectsInMemory(lengths[0]));
        std::int64_t rows = 1;
        for (const Value length : lengths.first(lengths.size() - (hasRows ? 1 : 0))) {
            counts_.push_back(fixedCount(length));
            rows *= counts_.back();
            if (rows > limits::kObjectArrayLength) useArenaFromNowOn(machine_);
        }
        if (hasRows) reserveRows(className.substr(counts_.size()), rows, lengths.back());
        return level(className, 0);
    }

private:
    bool keepsObjectsInMemory(Value length) {
        constexpr int kLongestCheapCell = 32;
        if (machine_.active.frames.empty() ||
            machine_.guesses.cellArrays.contains({machine_.frame().context, machine_.frame().instruction}))
            return false;
        const Interval bounds = boundsOf(machine_, length, true);
        return bounds.low != bounds.high || bounds.high > kLongestCheapCell;
    }

    /// The most elements that each row has room for.
    std::int64_t capacityOf(const std::string& rowClass, std::int64_t rows, Value length) {
        constexpr int kGuessedPrimitives = 256;
        constexpr int kGuessedObjects = 128;
        const std::int64_t longest = std::max<std::int64_t>(boundsOf(machine_, length, false).high, 0);
        const std::optional<Primitive> element = classfile::primitiveOf(rowClass.substr(1));
        const std::int64_t bytes =
            longest * std::max<std::int64_t>(rows, 1) * byteSize(element.value_or(Primitive::Long));
        if (bytes <= limits::kPrivateBytes) return longest;
        const bool isUnbounded = longest >= ir::valuesOf(Type::Int).high / 2;
        if (isUnbounded && rows != 1) useArenaFromNowOn(machine_);
        Diagnostic refusal{Diagnostic::Kind::Limit,
                           fmt::format("this array needs {} bytes in each work item, and the limit is {}", bytes,
                                       limits::kPrivateBytes),
                           kHostArraysAdvice};
        if (isUnbounded) {
            refusal = {Diagnostic::Kind::Unsupported,
                       "the length of this new array has no bound that is known at launch",
                       "Use a constant or a field, or cap it with Math.min(length, 64)."};
        }
        // Most such arrays are short, and the JVM can take the items where one is not.
        const int guess = element ? kGuessedPrimitives : kGuessedObjects;
        requireRoom(machine_,
                    rows == 1 ? build_.binary(Op::LessOrEqual, length, build_.integer(guess)) : build_.boolean(false),
                    std::move(refusal));
        return guess;
    }

    int fixedCount(Value length) {
        const Interval bounds = boundsOf(machine_, length, true);
        if (bounds.low != bounds.high) useArenaFromNowOn(machine_);
        return static_cast<int>(std::max<std::int64_t>(bounds.high, 0));
    }

    void reserveRows(const std::string& rowClass, std::int64_t rows, Value length) {
        const std::int64_t longest = capacityOf(rowClass, rows, length);
        stride_ = std::max<std::int64_t>(longest, 1);
        const Allocation allocation{.className = rowClass,
                                    .length = static_cast<int>(longest),
                                    .ordinal = ordinal_,
                                    .rows = static_cast<int>(rows),
                                    .isFull = build_.constantOf(length).has_value()};
        allocation_ = allocationHere(machine_, allocation);
        const std::int64_t capacity = allocation.slotSize();

        std::int64_t slotCount = 0;
        slot_ = freeSlot(machine_, allocation_, slotCount);
        nextRow_ = build_.binary(Op::Multiply, slot_, build_.integer(capacity));
        length_ = length;
        machine_.memories.reserve(allocation_, slotCount * capacity);
        if (!classfile::primitiveOf(rowClass.substr(1))) return clearObjects(machine_, allocation_, nextRow_, length);
        const int memory = machine_.memories.ofScratch(allocation_);
        build_.append({.op = Op::Clear,
                       .args = {nextRow_, rows == 1 ? length : build_.integer(stride_ * rows)},
                       .memory = memory});
    }

    Operand level(const std::string& className, std::size_t depth) {
        if (depth == counts_.size()) {
            if (!slot_) return Machine::reference({});
            const Value offset = std::exchange(nextRow_, build_.binary(Op::Add, nextRow_, build_.integer(stride_)));
            return Machine::reference(
                {.kind = Kind::Scratch,
                 .id = allocation_,
                 .parts = {machine_.primitive(slot_), machine_.primitive(offset), machine_.primitive(length_)}});
        }
        std::vector<Operand> elements;
        elements.reserve(counts_[depth]);
        for (int at = 0; at < counts_[depth]; ++at) elements.push_back(level(className.substr(1), depth + 1));
        return newCell(
            machine_,
            allocationHere(machine_, {.className = className, .length = counts_[depth], .ordinal = ordinal_++}),
            elements);
    }

    Machine& machine_;
    ir::Builder& build_;
    int ordinal_;
    std::vector<int> counts_;
    int allocation_ = -1;
    std::int64_t stride_ = 0;
    Value slot_;
    Value nextRow_;
    Value length_;
};

Operand immutable(Machine& machine, const std::string& className, Value identity, std::vector<Operand> fields) {
    constexpr int kMostValues = 4096;
    fields.insert(fields.begin(), machine.primitive(identity));
    Operand object = Machine::reference(
        {.kind = Kind::Immutable, .id = machine.numberings.strings.intern(className), .parts = std::move(fields)});
    int size = 0;
    forEachOperand(object, [&](const Operand&) { ++size; });
    if (size > kMostValues) {
        machine.guesses.chainedClasses.add(className);
        throw SpoiledRound{};
    }
    return object;
}

/// Objects that may or may not refer to their like nearly always pile up, which would take many rounds to show.
bool looksChained(Machine& machine, const std::string& className) {
    constexpr int kFewestLinks = 3;
    const auto hasClass = [&](int cell) {
        return cell != kWorkItemCell &&
               machine.numberings.allocations[machine.numberings.cells[cell].first].className == className;
    };
    const auto isLink = [&](const Operand& field) {
        return field.referents.size() > 1 && std::ranges::any_of(field.referents, [&](const Referent& each) {
                   return each.kind == Kind::Cell && hasClass(each.id);
               });
    };
    spend(machine.active.cells.size());
    return std::ranges::count_if(machine.active.cells, [&](const auto& cell) {
               return hasClass(cell.first) && std::ranges::any_of(cell.second, isLink);
           }) >= kFewestLinks;
}

/// An object whose fields may change.
Operand newObject(Machine& machine, const std::string& className, const std::vector<Operand>& fields) {
    const KeepAlive pending(machine.active, fields);
    if (looksChained(machine, className) && machine.guesses.chainedClasses.add(className)) throw SpoiledRound{};
    emptyDeadArenas(machine);
    return allocatesInArena(machine, className)
               ? newArenaObject(machine, className, fields)
               : newCell(machine, allocationHere(machine, {.className = className}), fields);
}

}  // namespace

Operand allocateArray(Machine& machine, const std::string& className, const std::vector<Value>& lengths, int ordinal) {
    for (const Value length : lengths) {
        require(machine, machine.build().binary(Op::LessOrEqual, machine.build().integer(0), length),
                [&](std::vector<Value>& operands) {
                    operands.push_back(length);
                    return exceptionRecipe("java/lang/NegativeArraySizeException", {operandRecipe(0, Primitive::Int)});
                });
    }
    emptyDeadArenas(machine);
    if (!allocatesInArena(machine, className)) return ArrayAllocator(machine, ordinal).allocate(className, lengths);
    std::vector<std::int64_t> longest;
    longest.reserve(lengths.size());
    for (const Value length : lengths) longest.push_back(boundsOf(machine, length, false).high);
    return newArenaArray(machine, className, lengths, longest);
}

Operand construct(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments) {
    if (constructor.owner == kStringBuilder) return deferCall(machine, constructor, std::move(arguments));
    if (machine.classes.isThrowable(constructor.owner))
        return constructException(machine, constructor, std::move(arguments));
    return constructOnDevice(machine, constructor, std::move(arguments));
}

Operand constructOnDevice(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments) {
    const std::string& className = constructor.owner;
    std::vector<Operand> fields;
    for (const MemberRef& field : fieldsOf(machine, className))
        fields.push_back(machine.defaultValue(field.descriptor));
    Operand object;
    {
        // The arguments may be earlier results of this allocation.
        const KeepAlive pending(machine.active, arguments);
        object = newObject(machine, className, fields);
    }
    {
        const KeepAlive underConstruction(machine.active, object);
        arguments.insert(arguments.begin(), object);
        noteInitialized(machine, className);
        invokeExact(machine, constructor, std::move(arguments));
    }
    const Referent* cell = object.sole(Kind::Cell);
    if (machine.guesses.mutableClasses.contains(className) || cell == nullptr) return object;

    int references = 0;
    {
        const KeepAlive self(machine.active, object);
        machine.active.forEachLiveReference([&](const Operand& operand) {
            references += static_cast<int>(std::ranges::count(operand.referents, cell->key(), &Referent::key));
        });
    }
    if (references > 1) {  // The constructor let `this` escape, so the object must keep its cell.
        machine.guesses.mutableClasses.add(className);
        return object;
    }
    fields = std::move(machine.contentsOf(cell->id));
    machine.active.cells.erase(cell->id);
    return immutable(machine, className, freshIdentity(machine), std::move(fields));
}

Operand cloneObject(Machine& machine, const Operand& original) {
    const auto copyAs = [&](const Referent& object, const std::string& className) {
        if (classfile::isArray(className))
            return copyOf(machine, Machine::reference(object), arrayLength(machine, Machine::reference(object)));
        if (!machine.classes.isSubtype(className, "java/lang/Cloneable")) {
            fail(machine, [&](std::vector<Value>&) {
                return exceptionRecipe("java/lang/CloneNotSupportedException", {textRecipe(dotted(className))});
            });
        }
        std::vector<Operand> fields;
        for (const MemberRef& field : fieldsOf(machine, className))
            fields.push_back(getField(machine, Machine::reference(object), field));
        if (!machine.guesses.mutableClasses.contains(className) && !allocatesInArena(machine, className))
            return immutable(machine, className, freshIdentity(machine), std::move(fields));
        // The original may be an earlier result of this allocation.
        const KeepAlive source(machine.active, original);
        return newObject(machine, className, fields);
    };
    return machine.forEachReferent(original, [&](const Referent& object) {
        std::vector<Case> cases;
        for (const std::string& className : classesOf(machine, object)) {
            cases.push_back(
                {hasClassAmong(machine, object, {className}), [&, className] { return copyAs(object, className); }});
        }
        return machine.branch(cases);
    });
}

Value freshIdentity(Machine& machine) {
    ir::Builder& build = machine.build();
    if (!machine.guesses.comparesIdentity) return build.constant(Type::Long, 0);
    Operand& count = machine.contentsOf(kWorkItemCell)[0];
    count.value = build.binary(Op::Add, count.value, build.constant(Type::Long, 1));
    return count.value;
}

Operand snapshotOf(Machine& machine, const std::string& className, std::vector<Operand> fields) {
    return immutable(machine, className, freshIdentity(machine), std::move(fields));
}

Operand box(Machine& machine, Primitive type, Value value) {
    ir::Builder& build = machine.build();
    Value identity = freshIdentity(machine);
    if (machine.guesses.comparesIdentity && ir::isInteger(build[value].type)) {
        // Small values share their boxes (Java Language Specification, 5.1.7), which get negative identities here.
        const Value shifted =
            build.binary(Op::Subtract, build.convert(value, Type::Long), build.constant(Type::Long, 128));
        const Value isShared =
            build.binary(Op::And, build.binary(Op::LessOrEqual, build.constant(Type::Long, -256), shifted),
                         build.binary(Op::Less, shifted, build.constant(Type::Long, 0)));
        identity = build.select(isShared, shifted, identity);
    }
    return immutable(machine, classfile::boxClass(type), identity, {machine.primitive(value)});
}

}  // namespace bytelift::lift
