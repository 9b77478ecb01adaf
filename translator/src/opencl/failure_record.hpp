// Where the fields of a FailureRecord lie, for OpenCL C that sees it as an array.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bytelift/interface/kernel_interface.hpp"

namespace bytelift::opencl {

static_assert(offsetof(FailureRecord, sitePlusOne) == 0, "record_failure claims the record through its first int");

// Counted in ints.
inline constexpr int kFailedPassSlot = offsetof(FailureRecord, passPlusOne) / sizeof(std::int32_t);
inline constexpr int kFailedIdSlot = offsetof(FailureRecord, globalId) / sizeof(std::int32_t);
/// Counted in longs.
inline constexpr int kFirstOperandSlot = offsetof(FailureRecord, operands) / sizeof(std::int64_t);

}  // namespace bytelift::opencl
