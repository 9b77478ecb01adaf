#include "lower/library.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "lift/library_functions.hpp"
#include "lower/lower.hpp"
#include "passes/passes.hpp"

namespace bytelift::lower {
namespace {

using ir::Builtin;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

constexpr auto kLibraryClasses = std::to_array<std::string_view>({"SoftDoubles", "SoftFloats", "SoftMath"});
/// These are short and on hot paths. To expand the others at each call would mostly make the driver's build slow.
constexpr auto kExpandedMethods = std::to_array<std::string_view>(
    {"SoftDoubles.compare", "SoftFloats.divide", "SoftFloats.divideByConstant", "SoftFloats.sqrt"});

/// A library function is named "Class.method". Those of the kernel have no dot.
bool isFromLibrary(const ir::Function& function) {
    return std::ranges::count(kLibraryClasses, function.name.substr(0, function.name.find('.'))) > 0 &&
           function.name.find('.') != std::string::npos;
}

void renumberCalls(ir::Function& function, const std::function<std::int64_t(std::int64_t)>& renumbered) {
    ir::forEachNode(function, function.body, [&](Value value) {
        if (Node& node = function[value]; node.op == Op::Call) node.immediate = renumbered(node.immediate);
    });
}

void tidyUp(ir::Function& function) {
    for (int round = 0; round < 3; ++round) {
        passes::reduceRegions(function);
        passes::simplify(function, 0, false);
        passes::removeDeadCode(function, {});
    }
    passes::arrangeBranches(function);
}

class Linker {
public:
    void link(ir::Module& module) {
        std::map<std::int64_t, std::int64_t> numbers;
        const auto renumbered = [&](std::int64_t callee) {
            return numbers.contains(callee) ? numbers.at(callee) : numberOf(module.functions.at(callee).name);
        };
        for (std::int64_t at = 0; at < std::ssize(module.functions); ++at) {
            if (isFromLibrary(module.functions[at])) continue;
            renumberCalls(module.functions[at], renumbered);
            numbers[at] = std::ssize(linked_);
            linked_.push_back(std::move(module.functions[at]));
        }
        renumberCalls(module.kernel, renumbered);
        module.functions = std::move(linked_);
    }

private:
    /// Adds the method, after those that it calls.
    std::int64_t numberOf(const std::string& method) {
        const auto known = std::ranges::find(linked_, method, &ir::Function::name);
        if (known != linked_.end()) return known - linked_.begin();
        ir::Module lifted = lift::liftLibraryFunction(kLibraryClasses, method);
        ir::Function& function = lifted.kernel;
        tidyUp(function);
        softenDoubles(lifted);
        passes::removeDeadCode(function, {});
        renumberCalls(function, [&](std::int64_t callee) { return numberOf(lifted.functions.at(callee).name); });
        ir::forEachNode(function, function.body, [&](Value value) { function[value].position = -1; });
        function.staysOutOfLine = std::ranges::count(kExpandedMethods, method) == 0;
        linked_.push_back(std::move(function));
        return std::ssize(linked_) - 1;
    }

    std::vector<ir::Function> linked_;
};

ir::Function declarationOf(const std::string& method, Type result, const std::vector<Type>& parameters) {
    ir::Function function;
    function.name = method;
    function.resultType = result;
    ir::Builder build(function, false);
    for (const Type type : parameters) function.parameters.push_back(build.append({.op = Op::Parameter, .type = type}));
    build.append({.op = Op::Return, .args = {build.constant(result, 0)}});
    return function;
}

bool compares(const Node& node) {
    return ir::isComparison(node.op) || node.op == Op::Compare;
}

std::string operationName(const Node& node) {
    if (node.op != Op::Builtin) return std::string(ir::nameOf(node.op));
    return node.as<Builtin>() == Builtin::IeeeRemainder ? "ieeeRemainder" : std::string(ir::nameOf(node.as<Builtin>()));
}

class AtomicExpander : public ir::Copier {
public:
    AtomicExpander(const ir::Function& function, Type type) : Copier(function, false), type_(type) {}

private:
    bool rewrite(Value value) override {
        using ir::AtomicKind;
        const Node& node = old()[value];
        if (node.op != Op::Atomic || node.type != type_ || ir::onlyMovesBits(node.as<AtomicKind>()))
            return copyNode(value);
        const Values args = lookUp(node.args);
        const auto atomic = [&](AtomicKind kind, Values operands) {
            const Value result = build().appendLike(node, std::move(operands));
            build()[result].immediate = static_cast<int>(kind);
            return result;
        };
        const auto bitsOf = [&](Value real) {
            return build().pure({Op::Bitcast, type_ == Type::Float ? Type::Int : Type::Long, {real}});
        };
        const Op op = node.as<AtomicKind>() == AtomicKind::Add   ? Op::Add
                      : node.as<AtomicKind>() == AtomicKind::Min ? Op::Min
                                                                 : Op::Max;
        const Values last = buildLoop(
            {atomic(AtomicKind::Get, {args[0]}), build().boolean(true)}, [](const Values& now) { return now[1]; },
            [&](const Values& now) {
                const Value found =
                    atomic(AtomicKind::CompareAndExchange, {args[0], now[0], build().binary(op, now[0], args[1])});
                return Values{found, build().binary(Op::NotEqual, bitsOf(found), bitsOf(now[0]))};
            });
        define(value, last[0]);
        return true;
    }

