// Code that has no translation ends only its own path. hand_overs.hpp decides what becomes of an item that gets there.
#pragma once

#include <optional>

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Ends the current body in place of the refused code, and throws DeadEnd. Returns if the whole kernel must be refused.
void stopAtRefusal(Machine& machine, const Diagnostic& refusal);

/// Hands over the items for which `fits` is false.
void requireRoom(Machine& machine, Value fits, Diagnostic refusal);

template <typename Code>
auto orUntranslated(Machine& machine, const Code& code) {
    const int depth = machine.build().depth();
    const std::size_t frames = machine.active.frames.size();
    const int subroutine = machine.active.subroutine;
    try {
        return code();
    } catch (const TranslationError& error) {
        // A refusal from deeper down has left a region half built, and must end the translation.
        if (depth == machine.build().depth() && frames == machine.active.frames.size() &&
            subroutine == machine.active.subroutine)
            stopAtRefusal(machine, error.diagnostic());
        throw;
    }
}

// A library that is partly refused may lead on and on through code that no item runs. Past some cost, each call of it
// is refused as a whole. `enterLibrary` gives null for the user's own code.
LibraryCost* enterLibrary(Machine& machine, const Member& method);
void chargeLibrary(Machine& machine);

/// The result of the current call, if an earlier round has left that call to the host.
std::optional<Operand> tryLeaveToHost(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments);

/// The current position and its callers. Those of a subroutine are of its first call.
std::vector<JavaFrame> callersOf(const Machine& machine);

}  // namespace bytelift::lift
