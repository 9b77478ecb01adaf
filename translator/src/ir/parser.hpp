// Reads the text that printer.cpp writes.
//
//     input this.n: int
//     memory @0 global float[] this.a read written
//     kernel run() {
//       %inside: bool = less global_id(0), this.n
//       if ^guard %inside proof 0 true {
//         %old: float x4 = load.aligned @0 global_id(0)  ; line 7
//         store.contiguous x4 @0 global_id(0), %old
//         break ^guard
//       } else {
//         return
//       }
//       return
//     }
//
// A node takes one line: what it defines, its operation, its operands, and its proof. `%` names a value, `^` a region
// and `@` a memory. A loop lists what it carries: `loop ^l (%k: int) from 0 {`. Constants are `true`, `1`, `1L`, `1f`,
// `1d`, `float(-inf)`, `double(nan)`, or the bits of another NaN, `float(0x7fc00001)`. A comment starts with `;`, and
// `; line N` gives the node's line in the Java.
//
// The text holds all that decides what a pass does. It leaves out what only the host or the OpenCL printer reads: the
// sites' recipes, the range program, the assumptions, the call chains, and the Java names of ids.
#pragma once

#include <string_view>

#include "ir/ir.hpp"

namespace bytelift::ir {

/// Gives a module that the verifier accepts, or throws a TranslationError whose reason starts with "line N: ".
Module parse(std::string_view text);

}  // namespace bytelift::ir
