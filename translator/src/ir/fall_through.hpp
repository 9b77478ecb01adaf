#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/ir.hpp"

namespace bytelift::ir {

/// The exits that control takes by merely running off the end of a body. They need no jump in the source text.
class FallThrough {
public:
    static FallThrough ofFunction() { return FallThrough({{Op::Return, {}}}); }
    static FallThrough ofLoopBody(Value loop) { return FallThrough({{Op::Continue, loop}}); }
    static FallThrough none() { return FallThrough({}); }

    /// For the end of the region at `body[at]`, given that this one is for `body`.
    [[nodiscard]] FallThrough after(const Function& function, const Body& body, std::size_t at) const {
        const bool isAtEnd =
            at + 1 == body.size() || (function[body[at + 1]].args.empty() && includes(function[body[at + 1]]));
        FallThrough inner = isAtEnd ? *this : none();
        inner.exits_.emplace_back(Op::Break, body[at]);
        return inner;
    }

    [[nodiscard]] bool includes(const Node& exit) const {
        return (exit.op != Op::Return || exit.args.empty()) &&
               std::ranges::count(exits_, std::pair(exit.op, exit.owner)) > 0;
    }

private:
    explicit FallThrough(std::vector<std::pair<Op, Value>> exits) : exits_(std::move(exits)) {}

    std::vector<std::pair<Op, Value>> exits_;
};

}  // namespace bytelift::ir