    const Type type_;
};

}  // namespace

void LibraryCalls::rewriteAll(ir::Module& module,
                              const std::function<ir::Function(const ir::Function&, LibraryCalls&)>& rewrite) {
    LibraryCalls library(module);
    std::vector<ir::Function*> functions{&module.kernel};
    for (ir::Function& function : module.functions) {
        if (!isFromLibrary(function)) functions.push_back(&function);
    }
    for (ir::Function* function : functions) *function = rewrite(*function, library);
    // A function calls only earlier ones, so the declarations go first.
    const std::int64_t added = std::ssize(library.declared_);
    const std::int64_t all = added + std::ssize(module.functions);
    for (ir::Function* function : functions)
        renumberCalls(*function, [&](std::int64_t callee) { return (callee + added) % all; });
    module.functions.insert(module.functions.begin(), library.declared_.begin(), library.declared_.end());
}

Value LibraryCalls::call(ir::Builder& build, const std::string& method, Type result, const Values& args) {
    const auto numberIn = [&](const std::vector<ir::Function>& functions) {
        return std::ranges::find(functions, method, &ir::Function::name) - functions.begin();
    };
    std::int64_t number = numberIn(module_.functions);
    if (number == std::ssize(module_.functions)) number += numberIn(declared_);
    if (number == std::ssize(module_.functions) + std::ssize(declared_)) {
        std::vector<Type> parameters;
        for (const Value arg : args) parameters.push_back(build[arg].type);
        declared_.push_back(declarationOf(method, result, parameters));
    }
    return build.pure({Op::Call, result, args, number});
}

Value LibraryCalls::compare(ir::Builder& build, const std::string& method, const Node& node, Values args) {
    args.push_back(build.integer(node.op == Op::Compare ? node.immediate : 1));
    const Value sign = call(build, method, Type::Int, args);
    return node.op == Op::Compare ? sign : build.binary(node.op, sign, build.integer(0));
}

Value LibraryCalls::onDoubles(ir::Builder& build, const Node& node, const Values& args) {
    if (compares(node)) return compare(build, "SoftDoubles.compare", node, args);
    const Value sign = build.constant(Type::Long, ir::valuesOf(Type::Long).low);
    const auto magnitude = [&] {
        return build.binary(Op::And, args[0], build.constant(Type::Long, ir::valuesOf(Type::Long).high));
    };
    switch (node.op) {
    case Op::Negate: return build.binary(Op::Xor, args[0], sign);
    case Op::Abs: return magnitude();
    case Op::Subtract:
        return call(build, "SoftDoubles.add", Type::Long, {args[0], build.binary(Op::Xor, args[1], sign)});
    default: break;
    }
    if (node.op == Op::Builtin && node.as<Builtin>() == Builtin::CopySign) {
        const Value size = magnitude();
        return build.binary(Op::Or, size, build.binary(Op::And, args[1], sign));
    }
    const bool isApproximate = node.op == Op::Builtin && ir::isApproximate(node.as<Builtin>());
    return call(build, (isApproximate ? "SoftMath." : "SoftDoubles.") + operationName(node), Type::Long, args);
}

Value LibraryCalls::onFloats(ir::Builder& build, const Node& node, const Values& args) {
    if (compares(node)) return compare(build, "SoftFloats.compare", node, args);
    if (node.op == Op::InverseSqrt) {
        const Value root = call(build, "SoftFloats.sqrt", Type::Float, args);
        return call(build, "SoftFloats.divide", Type::Float, {build.constant(Type::Float, ir::bitsOf(1.0F)), root});
    }
    const std::string name = operationName(node);
    if (ir::has(node.op, ir::kPolynomial) || node.op == Op::Divide || name == "sqrt" || name == "fma")
        return call(build, "SoftFloats." + name, Type::Float, args);
    Values wide;
    for (const Value arg : args) wide.push_back(call(build, "SoftDoubles.fromFloat", Type::Long, {arg}));
    return call(build, "SoftDoubles.toFloat", Type::Float, {onDoubles(build, node, wide)});
}

ir::Function expandAtomics(const ir::Function& function, Type type) {
    return AtomicExpander(function, type).run();
}

void linkLibrary(ir::Module& module) {
    if (std::ranges::any_of(module.functions, isFromLibrary)) Linker().link(module);
}

}  // namespace bytelift::lower
