#include "ir/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/builder.hpp"
#include "support/errors.hpp"

namespace bytelift::ir {
namespace {

using Types = std::vector<Type>;

class Verifier {
public:
    Verifier(const Module& module, const Function& function)
        : module_(module), function_(function), isVisible_(function), isPlaced_(function), completes_(function) {}

    void body(const Body& nodes) {
        if (nodes.empty()) throw Fault{{}, "an IR body is empty"};
        for (const Value value : nodes) {
            const Node& node = function_[value];
            expect(!isPlaced_[value] && !has(node.op, kUnplaced | kBound), value, "is misplaced");
            isPlaced_[value] = true;
            for (const Value arg : node.args) {
                expect(arg && (isUnplaced(function_[arg].op) || isVisible_[arg]), value,
                       "uses a value that is not visible");
            }
            if (isJump(node.op)) expect(node.owner && isVisible_[node.owner], value, "targets no enclosing region");
            expect(isWellTyped(node), value, "is ill-typed");
            expect(hasRightLanes(node), value, "has the wrong lanes");
            if (node.op == Op::Break) completes_[node.owner] = true;
            if (isRegion(node.op)) region(value);
            const bool ends = isExit(node.op) || (isRegion(node.op) && !completes_[value]);
            expect(ends == (value == nodes.back()), value,
                   ends ? "is followed by unreachable code" : "cannot end a body");
            isVisible_[value] = node.type != Type::Void;
            show(node.results, true);
        }
        for (const Value value : nodes) {
            isVisible_[value] = false;
            show(function_[value].results, false);
        }
    }

private:
    void expect(bool holds, Value value, std::string_view otherwise) const {
        if (holds) return;
        throw Fault{value,
                    fmt::format("the IR node '{}' in {} {}", nameOf(function_[value].op), function_.name, otherwise)};
    }

    void show(const std::vector<Value>& values, bool isVisible) {
        for (const Value value : values) isVisible_[value] = isVisible;
    }

    void region(Value value) {
        const Node& node = function_[value];
        const std::size_t bodies = node.op == Op::If ? 2 : node.cases.size() + 1;
        expect(node.bodies.size() == bodies, value, "has the wrong number of bodies");
        for (const std::vector<Value>* bound : {&node.results, &node.carried}) {
            for (int at = 0; at < std::ssize(*bound); ++at) {
                const Node& member = function_[(*bound)[at]];
                expect(member.owner == value && member.immediate == at, value, "does not own its values");
            }
        }
        isVisible_[value] = true;
        show(node.carried, true);
        for (const Body& nested : node.bodies) body(nested);
        show(node.carried, false);
    }

    [[nodiscard]] Types typesOf(const Function& function, const std::vector<Value>& values) const {
        Types types;
        for (const Value value : values) types.push_back(function[value].type);
        return types;
    }

    [[nodiscard]] bool isWellTyped(const Node& node) const {
        const Types args = typesOf(function_, node.args);
        const Type type = node.type;
        if (touchesMemory(node.op)) return isWellTypedAccess(node, args);
        switch (infoOf(node.op).operands) {
        case Operands::None: return args.empty();
        case Operands::Unary: return args == Types{type};
        case Operands::Binary: return args == Types{type, type};
        case Operands::Shift: return args == Types{type, Type::Int};
        case Operands::Single: return args.size() == 1;
        case Operands::Pair: return args.size() == 2 && args[0] == args[1];
        case Operands::Own: break;
        }
        switch (node.op) {
        case Op::Select: return args == Types{Type::Bool, type, type};
        case Op::Pick: return args == Types{Type::Bool, type};
        case Op::Builtin: return !args.empty() && args == Types(args.size(), args[0]);
        case Op::Call: {
            const Function& callee = module_.functions.at(node.immediate);
            return type == callee.resultType && args == typesOf(callee, callee.parameters);
        }
        case Op::CheckIndex: return args == Types{Type::Int, Type::Int};
        case Op::Check:
        case Op::If: return !args.empty() && args[0] == Type::Bool;
        case Op::Switch: return args == Types{Type::Int};
        case Op::Loop: return args == typesOf(function_, node.carried);
        case Op::Continue:
            return function_[node.owner].op == Op::Loop && args == typesOf(function_, function_[node.owner].carried);
        case Op::Break: return args == typesOf(function_, function_[node.owner].results);
        case Op::Return: return args == (function_.resultType == Type::Void ? Types{} : Types{function_.resultType});
        case Op::Pack: return args.size() > 1 && args == Types(args.size(), type);
        case Op::Report: return args.size() >= 3 && Types(args.begin(), args.begin() + 3) == Types(3, Type::Int);
        default: return node.op == Op::Fail;
        }
    }

    [[nodiscard]] bool hasRightLanes(const Node& node) const {
        const auto fits = [&](Value arg, int lanes) {
            return function_[arg].lanes == 1 || function_[arg].lanes == lanes;
        };
        const auto allFit = [&](int lanes) {
            return std::ranges::all_of(node.args, [&](Value arg) { return fits(arg, lanes); });
        };
        if (node.op == Op::Loop || isJump(node.op)) {
            return std::ranges::equal(node.args, boundBy(function_, node),
                                      [&](Value arg, Value bound) { return fits(arg, function_[bound].lanes); });
        }
        if (node.op == Op::Extract && node.immediate >= function_[node.args[0]].lanes) return false;
        if (has(node.op, kGivesScalar)) return node.lanes == 1;
        if (isPure(node.op))
            return node.lanes == lanesOf(function_, {node.op, node.type, node.args}) &&
                   allFit(node.op == Op::Pack ? 1 : node.lanes);
        if (!isAccess(node.op)) return node.lanes == 1 && allFit(1);
        return allFit(node.lanes) && (node.as<Layout>() == Layout::Indexed || fits(node.args[0], 1));
    }

    [[nodiscard]] bool isWellTypedAccess(const Node& node, Types args) const {
        if (node.op == Op::Store && args.size() < 2) return false;
        if (isAccess(node.op) && !args.empty() && Access(node).predicate && args.back() == Type::Bool) args.pop_back();
        if (node.memory < 0 || node.memory >= std::ssize(module_.memories)) return false;
        if (node.op == Op::Print) return true;
        if (args.empty() || !isInteger(args[0])) return false;
        const Type element = computationalType(module_.memories[node.memory].buffer.element);
        if (node.op == Op::Clear) return args == Types{Type::Int, Type::Int};
        if (node.op == Op::Store) return args == Types{args[0], element};
        return node.type == element && Types(args.begin() + 1, args.end()) == Types(args.size() - 1, element);
    }

    const Module& module_;
    const Function& function_;
    PerValue<bool> isVisible_;
    PerValue<bool> isPlaced_;
    PerValue<bool> completes_;
};

}  // namespace

std::optional<Fault> findFault(const Module& module, const Function& function) {
    try {
        Verifier(module, function).body(function.body);
    } catch (const Fault& fault) {
        return fault;
    }
    return std::nullopt;
}

void verify(const Module& module, const Function& function) {
    if (const std::optional<Fault> fault = findFault(module, function)) internalError(fault->reason);
}

void verify(const Module& module) {
    for (const Function& function : module.functions) verify(module, function);
    verify(module, module.kernel);
}

}  // namespace bytelift::ir
