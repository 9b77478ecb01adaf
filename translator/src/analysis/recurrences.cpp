#include "analysis/recurrences.hpp"

#include <algorithm>

#include "analysis/conditions.hpp"
#include "support/reversed.hpp"

namespace bytelift::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

class RecurrenceFinder {
public:
    RecurrenceFinder(const ir::Function& function, const std::vector<ir::Memory>& memories, const CountedLoop& counted,
                     bool fastMath)
        : function_(function), memories_(memories), counted_(counted), fastMath_(fastMath), jumps_(function) {
        nodes_.assign(counted.opening.begin(), counted.opening.end());
        nodes_.insert(nodes_.end(), counted.work.begin(), counted.work.end());
        ir::forEachNode(function, nodes_, [&](Value value) {
            for (std::size_t at = 0; at < function[value].args.size(); ++at)
                uses_[function[value].args[at]].emplace_back(value, at);
        });
    }

    Recurrences find() {
        std::set<Value> settled{counted_.counter};
        for (const Value carried : function_[counted_.loop].carried) {
            if (settled.contains(carried)) continue;
            if (const std::optional<Op> op = reductionOf(carried)) {
                found_.reductions.push_back({carried, *op});
                settled.insert(carried);
            } else if (std::optional<Recurrences::Search> search = searchFor(carried, settled)) {
                settled.insert(search->carried.begin(), search->carried.end());
                found_.searches.push_back(std::move(*search));
            }
        }
        for (const Value carried : function_[counted_.loop].carried) {
            if (!settled.contains(carried)) found_.ordered.push_back(carried);
        }
        partition();
        return std::move(found_);
    }

private:
    /// `carried = conditions ? value : carried`
    struct Update {
        std::set<std::pair<Value, bool>> conditions;
        Value value;
        std::set<Value> nodes;  ///< The selects, and the logic that joins the conditions.
    };

    [[nodiscard]] Value nextOf(Value carried) const {
        return function_[counted_.next].args[function_[carried].immediate];
    }

    /// Whether `carried` are exactly the carried values that get one of `values` for the next iteration.
    [[nodiscard]] bool reachesOnly(const std::set<Value>& values, const std::vector<Value>& carried) const {
        return std::ranges::all_of(function_[counted_.loop].carried, [&](Value other) {
            return values.contains(nextOf(other)) == (std::ranges::count(carried, other) > 0);
        });
    }

    [[nodiscard]] bool isInAnyOrder(Op op, ir::Type type) const {
        if (ir::has(op, ir::kExtreme | ir::kBitwise)) return true;
        return (op == Op::Add || op == Op::Multiply) && (ir::isInteger(type) || fastMath_);
    }

    /// Follows all uses of the value. Every path to its next value must apply the same associative operation.
    std::optional<Op> reductionOf(Value carried) {
        std::set<Value> partial{carried};
        for (std::vector<Value> pending{carried}; !pending.empty();) {
            const Value value = pending.back();
            pending.pop_back();
            for (const auto& [user, at] : uses_[value]) {
                const Node& node = function_[user];
                const Value made = node.op == Op::Loop || ir::isJump(node.op) ? ir::boundBy(function_, node)[at] : user;
                if (partial.insert(made).second) pending.push_back(made);
            }
        }
        const auto isPartial = [&](Value value) { return partial.contains(value); };
        std::optional<Op> op;
        for (const Value value : partial) {
            const Node& node = function_[value];
            if (value == carried) continue;
            if (ir::has(node.op, ir::kBound)) {
                const auto brings = [&](Value jump) { return isPartial(function_[jump].args[node.immediate]); };
                const bool isCarried = node.op == Op::Carried;
                if (!std::ranges::all_of(isCarried ? jumps_.continues(node.owner) : jumps_.breaks(node.owner),
                                         brings) ||
                    (isCarried && !brings(node.owner)))
                    return std::nullopt;
            } else if (node.op == Op::Select) {
                if (isPartial(node.args[0]) || !isPartial(node.args[1]) || !isPartial(node.args[2]))
                    return std::nullopt;
            } else {
                const Op applied = node.op == Op::Subtract && isPartial(node.args[0]) ? Op::Add : node.op;
                if (!isInAnyOrder(applied, node.type) || std::ranges::count_if(node.args, isPartial) != 1 ||
                    op.value_or(applied) != applied)
                    return std::nullopt;
                op = applied;
            }
        }
        return reachesOnly(partial, {carried}) ? op : std::nullopt;
    }

    void addCondition(Update& update, Value condition, bool truth) const {
        const Node& node = function_[condition];
        if (counted_.inside.contains(condition) && (node.op == Op::Not || node.op == (truth ? Op::And : Op::Or))) {
            if (!update.nodes.insert(condition).second) return;
            for (const Value part : node.args) addCondition(update, part, truth != (node.op == Op::Not));
        } else {
            update.conditions.emplace(condition, truth);
        }
    }

    [[nodiscard]] Update updateOf(Value carried) const {
        Update update{.value = nextOf(carried)};
        while (function_[update.value].op == Op::Select) {
            const std::vector<Value>& args = function_[update.value].args;
            if (args[1] != carried && args[2] != carried) break;
            update.nodes.insert(update.value);
            addCondition(update, args[0], args[2] == carried);
            update.value = args[args[2] == carried ? 1 : 2];
        }
        return update;
    }

