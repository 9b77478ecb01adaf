// Functions that have effects. Their bodies lie at the start of the kernel, as the cases of a switch:
//
//     switch (callee) { case 0: ...; return;  case 1: ...; invoke 0; ...; return;  default: }  ...; invoke 1; ...
//
// So each analysis sees their accesses and checks, and each pass treats them as it does any other code. To both, a body
// is like the code of another work item: it may run at each Invoke, and all that it shares with its callers is memory.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "ir/ir.hpp"

namespace bytelift::ir {

class Subroutines {
public:
    explicit Subroutines(const Function& kernel);

    /// The switch. None if the kernel has no subroutines.
    [[nodiscard]] Value choice() const { return choice_; }
    /// The subroutines that are reachable from the kernel. Without recursion, each follows its callees.
    [[nodiscard]] const std::vector<int>& called() const { return called_; }
    [[nodiscard]] const Body& bodyOf(std::int64_t subroutine) const { return *bodies_.at(subroutine); }
    /// Those of `called` that have a node which passes the test, or call one that has.
    [[nodiscard]] std::set<int> reaching(const std::function<bool(const Node&)>& test) const;
    /// `first`, and their transitive callees.
    [[nodiscard]] std::set<int> reachedFrom(std::set<int> first) const;

private:
    void addCallsOf(const Body& body, int caller);

    const Function& kernel_;
    Value choice_;
    std::map<std::int64_t, const Body*> bodies_;
    std::vector<int> called_;
    std::map<int, std::set<int>> callers_;
};

}  // namespace bytelift::ir
