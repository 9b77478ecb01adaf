#include "lift/stored_objects.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "lift/allocation.hpp"
#include "lift/class_tests.hpp"
#include "lift/fields.hpp"
#include "lift/loops.hpp"
#include "lift/recipes.hpp"
#include "lift/untranslated.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

constexpr int kOwner = 0;
constexpr const char* kUsePrimitives = "Assign the primitive fields or elements of what is already there.";

/// The item's number plus one.
Value ownerId(ir::Builder& build) {
    Value item = build.launchValue(Op::GlobalId, 2);
    for (const int dimension : {1, 0}) {
        item = build.binary(Op::Add, build.binary(Op::Multiply, item, build.launchValue(Op::GlobalSize, dimension)),
                            build.launchValue(Op::GlobalId, dimension));
    }
    return build.binary(Op::Add, item, build.integer(1));
}

/// Calls `access(memory, type, value)` for each value in the shape, in the order of the recipe's operands.
Operand forEachOperandStored(Machine& machine, const Operand* element,
                             const std::function<Value(int, Type, Value)>& access) {
    int operand = kOwner;
    return machine.mergeAll({&machine.guesses.shapes.ofStored(), element},
                            [&](Type type, const std::vector<Value>& values) {
                                return access(machine.host.storedObjects(++operand, ir::primitiveOf(type)), type,
                                              values[1] ? values[1] : machine.build().constant(type, 0));
                            });
}

/// Turns the changing objects in what is stored into values. That is right only if the kernel is done with them.
class Snapshots {
public:
    explicit Snapshots(Machine& machine) : machine_(machine) {}

    Operand of(Operand operand) {
        if (const Referent* cell = operand.sole(Kind::Cell)) return ofCell(*cell);
        for (Referent& referent : operand.referents) {
            if (referent.kind == Kind::GridRow) {
                machine_.guesses.pooledPaths.add(referent.id);
                throw SpoiledRound{};
            }
            if (referent.kind != Kind::Null && referent.kind != Kind::Fixed && referent.kind != Kind::Heap &&
                referent.kind != Kind::Immutable && referent.kind != Kind::Text)
                refuse(referent);
            for (Operand& part : referent.parts) part = of(std::move(part));
        }
        return operand;
    }

    void requireOriginalsDead() const {
        if (taken_.empty()) return;
        // The frames still hold variables that nothing will read.
        std::vector<std::vector<Operand>> allLocals;
        for (Frame& frame : machine_.active.frames) {
            const std::vector<bool> isLive = liveAt(*frame.flow, frame.currentBlock(), frame.instruction + 1);
            allLocals.push_back(frame.locals);
            for (std::size_t slot = 0; slot < isLive.size(); ++slot) {
                if (!isLive[slot]) frame.locals[slot] = {};
            }
        }
        bool isUsedLater = false;
        machine_.active.forEachLiveReference([&](const Operand& operand) {
            for (const Referent& referent : operand.referents)
                isUsedLater = isUsedLater || (referent.kind == Kind::Cell && taken_.contains(referent.id));
        });
        for (std::size_t at = 0; at < allLocals.size(); ++at)
            machine_.active.frames[at].locals = std::move(allLocals[at]);
        if (isUsedLater) {
            unsupported(
                "this puts a changing object in one of the host's arrays, and the kernel still uses it afterwards",
                "Set its fields first and store it last, or make it a record.");
        }
    }

private:
    [[noreturn]] void refuse(const Referent& referent) const {
        unsupported("this " + classfile::sourceName(classfile::descriptorOfClass(classesOf(machine_, referent).at(0))) +
                        " lives on the device, and cannot be stored in one of the host's arrays",
                    kUsePrimitives);
    }

    Operand ofCell(const Referent& cell) {
        const std::string className = classesOf(machine_, cell)[0];
        const auto [entry, isNew] = taken_.try_emplace(cell.id);
        // One that is still undefined lies on a cycle.
        if (classfile::isArray(className) || (!isNew && !entry->second.isDefined())) refuse(cell);
        if (!isNew) return entry->second;
        std::vector<Operand> fields = machine_.contentsOf(cell.id);
        for (Operand& field : fields) field = of(std::move(field));
        return entry->second = snapshotOf(machine_, className, std::move(fields));
    }

    Machine& machine_;
    std::map<int, Operand> taken_;
};

Recipe recipeOfShape(Machine& machine, const Operand& shape, const std::string& descriptor, int& operand);

