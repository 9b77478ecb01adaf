//     if (p) { if (q) f(); }              =>   if (p & q) f();
//     if (p) r = x + 1; else r = 0;       =>   r = p ? x + 1 : 0;
//     if (!p) fail;                       =>   check(p);
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "ir/builder.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Body;
using ir::Node;
using ir::Op;
using ir::Value;
using Nodes = std::span<const Value>;

// How much work may be done on a path that Java would have branched around.
constexpr int kSpeculationBudget = 24;
constexpr std::size_t kLongestPrefix = 8;

void append(Body& body, Nodes nodes) {
    body.insert(body.end(), nodes.begin(), nodes.end());
}

Nodes allButLast(Nodes nodes) {
    return nodes.first(nodes.size() - 1);
}

class RegionReducer {
public:
    explicit RegionReducer(ir::Function& function)
        : function_(function), breaks_(function), continues_(function), replacement_(function) {
        ir::forEachNode(function, function.body, [&](Value value) {
            const Node& node = function[value];
            if (ir::isJump(node.op)) ++(node.op == Op::Break ? breaks_ : continues_)[node.owner];
        });
    }

    void run() {
        function_.body = reduce(function_.body);
        ir::forEachNode(function_, function_.body, [&](Value value) {
            for (Value& arg : function_[value].args) {
                while (replacement_[arg]) arg = replacement_[arg];
            }
        });
    }

private:
    Value add(Node node, Value near) {
        node.position = function_[near].position;
        const Value value = function_.add(std::move(node));
        breaks_.grow(function_);
        replacement_.grow(function_);
        return value;
    }

    Value compute(Body& out, Op op, std::vector<Value> args, Value near) {
        const ir::Type type = function_[args.back()].type;
        const int lanes = ir::lanesOf(function_, {op, type, args});
        out.push_back(add({.op = op, .type = type, .lanes = lanes, .args = std::move(args)}, near));
        return out.back();
    }

    /// A proof that an operation does not overflow holds only in the branch where it stood.
    void speculate(Body& out, Nodes nodes) {
        for (const Value value : nodes) function_[value].proof = ir::kNeverProved;
        append(out, nodes);
    }

    /// The condition under which an If takes its body number `arm`.
    Value takes(Body& out, Value branch, int arm) {
        const Value condition = function_[branch].args[0];
        return arm == 0 ? condition : compute(out, Op::Not, {condition}, branch);
    }

    void replace(const std::vector<Value>& old, const std::vector<Value>& values) {
        for (std::size_t index = 0; index < old.size(); ++index) {
            replacement_[old[index]] = values[index];
            function_[values[index]].suggestName(function_[old[index]].name);
        }
    }

    [[nodiscard]] bool isBreakTo(Value value, Value region) const {
        return function_[value].op == Op::Break && function_[value].owner == region;
    }
    [[nodiscard]] bool isFork(Value value) const { return function_[value].op == Op::If && breaks_[value] == 0; }

    /// Whether all of `nodes` but the last could as well run earlier.
    [[nodiscard]] bool hasCheapPrefix(Nodes nodes) const {
        return nodes.size() <= kLongestPrefix &&
               std::ranges::all_of(allButLast(nodes), [&](Value value) { return function_.isCheap(value); });
    }

