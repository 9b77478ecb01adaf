// The words of the IR's text that the printer and the parser share. Each list is in the order of its enum, and the
// empty word is left out of the text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/ops.hpp"

namespace bytelift::ir {

template <std::size_t Count>
using Words = std::array<std::string_view, Count>;

inline constexpr Words<8> kPrimitiveWords{"boolean", "byte", "char", "short", "int", "long", "float", "double"};
inline constexpr Words<7> kLoopMarkWords{
    "", "rolled", "driver_unrolls", "staged", "shared", "unrolled_in_parts", "mixed_counter"};
inline constexpr Words<3> kLayoutWords{"", "contiguous", "aligned"};
inline constexpr Words<2> kOpacityWords{"in_register", "in_memory"};
/// A buffer goes by its space.
inline constexpr Words<4> kMemoryKindWords{"", "private", "table", "staged"};
inline constexpr Words<3> kSpaceWords{"global", "constant", "local"};
inline constexpr Words<15> kBufferKindWords{
    "",        "grid",     "rows",      "direct", "static_field",     "column",          "class_ids",     "starts",
    "lengths", "elements", "print_log", "result", "hand_over_record", "hand_over_marks", "stored_objects"};

/// What stands before and after the path in the name of an input, by Input::Kind.
struct InputAffixes {
    std::string_view before;
    std::string_view after;
};
inline constexpr std::array<InputAffixes, 8> kInputAffixes{{{"", ""},
                                                            {"", ".length"},
                                                            {"", ".capacity"},
                                                            {"is_null(", ")"},
                                                            {"handle(", ")"},
                                                            {"first_element(", ")"},
                                                            {"", ".view"},
                                                            {"first_pass(", ")"}}};

/// Whether its `immediate` stands in brackets, as in `check[3]`.
constexpr bool isNumbered(Op op) {
    return mayFail(op) || op == Op::Report || op == Op::Print || op == Op::Barrier || op == Op::Compare ||
           op == Op::Extract || op == Op::Invoke;
}

/// No name holds one of these.
inline constexpr std::string_view kPunctuation = " ,:;=(){}";

inline constexpr std::int64_t kFloatNan = 0x7FC00000;
inline constexpr std::int64_t kDoubleNan = 0x7FF8000000000000;

}  // namespace bytelift::ir
