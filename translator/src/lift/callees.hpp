// What one round has made of the methods that the kernel calls.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>

#include "ir/ir.hpp"
#include "lift/numberings.hpp"

namespace bytelift::lift {

/// A method that is lifted once for many calls.
struct Subroutine {
    int key = -1;  ///< Its number in Numberings::subroutines.
    ir::Function function;
    std::vector<JavaFrame> firstCallers;
    bool isOpen = true;   ///< It is still being lifted.
    int cycleStart = -1;  ///< The earliest subroutine that it lies on a cycle with, which may be itself.
    /// The cells' slots that it leaves as they are, once it is no longer open.
    std::set<std::pair<int, std::size_t>> unchanged;

    [[nodiscard]] bool isRecursive() const { return cycleStart >= 0; }
};

class Callees {
public:
    explicit Callees(ir::Module& module) : functions_(module.functions) {}

    // Methods that were expanded in place.
    void noteLarge(const Member& method) { large_.insert(&method); }
    [[nodiscard]] bool isLarge(const Member& method) const { return large_.contains(&method); }

    // Pure functions.
    void noteCandidate(const Callee& callee) { candidates_.insert(callee); }
    [[nodiscard]] bool isCandidate(const Callee& callee) const { return candidates_.contains(callee); }
    /// Returns false if the round has tried this method before.
    bool startOutlining(const Callee& callee) { return !numbers_.contains(callee) && tried_.insert(callee).second; }
    void addFunction(const Callee& callee, ir::Function function) {
        numbers_[callee] = static_cast<int>(functions_.size());
        functions_.push_back(std::move(function));
    }
    /// Its place in the module.
    [[nodiscard]] std::optional<int> functionOf(const Callee& callee) const {
        const auto found = numbers_.find(callee);
        return found == numbers_.end() ? std::nullopt : std::optional(found->second);
    }

private:
    std::vector<ir::Function>& functions_;
    std::set<const Member*> large_;
    std::set<Callee> candidates_;
    std::set<Callee> tried_;
    std::map<Callee, int> numbers_;
};

}  // namespace bytelift::lift
