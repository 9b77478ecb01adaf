//     for (k = 0; k < n; k++)        if (0 < n) element = c[i];
//         c[i] += f(k);         =>   for (k = 0; k < n; k++) element += f(k);
//                                    if (0 < n) c[i] = element;
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "analysis/counted_loop.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Body;
using ir::Node;
using ir::Op;
using ir::Value;

using analysis::CountedLoop;

class Promoter {
public:
    explicit Promoter(ir::Function& function) : function_(function) {}

    void run() {
        promoteIn(function_.body);
        ir::forEachNode(function_, function_.body, [&](Value value) {
            for (Value& arg : function_[value].args) {
                while (replacements_.contains(arg)) arg = replacements_[arg];
            }
        });
    }

private:
    void promoteIn(Body& body) {
        Body out;
        for (const Value value : body) {
            for (Body& nested : function_[value].bodies) promoteIn(nested);
            Body after;
            if (std::optional<CountedLoop> counted = match(value)) {
                hoistLoads(*counted, out);
                for (const auto& [memory, index] : promotableElements(*counted))
                    promote(*counted, memory, index, out, after);
            }
            out.push_back(value);
            out.insert(out.end(), after.begin(), after.end());
        }
        body = std::move(out);
    }

    /// A loop, alone in a block, that only its opening test leaves and in which nothing fails or synchronises.
    [[nodiscard]] std::optional<CountedLoop> match(Value block) const {
        if (function_[block].op != Op::Block || function_[block].bodies[0].size() != 1) return std::nullopt;
        std::optional<CountedLoop> counted = analysis::asTopTestedLoop(function_, function_[block].bodies[0][0]);
        if (!counted || counted->hasOtherExits || function_[counted->exit].owner != block) return std::nullopt;
        const auto isComputedInside = [&](Value arg) {
            return !isInvariant(*counted, arg) && function_[arg].owner != counted->loop;
        };
        const auto interferes = [](const Node& node) { return ir::has(node.op, ir::kMayFail | ir::kSynchronizes); };
        if (std::ranges::any_of(function_[counted->test].args, isComputedInside) ||
            ir::anyNode(function_, {block}, interferes))
            return std::nullopt;
        return counted;
    }

    /// The memories that every iteration writes at one fixed index, and touches nowhere else.
    [[nodiscard]] std::map<int, Value> promotableElements(const CountedLoop& counted) const {
        const Body& body = function_[counted.loop].bodies[0];
        std::map<int, Value> elements;
        for (const Value value : body) {
            const Node& node = function_[value];
            if (node.op == Op::Store && isInvariant(counted, node.args[0])) elements[node.memory] = node.args[0];
        }
        ir::forEachNode(function_, body, [&](Value value) {
            const Node& node = function_[value];
            if (!ir::touchesMemory(node.op) || !elements.contains(node.memory)) return;
            const bool isPlain =
                (node.op == Op::Load && node.args.size() == 1) || (node.op == Op::Store && node.args.size() == 2);
            if (!isPlain || node.args[0] != elements[node.memory] || std::ranges::count(body, value) == 0)
                elements.erase(node.memory);
        });
        return elements;
    }

    Value add(Body& body, Node node, Value near) {
        node.position = function_[near].position;
        body.push_back(function_.add(std::move(node)));
        return body.back();
    }

    /// Java does not touch the element unless the loop runs, so neither may we.
    Value runsAtAll(const CountedLoop& counted, Body& before) {
        Node test{.op = function_[counted.test].op, .type = ir::Type::Bool, .args = function_[counted.test].args};
        for (Value& arg : test.args) {
            if (function_[arg].owner == counted.loop) arg = function_[counted.loop].args[function_[arg].immediate];
        }
        const Value first = add(before, std::move(test), counted.test);
        return counted.staysIfTrue
                   ? first
                   : add(before, {.op = Op::Not, .type = ir::Type::Bool, .args = {first}}, counted.test);
    }

    /// Moves out what every iteration loads from one place that the loop does not write.
    void hoistLoads(CountedLoop& counted, Body& before) {
        Body& body = function_[counted.loop].bodies[0];
        std::set<int> written;
        ir::forEachNode(function_, body, [&](Value value) {
            if (ir::writesMemory(function_[value].op)) written.insert(function_[value].memory);
        });
        Body kept;
        for (const Value value : body) {
            Node& node = function_[value];
            const bool isFixed = node.op == Op::Load && node.args.size() == 1 && isInvariant(counted, node.args[0]) &&
                                 !written.contains(node.memory);
            if (isFixed) {
                node.args.push_back(runsAtAll(counted, before));
                counted.inside.erase(value);
            }
            (isFixed ? before : kept).push_back(value);
        }
        body = std::move(kept);
    }

    [[nodiscard]] bool isInvariant(const CountedLoop& counted, Value value) const {
        return !counted.inside.contains(value);
    }

    void promote(const CountedLoop& counted, int memory, Value index, Body& before, Body& after) {
        Node& loop = function_[counted.loop];
        const Value around = function_[counted.exit].owner;
        Node& block = function_[around];
        Body& body = loop.bodies[0];
        const auto isAccess = [&](Value value) {
            return ir::touchesMemory(function_[value].op) && function_[value].memory == memory;
        };
        const Value store = *std::ranges::find_if(
            body, [&](Value value) { return isAccess(value) && function_[value].op == Op::Store; });
        const ir::Type type = function_[function_[store].args[1]].type;

        const Value runs = runsAtAll(counted, before);
        loop.args.push_back(
            add(before, {.op = Op::Load, .type = type, .args = {index, runs}, .memory = memory}, store));
        loop.carried.push_back(function_.add({.op = Op::Carried,
                                              .type = type,
                                              .immediate = std::ssize(loop.carried),
                                              .owner = counted.loop,
                                              .name = "element"}));
        Value current = loop.carried.back();
        for (const Value value : body) {
            if (isAccess(value) && function_[value].op == Op::Load) replacements_[value] = current;
            if (isAccess(value) && function_[value].op == Op::Store) current = function_[value].args[1];
        }
        std::erase_if(body, isAccess);
        function_[body.back()].args.push_back(current);
        function_[counted.exit].args.push_back(loop.carried.back());
        block.results.push_back(
            function_.add({.op = Op::Result, .type = type, .immediate = std::ssize(block.results), .owner = around}));
        add(after, {.op = Op::Store, .args = {index, block.results.back(), runs}, .memory = memory}, store);
    }

    ir::Function& function_;
    std::map<Value, Value> replacements_;
};

}  // namespace

void promoteToVariables(ir::Function& function) {
    Promoter(function).run();
}

}  // namespace bytelift::passes
