#pragma once

#include <optional>

#include "ir/builder.hpp"

namespace bytelift::ir {

/// A simpler value that is exactly `expression`, or none. May put the operands of `expression` in a standard order.
Value fold(Builder& builder, Expression& expression);

/// The bits that Java computes for `expression`, if its operands are constants.
std::optional<std::int64_t> evaluate(const Function& function, const Expression& expression);

}  // namespace bytelift::ir
