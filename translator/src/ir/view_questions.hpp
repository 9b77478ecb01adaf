// The inputs that stand for questions about views.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <vector>

#include "bytelift/interface/host.hpp"
#include "bytelift/internal/view_question.hpp"

namespace bytelift::ir {

inline Input viewInput(PathId path, ViewQuestion question, std::int64_t n = 1) {
    const bool isLong =
        question <= ViewQuestion::Address && question != ViewQuestion::Position && question != ViewQuestion::End;
    return {Input::Kind::View, path,
            (static_cast<int>(question) << kExponentBits) + std::countr_zero(static_cast<std::uint64_t>(n)),
            isLong || question == ViewQuestion::Alignment ? Primitive::Long : Primitive::Int};
}

/// For an input of the kind View.
inline ViewQuestion questionOf(const Input& input) {
    return static_cast<ViewQuestion>(input.dimension >> kExponentBits);
}

/// For the names of arguments.
inline std::string_view nameOfQuestion(const Input& input) {
    constexpr std::array<std::string_view, 6> kNames{"limit", "capacity", "position", "start", "end", "address"};
    const auto question = static_cast<std::size_t>(questionOf(input));
    return question < kNames.size() ? kNames.at(question) : "flag";
}

inline bool isAssumed(const std::vector<Assumption>& assumptions, const Input& input, std::int64_t value) {
    return std::ranges::any_of(assumptions, [&](const Assumption& each) {
        return each.kind == Assumption::Kind::Equals && each.input == input && each.value == value;
    });
}

}  // namespace bytelift::ir
