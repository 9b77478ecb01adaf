// Knows all resident arrays, and makes room on a device.
#pragma once

#include <memory>

#include "memory/mover.hpp"
#include "memory/resident.hpp"

namespace bytelift {

/// Gives it its id.
void registerResident(Resident& resident);
void unregisterResident(Resident& resident);

/// Puts the buffer last in line for eviction.
void touch(Allocation& allocation);

/// Evicts other arrays if it must. Throws NoRoom.
std::shared_ptr<Allocation> allocateEvicting(Mover& mover, std::int64_t bytes);

}  // namespace bytelift
