#include "lift/exception_identity.hpp"

#include <algorithm>

#include "lift/exceptions.hpp"
#include "lift/identity.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"

namespace bytelift::lift {
namespace {

bool isNullReferent(const Referent& referent) {
    return referent.kind == Referent::Kind::Null;
}

void requireIdentities(Machine& machine) {
    machine.guesses.comparesIdentity.set();
    if (machine.guesses.comparesExceptions.set()) throw SpoiledRound{};
}

/// The places where the exceptions of `operand` were made.
std::set<int> originsOf(Machine& machine, const Operand& operand) {
    std::set<int> origins;
    for (const Referent& each : operand.referents) {
        if (each.isException) origins.insert(machine.numberings.originOf(each.id));
    }
    return origins;
}

bool mayBeAmong(Machine& machine, const Operand& operand, const std::set<int>& origins) {
    return std::ranges::any_of(originsOf(machine, operand), [&](int origin) { return origins.contains(origin); });
}

/// Any number for null.
Value identityOf(Machine& machine, const Operand& operand) {
    Value identity;
    for (const Referent& each : operand.referents) {
        if (!each.isException) continue;
        const Value own = each.part(machine.numberings.deferredCalls[each.id].identityPart);
        identity = identity ? machine.build().select(machine.denotes(operand, each), own, identity) : own;
    }
    return identity;
}

/// Variables and fields. An exception is a value, so each of them must get the changed one.
std::vector<Operand*> placesOfReferences(Activation& active) {
    std::vector<Operand*> places;
    const auto add = [&](std::vector<Operand>& operands) {
        for (Operand& each : operands) places.push_back(&each);
    };
    for (Frame& frame : active.frames) {
        add(frame.locals);
        add(frame.stack);
    }
    for (auto& [cell, contents] : active.cells) add(contents);
    return places;
}

/// Whether a copy of the exception may lie out of reach: inside another value, or with the caller of a subroutine.
bool hasHiddenCopy(Machine& machine, const Operand& exception, const Operand& suppressed) {
    const std::set<int> origins = originsOf(machine, exception);
    const std::vector<Operand*> places = placesOfReferences(machine.active);
    bool isHidden = false;
    const auto look = [&](const Operand& each) {
        isHidden = isHidden || (&each != &exception && &each != &suppressed && mayBeAmong(machine, each, origins) &&
                                std::ranges::count(places, &each) == 0);
    };
    machine.active.forEachLiveReference(look);
    forEachOperand(exception, look);
    forEachOperand(suppressed, look);
    if (machine.active.subroutine < 0) return isHidden;
    const State& passed = machine.guesses.shapes.ofArguments(machine.active.subroutine);
    for (const Operand& argument : passed.locals) forEachOperand(argument, look);
    for (const auto& [cell, contents] : passed.cells) {
        for (const Operand& field : contents) forEachOperand(field, look);
    }
    return isHidden;
}

/// A loop may add any number.
bool isFull(Machine& machine, const Operand& exception) {
    constexpr int kMostSuppressed = 3;
    return std::ranges::any_of(exception.referents, [&](const Referent& each) {
        return machine.numberings.deferredCalls[each.id].suppressed >= kMostSuppressed;
    });
}

Operand withSuppressed(Machine& machine, const Operand& exception, const Operand& suppressed) {
    Operand changed;
    for (const Referent& each : exception.referents) {
        DeferredCall call = machine.numberings.deferredCalls[each.id];
        ++call.suppressed;
        Referent longer = each;
        longer.id = machine.numberings.deferredCalls.intern(call);
        longer.parts.push_back(suppressed);
        const Operand one = Machine::reference(std::move(longer));
        changed = changed.isDefined() ? machine.choose(machine.denotes(exception, each), one, changed) : one;
    }
    return changed;
}

void requireNotSelf(Machine& machine, const Operand& exception, const Operand& suppressed) {
    const auto fail = [&]() -> Operand {
        const MemberRef constructor{"java/lang/IllegalArgumentException", "<init>",
                                    "(Ljava/lang/String;Ljava/lang/Throwable;)V"};
        throwObject(machine, constructException(machine, constructor,
                                                {literal(machine, "Self-suppression not permitted"), suppressed}));
    };
    machine.branch({{areSameObject(machine, exception, suppressed), fail},
                    {machine.build().boolean(true), [] { return Operand{}; }}});
}

}  // namespace

std::optional<Value> areSameException(Machine& machine, const Operand& a, const Operand& b) {
    const auto isExceptionOrNull = [](const Operand& operand) {
        return std::ranges::any_of(operand.referents, &Referent::isException) &&
               std::ranges::all_of(operand.referents,
                                   [](const Referent& each) { return each.isException || isNullReferent(each); });
    };
    if (!isExceptionOrNull(a) || !isExceptionOrNull(b)) return std::nullopt;
    ir::Builder& build = machine.build();
    Value same = build.boolean(false);
    if (mayBeAmong(machine, a, originsOf(machine, b))) {
        requireIdentities(machine);
        const Value first = identityOf(machine, a);
        same = build.binary(Op::Equal, first, identityOf(machine, b));
    }
    const Operand null = Machine::reference({});
    const Value firstIsNull = areSameObject(machine, a, null);
    const Value secondIsNull = areSameObject(machine, b, null);
    if (build.truthOf(firstIsNull) == false && build.truthOf(secondIsNull) == false) return same;
    const Value eitherIsNull = build.either(firstIsNull, secondIsNull);
    return build.select(eitherIsNull, build.both(firstIsNull, secondIsNull), same);
}

bool tryAddSuppressed(Machine& machine, const Operand& exception, const Operand& suppressed) {
    if (!std::ranges::all_of(exception.referents, &Referent::isException)) return false;
    requireIdentities(machine);
    const Operand other = requireNonNull(machine, suppressed, [](std::vector<Value>&) {
        return exceptionRecipe("java/lang/NullPointerException", {textRecipe("Cannot suppress a null exception.")});
    });
    requireNotSelf(machine, exception, other);

    const std::set<int> origins = originsOf(machine, exception);
    const auto isLost = [&](int origin) { return machine.guesses.lostSuppressions.contains(origin); };
    if (std::ranges::any_of(origins, isLost) || isFull(machine, exception) ||
        hasHiddenCopy(machine, exception, other)) {
        // Nothing on the device can read them, so this only matters if the exception gets to the host.
        for (const int origin : origins) machine.guesses.lostSuppressions.add(origin);
        return true;
    }
    const Operand changed = withSuppressed(machine, exception, other);
    for (Operand* place : placesOfReferences(machine.active)) {
        if (!mayBeAmong(machine, *place, origins)) continue;
        *place = areIdentical(*place, exception)
                     ? changed
                     : machine.choose(areSameObject(machine, *place, exception), changed, *place);
    }
    return true;
}

}  // namespace bytelift::lift