Recipe recipeOfReferent(Machine& machine, const Referent& referent, int& operand) {
    if (referent.kind == Kind::Null) return {};
    if (referent.kind == Kind::Fixed) return {.kind = Recipe::Kind::Host, .index = referent.id};
    if (referent.kind == Kind::Heap)
        return {.kind = Recipe::Kind::HeapObject, .parts = {operandRecipe(++operand, Primitive::Int)}};
    const std::string& name = machine.numberings.strings[referent.id];
    if (referent.kind == Kind::Text) {
        return {.kind = Recipe::Kind::Call,
                .owner = classfile::kString,
                .text = "intern",
                .descriptor = "()Ljava/lang/String;",
                .parts = {textRecipe(name)}};
    }
    Recipe object{.kind = Recipe::Kind::Object, .owner = name, .parts = {operandRecipe(++operand, Primitive::Long)}};
    for (const MemberRef& field : fieldsOf(machine, name)) {
        object.text += (object.text.empty() ? "" : ";") + field.owner + "." + field.name;
        object.parts.push_back(
            recipeOfShape(machine, referent.parts.at(object.parts.size()), field.descriptor, operand));
    }
    return object;
}

Recipe recipeOfShape(Machine& machine, const Operand& shape, const std::string& descriptor, int& operand) {
    if (!shape.isReference())
        return operandRecipe(++operand, classfile::primitiveOf(descriptor).value_or(Primitive::Int));
    if (shape.referents.size() == 1) return recipeOfReferent(machine, shape.referents[0], operand);
    Recipe choice{.kind = Recipe::Kind::Choice, .parts = {operandRecipe(++operand, Primitive::Int)}};
    for (const Referent& referent : shape.referents) {
        const std::size_t place = 1 + machine.tagOf(referent);
        choice.parts.resize(std::max(choice.parts.size(), place + 1));
        choice.parts[place] = recipeOfReferent(machine, referent, operand);
    }
    return choice;
}

void checkStore(Machine& machine, const Referent& array, const Operand& element) {
    std::vector<Case> cases;
    for (const std::string& name : classesOf(machine, array)) {
        cases.push_back({hasClassAmong(machine, array, {name}), [&, name] {
                             if (!classfile::isArray(name) || classfile::primitiveOf(name.substr(1)))
                                 machine.unreachable();
                             checkArrayStore(machine, element, name);
                             return Operand{};
                         }});
    }
    machine.branch(cases);
}

}  // namespace

bool isStoredTo(Machine& machine, const Referent& array) {
    const std::set<std::string>& stored = machine.guesses.storedArrayClasses.all();
    return !stored.empty() && std::ranges::any_of(classesOf(machine, array),
                                                  [&](const std::string& name) { return stored.contains(name); });
}

void noteStoreTo(Machine& machine, const Referent& array) {
    if (!machine.options.allowsHandOvers || !machine.host.hasFacts())
        unsupported("storing a reference in one of the host's arrays would change the host's heap", kUsePrimitives);
    bool isNews = false;
    for (const std::string& name : classesOf(machine, array)) isNews |= machine.guesses.storedArrayClasses.add(name);
    if (!isNews) return;
    machine.guesses.comparesIdentity.set();
    throw SpoiledRound{};
}

Operand loadStored(Machine& machine, const Referent& array, Value place, const Operand& original) {
    ir::Builder& build = machine.build();
    machine.guesses.readsStoredObjects.set();
    if (!machine.guesses.shapes.ofStored().isDefined()) return original;
    const Value owner = build.load(machine.host.storedObjects(kOwner, Primitive::Int), Type::Int, place);
    const auto loadOwn = [&] {
        Operand element = forEachOperandStored(
            machine, nullptr, [&](int memory, Type type, Value) { return build.load(memory, type, place); });
        // The shape also covers what goes into arrays of other classes.
        const std::vector<std::string> arrayClasses = classesOf(machine, array);
        std::erase_if(element.referents, [&](const Referent& referent) {
            return referent.kind != Kind::Null && referent.kind != Kind::Heap &&
                   std::ranges::none_of(arrayClasses, [&](const std::string& name) {
                       return machine.classes.isSubtype(
                           "[" + classfile::descriptorOfClass(classesOf(machine, referent).at(0)), name);
                   });
        });
        if (element.referents.empty()) machine.unreachable();
        if (element.referents.size() == 1) element.value = {};
        return element;
    };
    return machine.branch(
        {{build.binary(Op::Equal, owner, ownerId(build)), loadOwn}, {build.boolean(true), [&] { return original; }}});
}