    std::optional<Recurrences::Search> searchFor(Value best, const std::set<Value>& settled) {
        const Update update = updateOf(best);
        const auto decides = std::ranges::find_if(update.conditions, [&](const auto& condition) {
            const Node& node = function_[condition.first];
            return ir::isOrdering(node.op) && std::ranges::is_permutation(node.args, std::array{best, update.value});
        });
        // The negation of a comparison of floats also holds for NaN.
        if (decides == update.conditions.end() || (!decides->second && ir::isFloating(function_[best].type)))
            return std::nullopt;
        const Fact fact = factOf(function_[decides->first], decides->second);
        Recurrences::Search search{{best}, fact.comparison, fact.right == best, update.conditions};
        std::set<Value> own = update.nodes;
        own.insert({best, decides->first});
        std::set<Value> taken{update.value};
        for (const Value carried : function_[counted_.loop].carried) {
            const Update other = updateOf(carried);
            if (carried == best || settled.contains(carried) || other.conditions != update.conditions) continue;
            search.carried.push_back(carried);
            own.insert(carried);
            own.insert(other.nodes.begin(), other.nodes.end());
            taken.insert(other.value);
        }
        // Nothing else may see the search while it is under way.
        std::set<Value> seeing(search.carried.begin(), search.carried.end());
        for (const Value value : nodes_) {
            if (std::ranges::none_of(takenBy(function_, {value}), [&](Value arg) { return seeing.contains(arg); }))
                continue;
            if (!own.contains(value)) return std::nullopt;
            seeing.insert(value);
        }
        const auto isSeeing = [&](Value value) { return seeing.contains(value); };
        const bool hasOneTest = std::ranges::count_if(update.conditions, isSeeing, &std::pair<Value, bool>::first) == 1;
        if (!hasOneTest || std::ranges::any_of(taken, isSeeing) || !reachesOnly(seeing, search.carried))
            return std::nullopt;
        return search;
    }

    [[nodiscard]] std::set<int> writtenMemoriesIn(Value value) const {
        std::set<int> written;
        ir::forEachNode(function_, {value}, [&](Value inner) {
            const Node& node = function_[inner];
            if (ir::touchesMemory(node.op) && memories_[node.memory].buffer.mayWrite) written.insert(node.memory);
        });
        return written;
    }

    void partition() {
        std::set<Value> dependent(found_.ordered.begin(), found_.ordered.end());
        const auto isDependent = [&](Value value) { return dependent.contains(value); };
        // Accesses to one memory keep their order.
        std::set<int> late;
        ir::Body rest;
        for (const Value value : nodes_) {
            const std::set<int> written = writtenMemoriesIn(value);
            const bool waits = std::ranges::any_of(takenBy(function_, {value}), isDependent) ||
                               std::ranges::any_of(written, [&](int memory) { return late.contains(memory); });
            (waits ? rest : found_.before).push_back(value);
            if (!waits) continue;
            dependent.merge(definedBy(function_, {value}));
            late.insert(written.begin(), written.end());
        }
        std::set<Value> needed;
        for (const Value carried : found_.ordered) needed.insert(nextOf(carried));
        for (const Value value : Reversed(rest)) {
            const bool isNeeded =
                std::ranges::any_of(definedBy(function_, {value}), [&](Value each) { return needed.contains(each); });
            ir::Body& part = isNeeded ? found_.inOrder : found_.after;
            part.insert(part.begin(), value);
            if (!isNeeded) continue;
            needed.merge(takenBy(function_, {value}));
            const bool loops = ir::anyNode(function_, {value}, [](const Node& node) { return node.op == Op::Loop; });
            if (loops || (!ir::isRegion(function_[value].op) && !writtenMemoriesIn(value).empty()))
                found_.isSeparable = false;
        }
        std::set<Value> serial = definedBy(function_, found_.inOrder);
        serial.insert(found_.ordered.begin(), found_.ordered.end());
        for (const Value value : needed) {
            if (!serial.contains(value) && !ir::has(function_[value].op, ir::kLaunchWide))
                found_.fedIn.push_back(value);
        }
        std::set<Value> taken = takenBy(function_, found_.after);
        for (const Recurrences::Search& search : found_.searches)
            for (const auto& [condition, truth] : search.conditions) taken.insert(condition);
        std::ranges::set_intersection(taken, serial, std::back_inserter(found_.fedOut));
    }

    const ir::Function& function_;
    const std::vector<ir::Memory>& memories_;
    const CountedLoop& counted_;
    const bool fastMath_;
    const ir::Jumps jumps_;
    ir::Body nodes_;
    std::map<Value, std::vector<std::pair<Value, std::size_t>>> uses_;  ///< Each user, and which operand it is.
    Recurrences found_;
};

}  // namespace

Recurrences findRecurrences(const ir::Function& function, const std::vector<ir::Memory>& memories,
                            const CountedLoop& counted, bool fastMath) {
    return RecurrenceFinder(function, memories, counted, fastMath).find();
}

std::set<Value> definedBy(const ir::Function& function, const ir::Body& nodes) {
    std::set<Value> defined;
    for (const Value value : nodes) {
        if (function[value].type != ir::Type::Void) defined.insert(value);
        defined.insert(function[value].results.begin(), function[value].results.end());
    }
    return defined;
}

std::set<Value> takenBy(const ir::Function& function, const ir::Body& nodes) {
    std::set<Value> inside;
    std::set<Value> taken;
    ir::forEachNode(function, nodes, [&](Value value) {
        const Node& node = function[value];
        std::ranges::copy_if(node.args, std::inserter(taken, taken.end()),
                             [&](Value arg) { return !inside.contains(arg); });
        inside.insert(value);
        inside.insert(node.carried.begin(), node.carried.end());
        inside.insert(node.results.begin(), node.results.end());
    });
    return taken;
}

}  // namespace bytelift::analysis
