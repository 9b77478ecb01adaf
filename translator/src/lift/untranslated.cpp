#include "lift/untranslated.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/exceptions.hpp"
#include "lift/recipes.hpp"
#include "support/blame.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using classfile::Opcode;

/// Whether the frame is in a call such as `describe(x)` in `throw new Error(describe(x))`, or `throw problem(x)`.
bool onlyPreparesThrow(Machine& machine, const Frame& frame) {
    const classfile::Instruction& call = frame.current();
    if (!frame.currentBlock().leadsOnlyToThrow || !call.isInvoke() || call.opcode == Opcode::InvokeDynamic ||
        frame.flow->code.instructions[frame.instruction + 1].opcode == Opcode::Pop)
        return false;
    const std::string result = classfile::parseSignature(frame.pool().member(call.index).descriptor).result;
    const std::string name = result.starts_with('L') ? classfile::classOfDescriptor(result) : "";
    return name == classfile::kString || (!name.empty() && machine.classes.isThrowable(name));
}

void leaveMessageToHost(Machine& machine) {
    if (machine.active.escape != nullptr) return;
    for (const Frame& frame : machine.active.frames) {
        // The host would never make the call if a handler took the exception.
        if (!frame.currentBlock().handlers.empty()) return;
        if (onlyPreparesThrow(machine, frame) && machine.guesses.callsLeftToHost.add({frame.method, frame.instruction}))
            throw SpoiledRound{};
    }
}

/// The host makes the call after the launch, so it must not depend on the item or on arrays that may have changed.
bool meansTheSameOnHost(Machine& machine, const Operand& argument) {
    return std::ranges::none_of(argument.referents, [&](const Referent& referent) {
        return referent.kind == Referent::Kind::Fixed &&
               (referent.id == kReceiverPath || classfile::isArray(machine.host[referent.id].descriptor));
    });
}

bool endsTheTranslation(Machine& machine, const Diagnostic& refusal) {
    return (refusal.kind != Diagnostic::Kind::Unsupported && refusal.kind != Diagnostic::Kind::Limit) ||
           WorkLimit::isReached() || machine.instructionsLifted() > limits::kInstructions ||
           machine.build().depth() > limits::kLiftedNesting || machine.active.mustBePure;
}

}  // namespace

void stopAtRefusal(Machine& machine, const Diagnostic& refusal) {
    if (endsTheTranslation(machine, refusal) || machine.active.frames.empty()) return;
    leaveMessageToHost(machine);
    if (!machine.options.allowsHandOvers) return;
    Untranslated code{.reason = refusal,
                      .leadsOnlyToThrow = std::ranges::any_of(machine.active.frames, [](const Frame& frame) {
                          return frame.currentBlock().leadsOnlyToThrow;
                      })};
    if (LibraryCost* library = machine.frame().library;
        library != nullptr && library->firstRefusal.empty() && !code.leadsOnlyToThrow)
        library->firstRefusal = refusal.reason;
    code.reason.stack = callersOf(machine);
    adviseCaller(code.reason);
    machine.checkTranslated(machine.build().boolean(false), std::move(code), unreachableRecipe());
    throw DeadEnd{};
}

void requireRoom(Machine& machine, Value fits, Diagnostic refusal) {
    const std::optional<bool> truth = machine.build().truthOf(fits);
    if (truth == true) return;
    // Outside a library, a lack that is certain is the user's to mend.
    if (!machine.options.allowsHandOvers || machine.active.mustBePure || machine.active.frames.empty() ||
        (truth == false && machine.frame().library == nullptr))
        throw TranslationError(std::move(refusal));
    if (LibraryCost* library = machine.frame().library) {
        if (library->firstLackOfRoom.empty()) library->firstLackOfRoom = refusal.reason;
        refusal.advice = kHostArraysAdvice;
    }
    refusal.stack = callersOf(machine);
    if (!machine.checkTranslated(fits, {.reason = std::move(refusal), .isLackOfRoom = true}, unreachableRecipe()))
        throw DeadEnd{};
}

LibraryCost* enterLibrary(Machine& machine, const Member& method) {
    const Frame* caller = machine.active.frames.empty() ? machine.active.caller : &machine.frame();
    const std::string& owner = method.owner->name;
    if (isStandIn(owner) || isInternalFrame({owner})) return caller == nullptr ? nullptr : caller->library;
    const std::string_view organisation = organisationOf(owner);
    if (machine.libraryCosts.isUsers(organisation) || caller == nullptr) return nullptr;
    if (caller->library != nullptr && organisation == organisationOf(caller->method->owner->name))
        return caller->library;
    LibraryCost& library = machine.libraryCosts.of(owner);
    if (machine.guesses.refusedLibraries.contains(owner)) {
        unsupported(
            fmt::format("{}.{}() leads to much code, and some has no translation: {}", simpleName(owner), method.name,
                        library.firstRefusal.empty() ? library.firstLackOfRoom : library.firstRefusal),
            adviceForCallerOf(owner));
    }
    return &library;
}

void chargeLibrary(Machine& machine) {
    constexpr int kMostInstructions = 30'000;
    LibraryCost* library = machine.frame().library;
    if (library == nullptr || ++library->instructions < kMostInstructions) return;
    // The JDK's collections take many rounds to settle. They may go on while the rest of the kernel is safe.
    const bool maySettle = library->entryClass.starts_with("java/util/") && !WorkLimit::isMostlySpent();
    if (library->firstRefusal.empty() && (library->firstLackOfRoom.empty() || maySettle)) return;
    machine.guesses.refusedLibraries.add(library->entryClass);
    throw SpoiledRound{};
}

std::optional<Operand> tryLeaveToHost(Machine& machine, const MemberRef& method,
                                      const std::vector<Operand>& arguments) {
    const Frame& frame = machine.frame();
    if (!machine.guesses.callsLeftToHost.contains({frame.method, frame.instruction}) || isInTry(machine) ||
        frame.current().opcode == Opcode::InvokeSpecial ||
        !std::ranges::all_of(arguments, [&](const Operand& each) { return meansTheSameOnHost(machine, each); }))
        return std::nullopt;
    DeferredCall call = describeCall(machine, method, arguments.size());
    call.mayBeNull = true;
    if (call.resultClass != classfile::kString) call.resultClass.clear();
    return defer(machine, call, arguments);
}

std::vector<JavaFrame> callersOf(const Machine& machine) {
    std::vector<JavaFrame> stack = machine.positions.javaStack();
    const auto inside = std::ranges::find(machine.subroutines, machine.active.subroutine, &Subroutine::key);
    if (inside != machine.subroutines.end())
        stack.insert(stack.end(), inside->firstCallers.begin(), inside->firstCallers.end());
    return stack;
}

}  // namespace bytelift::lift