void storeInHostArray(Machine& machine, const Referent& array, Value index, Value place, const Operand& element) {
    ir::Builder& build = machine.build();
    if (element.referents.size() > 1 && std::ranges::count(element.referents, Kind::Cell, &Referent::kind) > 0) {
        machine.forEachReferent(element, [&](const Referent& each) {
            storeInHostArray(machine, array, index, place, Machine::reference(each));
            return Operand{};
        });
        return;
    }
    checkStore(machine, array, element);
    Snapshots snapshots(machine);
    const Operand value = snapshots.of(element);
    snapshots.requireOriginalsDead();
    const Operand& shape = machine.guesses.shapes.ofStored();
    if (Operand wider = widen(machine, {&shape, &value}); !haveSameShape(wider, shape))
        machine.guesses.shapes.widenStored(std::move(wider));
    const bool isOneArray = array.origins.size() == 1 && machine.host[array.origins[0]].kind == HostPath::Kind::Pooled;
    if (!isOneArray || index != build.launchValue(Op::GlobalId, 0)) machine.guesses.storesMayCollide.set();
    if (machine.shared.firstObjectStore.empty()) machine.shared.firstObjectStore = callersOf(machine);

    const int owners = machine.host.storedObjects(kOwner, Primitive::Int);
    const Value self = ownerId(build);
    const auto write = [&] {
        forEachOperandStored(machine, &value, [&](int memory, Type, Value part) {
            build.store(memory, place, part);
            return part;
        });
        build.store(owners, place, self);
        return Operand{};
    };
    if (!machine.guesses.storesMayCollide) return static_cast<void>(write());
    const Value earlier = build.append({.op = Op::Atomic,
                                        .type = Type::Int,
                                        .args = {place, build.integer(0), self},
                                        .immediate = static_cast<int>(ir::AtomicKind::CompareAndExchange),
                                        .memory = owners});
    // Another item has claimed the element, so its store counts as the later one. That is a legal order only if this
    // item never reads the element back.
    const auto lose = [&] {
        if (machine.guesses.readsStoredObjects) {
            unsupported("several work items may assign this element, and the kernel also reads such arrays",
                        "Let each item assign only the element at its own id.");
        }
        return Operand{};
    };
    machine.branch({{build.either(build.equals(earlier, 0), build.binary(Op::Equal, earlier, self)), write},
                    {build.boolean(true), lose}});
}

void requireLaunchFitsStores(Machine& machine) {
    if (!machine.guesses.shapes.ofStored().isDefined()) return;
    ir::Builder& build = machine.build();
    const auto require = [&](Value condition, std::string reason) {
        machine.checkTranslated(
            condition,
            {.reason = {Diagnostic::Kind::Limit, "a kernel that stores references in the host's arrays " + reason,
                        kUsePrimitives},
             .concernsLaunch = true},
            exceptionRecipe("java/lang/InternalError", {}));
    };
    require(build.binary(Op::Less, build.pure({Op::PassId, Type::Int, {}}), build.integer(1)), "can run only one pass");
    const auto size = [&](int dimension) {
        return build.convert(build.launchValue(Op::GlobalSize, dimension), Type::Long);
    };
    const Value rows = build.binary(Op::Multiply, size(1), size(2));
    const Value most = build.constant(Type::Long, machine.guesses.storesMayCollide ? ir::valuesOf(Type::Int).high : 2);
    require(build.binary(Op::Less, rows, most), "needs an element for each item");
    require(build.binary(Op::Less, build.binary(Op::Multiply, rows, size(0)),
                         build.constant(Type::Long, ir::valuesOf(Type::Int).high)),
            "must have fewer than 2^31 items");
}

void finishStoredObjects(Machine& machine) {
    if (!machine.guesses.shapes.ofStored().isDefined()) return;
    machine.sites.blameLaunchOn(machine.shared.firstObjectStore);
    const auto hasBarrier = [](const ir::Function& function) {
        return ir::anyNode(function, function.body, [](const ir::Node& node) { return node.op == Op::Barrier; });
    };
    const bool observesOthers =
        machine.shared.reads > 0 ||
        std::ranges::count(machine.shared.atomicUses, AtomicUse::Kind::Observe, &AtomicUse::kind) > 0;
    if (hasBarrier(machine.module.kernel) ||
        std::ranges::any_of(machine.subroutines, hasBarrier, &Subroutine::function) ||
        (machine.guesses.readsStoredObjects && observesOthers)) {
        throw TranslationError({Diagnostic::Kind::Unsupported,
                                "other work items would not see a reference that is stored in one of the host's arrays",
                                kUsePrimitives, machine.shared.firstObjectStore});
    }
    int operand = kOwner;
    machine.module.interface.storedObject = recipeOfShape(machine, machine.guesses.shapes.ofStored(), "", operand);
}

}  // namespace bytelift::lift
