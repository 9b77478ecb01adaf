// Room for the objects and arrays that pile up, such as the nodes of a list or a map. Each class has an arena in
// private memory, which fills from the front, and an object is an index into one array for each field.
//
// Cells and slots are faster and never run out, so an allocation moves here only once a round has found that the lifter
// cannot see how many of its results are alive. An item that fills an arena is handed over.
#pragma once

#include <span>

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Whether the current instruction makes its objects or arrays in an arena.
bool allocatesInArena(Machine& machine, const std::string& className);
/// Has later rounds allocate in an arena.
void moveToArena(Machine& machine, int context, int instruction);
/// Does so for the cells and slots in `operand`. Returns whether it has any.
bool moveToArena(Machine& machine, const Operand& operand);
/// Does so for the classes of unchanging objects that `operand` has nested in their like. Returns whether it has any.
bool moveChainsToArena(Machine& machine, const Operand& operand);
bool liesInArena(const Machine& machine, const Referent& referent);

Operand newArenaObject(Machine& machine, const std::string& className, const std::vector<Operand>& fields);
/// `longest` has an upper bound for each of `lengths`.
Operand newArenaArray(Machine& machine, const std::string& className, std::span<const Value> lengths,
                      std::span<const std::int64_t> longest);
Operand loadArenaField(Machine& machine, const Referent& object, std::size_t slot);
void storeArenaField(Machine& machine, const Referent& object, std::size_t slot, const Operand& value);

/// Empties the arenas that no live reference leads to.
void emptyDeadArenas(Machine& machine);

}  // namespace bytelift::lift
