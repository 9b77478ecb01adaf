// What is certain about a field that only its own class's constructors or static initialiser assign.
#pragma once

#include "flow/program.hpp"

namespace bytelift::check {

/// The instructions that assign a field, as far as the check can see them. For a static final, that is all of them.
std::vector<Place> storesTo(Program& program, const Member& field);

/// The length of the array in a static final, if it is made with a constant length.
std::optional<int> constantLength(Program& program, const Member& field);

/// Whether two fields always hold the same object. Those that are not static must belong to the same object.
bool holdTheSame(Program& program, const Member& field, const Member& other);

}  // namespace bytelift::check