    Body reduce(const Body& body) {
        Body out;
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Value value = body[at];
            Node& node = function_[value];
            for (Body& nested : node.bodies) nested = reduce(nested);
            if (node.op == Op::Loop && continues_[value] == 0) {
                replace(node.carried, node.args);
                node.op = Op::Block;
                node.carried.clear();
                node.args.clear();
            }
            if (node.op == Op::If) {
                mergeTests(value, out);
                if (turnIntoCheck(value, out)) continue;
            }
            if (node.op == Op::Block) exposeOpening(node.bodies[0], out);
            if (node.op == Op::Block && sinkFailure(value, Nodes(body).subspan(at + 1), out)) break;
            if (node.op == Op::Block && (unwrap(value, out) || turnIntoSelects(value, out))) continue;
            out.push_back(value);
        }
        forkBeforeExit(out);
        return out;
    }

    /// `if (c) exit; exit` becomes `if (c) exit else exit`, the form in which tests are merged.
    void forkBeforeExit(Body& body) {
        if (body.size() < 2 || !ir::isExit(function_[body.back()].op)) return;
        const Value test = body[body.size() - 2];
        if (function_[test].op != Op::If || breaks_[test] != 1 || !function_[test].results.empty()) return;
        for (Body& arm : function_[test].bodies) {
            if (!isBreakTo(arm[0], test)) continue;
            arm = {body.back()};
            body.pop_back();
            breaks_[test] = 0;
        }
    }

    /// Moves a block's straight-line prefix in front of it, where it dominates the code after the block.
    void exposeOpening(Body& body, Body& out) const {
        const auto end = std::ranges::find_if(
            body, [&](Value value) { return ir::has(function_[value].op, ir::kRegion | ir::kExit); });
        out.insert(out.end(), body.begin(), end);
        body.erase(body.begin(), end);
    }

    [[nodiscard]] bool isSameExit(const Body& a, const Body& b) const {
        const Node& first = function_[a[0]];
        const Node& second = function_[b[0]];
        return ir::isExit(first.op) && first.op != Op::Fail && first.op == second.op && first.owner == second.owner &&
               first.args == second.args;
    }

    /// `if (a) { if (b) x else exit } else exit` becomes `if (a && b) x else exit`.
    void mergeTests(Value outer, Body& out) {
        Node& node = function_[outer];
        for (const int stay : {0, 1}) {
            const Value inner = node.bodies[stay].back();
            if (!isFork(outer) || !isFork(inner) || !hasCheapPrefix(node.bodies[stay])) continue;
            for (const int innerStay : {0, 1}) {
                const Body exit = function_[inner].bodies[1 - innerStay];
                if (!isSameExit(node.bodies[1 - stay], exit)) continue;
                speculate(out, allButLast(node.bodies[stay]));
                const Value first = takes(out, outer, stay);
                const Value second = takes(out, inner, innerStay);
                node.args[0] = compute(out, Op::And, {first, second}, outer);
                if (const Node& dropped = function_[exit[0]]; ir::isJump(dropped.op))
                    --(dropped.op == Op::Break ? breaks_ : continues_)[dropped.owner];
                node.bodies = {function_[inner].bodies[innerStay], exit};
                return;
            }
        }
    }

    /// `if (c) throw` becomes a check, which a launch can then prove.
    bool turnIntoCheck(Value branch, Body& out) {
        const Node& node = function_[branch];
        for (const int failing : {0, 1}) {
            const Body& failure = node.bodies[failing];
            const Body& rest = node.bodies[1 - failing];
            const bool completesAtEnd = breaks_[branch] == 1 && isBreakTo(rest.back(), branch);
            if (function_[failure.back()].op != Op::Fail || !hasCheapPrefix(failure) ||
                !(isFork(branch) || completesAtEnd))
                continue;
            speculate(out, allButLast(failure));
            Node& check = function_[failure.back()];
            check.op = Op::Check;
            check.args.insert(check.args.begin(), takes(out, branch, 1 - failing));
            out.push_back(failure.back());
            if (completesAtEnd) replace(node.results, function_[rest.back()].args);
            append(out, completesAtEnd ? allButLast(rest) : Nodes(rest));
            return true;
        }
        return false;
    }

    /// The arms to take through forks from the end of `body` to a break to `block`, last first.
    [[nodiscard]] std::optional<std::vector<int>> routeToBreak(const Body& body, Value block) const {
        if (isBreakTo(body.back(), block)) return std::vector<int>{};
        for (int arm = 0; arm < 2 && isFork(body.back()); ++arm) {
            if (std::optional<std::vector<int>> route = routeToBreak(function_[body.back()].bodies[arm], block)) {
                route->push_back(arm);
                return route;
            }
        }
        return std::nullopt;
    }

    /// Moves a `throw` that follows a block to the one place that leaves the block.
    bool sinkFailure(Value block, Nodes following, Body& out) {
        if (breaks_[block] != 1 || function_[following.back()].op != Op::Fail || !hasCheapPrefix(following))
            return false;
        Body* body = function_[block].bodies.data();
        std::optional<std::vector<int>> route = routeToBreak(*body, block);
        if (!route) return false;
        for (; !route->empty(); route->pop_back()) body = &function_[body->back()].bodies[route->back()];
        replace(function_[block].results, function_[body->back()].args);
        body->pop_back();
        append(*body, following);
        append(out, function_[block].bodies[0]);
        return true;
    }

    /// Dissolves a block that is never left, or only at its end once the forks on the way have become early exits.
    bool unwrap(Value block, Body& out) {
        Body body = function_[block].bodies[0];
        if (breaks_[block] > 0) {
            std::optional<std::vector<int>> route = breaks_[block] == 1 ? routeToBreak(body, block) : std::nullopt;
            if (!route) return false;
            for (; !route->empty(); route->pop_back()) {
                const Value fork = body.back();
                const Value passOn = add({.op = Op::Break, .owner = fork}, fork);
                breaks_[fork] = 1;
                append(body, std::exchange(function_[fork].bodies[route->back()], {passOn}));
            }
            replace(function_[block].results, function_[body.back()].args);
            body.pop_back();
        }
        append(out, body);
        return true;
    }

    /// What runs in each arm of the If that `nodes` start with, if it is a fork or an early exit.
    [[nodiscard]] std::optional<std::array<Nodes, 2>> armsOf(Nodes nodes) const {
        const Node& node = function_[nodes[0]];
        if (node.op != Op::If || !node.results.empty()) return std::nullopt;
        std::array<Nodes, 2> arms{node.bodies[0], node.bodies[1]};
        if (breaks_[nodes[0]] == 0) return arms;
        for (Nodes& arm : arms) {
            if (breaks_[nodes[0]] != 1 || !isBreakTo(arm[0], nodes[0])) continue;
            arm = nodes.subspan(1);
            return arms;
        }
        return std::nullopt;
    }

    bool onlyComputesResults(Nodes nodes, Value block, int& budget) const {
        while (function_.isCheap(nodes[0]) && budget-- > 0) nodes = nodes.subspan(1);
        if (budget < 0) return false;
        if (isBreakTo(nodes[0], block)) return true;
        budget -= 1 + static_cast<int>(function_[block].results.size());
        const auto arms = armsOf(nodes);
        return arms && onlyComputesResults((*arms)[0], block, budget) && onlyComputesResults((*arms)[1], block, budget);
    }

    std::vector<Value> computeResults(Nodes nodes, Body& out) {
        for (; ir::isPure(function_[nodes[0]].op); nodes = nodes.subspan(1)) speculate(out, nodes.first(1));
        const auto arms = armsOf(nodes);
        if (!arms) return function_[nodes[0]].args;
        std::vector<Value> values = computeResults((*arms)[0], out);
        const std::vector<Value> others = computeResults((*arms)[1], out);
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (values[index] != others[index])
                values[index] =
                    compute(out, Op::Select, {function_[nodes[0]].args[0], values[index], others[index]}, nodes[0]);
        }
        return values;
    }

    bool turnIntoSelects(Value block, Body& out) {
        const Node& node = function_[block];
        int budget = kSpeculationBudget;
        if (!onlyComputesResults(node.bodies[0], block, budget)) return false;
        replace(node.results, computeResults(node.bodies[0], out));
        return true;
    }

    ir::Function& function_;
    ir::PerValue<int> breaks_;
    ir::PerValue<int> continues_;
    ir::PerValue<Value> replacement_;
};

}  // namespace

void reduceRegions(ir::Function& function) {
    RegionReducer(function).run();
}

}  // namespace bytelift::passes
