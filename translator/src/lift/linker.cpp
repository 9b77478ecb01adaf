#include "lift/linker.hpp"

#include <utility>

#include "ir/subroutines.hpp"
#include "lift/dispatcher.hpp"
#include "passes/passes.hpp"

namespace bytelift::lift {
namespace {

using Bodies = std::map<std::int64_t, ir::Body>;

/// Moves the nodes of `function` into `kernel`, and gives its body there.
ir::Body moveInto(ir::Function& kernel, ir::Function& function) {
    const int offset = kernel.size();
    const auto renumber = [&](std::vector<Value>& values) {
        for (Value& value : values) value.id += offset;
    };
    for (Value value{0}; value.id < function.size(); ++value.id) {
        ir::Node& node = function[value];
        if (node.owner) node.owner.id += offset;
        for (std::vector<Value>* values : {&node.args, &node.results, &node.carried}) renumber(*values);
        std::ranges::for_each(node.bodies, renumber);
        kernel.add(std::move(node));
    }
    renumber(function.body);
    return std::exchange(function, {}).body;
}

/// Puts `bodies` at the start of the kernel.
void prependSubroutines(ir::Function& kernel, const Bodies& bodies) {
    if (bodies.empty()) return;
    const Value callee = kernel.add({.op = Op::Callee, .type = Type::Int});
    const Value choice = kernel.add({.op = Op::Switch, .args = {callee}});
    for (const auto& [number, body] : bodies) {
        kernel[choice].cases.push_back({static_cast<int>(number)});
        kernel[choice].bodies.push_back(body);
    }
    const Value passOn = kernel.add({.op = Op::Break, .owner = choice});
    kernel[choice].bodies.push_back({passOn});
    kernel.body.insert(kernel.body.begin(), {callee, choice});
}

/// Each subroutine has registers of its own at this point, so dead code includes the arguments that it never uses and
/// the results that no caller does.
void trim(Machine& machine) {
    ir::Module& module = machine.module;
    passes::removeDeadCode(module.kernel, module.memories);
    passes::reduceRegions(module.kernel);
    passes::simplify(module.kernel, module.memories.size(), machine.options.fastMath);
    passes::removeDeadCode(module.kernel, module.memories);
    machine.memories.packRegisters(module.kernel);
}

/// Each call of a dispatched subroutine from other code gets its own copy of the dispatcher, which leaves the caller's
/// loops as they are.
bool hasTooManyCopies(const ir::Function& kernel, const ir::Subroutines& subroutines, const std::set<int>& dispatched) {
    constexpr std::int64_t kMostCopiedNodes = 2'000;
    const auto isCall = [&](Value value) {
        return kernel[value].op == Op::Invoke && dispatched.contains(static_cast<int>(kernel[value].immediate));
    };
    std::int64_t calls = 0;
    ir::forEachNode(kernel, kernel.body, [&](Value value) { calls += isCall(value) ? 1 : 0; });
    std::int64_t nodes = 0;
    for (const int number : dispatched) {
        ir::forEachNode(kernel, subroutines.bodyOf(number), [&](Value value) {
            ++nodes;
            calls -= isCall(value) ? 1 : 0;
        });
    }
    return (calls - 1) * nodes > kMostCopiedNodes;
}

/// The subroutines that cannot be functions of OpenCL C, which forbids recursion.
std::set<int> chooseDispatched(const Machine& machine, const ir::Subroutines& subroutines) {
    const ir::Function& kernel = machine.module.kernel;
    // The styles of barriers rewrite the jumps of the whole kernel.
    if (ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == Op::Barrier; }))
        return {subroutines.called().begin(), subroutines.called().end()};
    // A gap in a function could not be ruled out by the conditions round its calls.
    std::set<int> dispatched = subroutines.reaching([&](const ir::Node& node) {
        return ir::mayFail(node.op) && machine.module.gapSites.contains(static_cast<int>(node.immediate));
    });
    for (const int number : subroutines.called()) {
        if (machine.subroutines[number].isRecursive()) dispatched.insert(number);
    }
    std::set<int> callers = subroutines.reaching([&](const ir::Node& node) {
        return node.op == Op::Invoke && machine.subroutines[node.immediate].isRecursive();
    });
    // All dispatchers use one stack, so none may run inside another.
    for (const int number : subroutines.reachedFrom(dispatched)) {
        if (callers.contains(number)) dispatched.insert(number);
    }
    if (hasTooManyCopies(kernel, subroutines, dispatched)) dispatched.merge(callers);
    return dispatched;
}

void dispatch(Machine& machine, const Bodies& bodies, bool overflowFails) {
    // A GPU sets a stack aside for each of its many threads.
    constexpr int kStackWords = 1 << 10;
    constexpr int kDeepStackWords = 1 << 13;
    constexpr int kLeastDepth = 32;
    ir::Function& kernel = machine.module.kernel;
    const std::int64_t count = std::ssize(machine.subroutines);
    const FrameLayouts layouts(kernel, bodies);
    int allWords = 0;
    int recursiveWords = 0;
    for (const auto& [number, body] : bodies) {
        allWords += layouts.wordsOf(number);
        recursiveWords += number < count && machine.subroutines[number].isRecursive() ? layouts.wordsOf(number) : 0;
    }
    // Between two calls that count towards the depth, no subroutine is entered twice.
    const int depth =
        std::max((overflowFails ? kDeepStackWords : kStackWords) / std::max(recursiveWords, 1), kLeastDepth);
    dispatchCalls(kernel, layouts, machine.memories.addArray("stack", allWords + std::int64_t{depth} * recursiveWords));

    const auto integer = [&](int number) {
        return kernel.add({.op = Op::Constant, .type = Type::Int, .immediate = number});
    };
    const Value start =
        kernel.add({.op = Op::Store, .args = {integer(0), integer(depth)}, .memory = machine.memories.ofDepthLeft()});
    kernel.body.insert(kernel.body.begin(), start);
}

}  // namespace

void linkSubroutines(Machine& machine, bool overflowFails) {
    if (machine.subroutines.empty()) return;
    ir::Function& kernel = machine.module.kernel;
    Bodies all;
    for (Subroutine& each : machine.subroutines) all.emplace(all.size(), moveInto(kernel, each.function));
    prependSubroutines(kernel, all);
    trim(machine);

    const ir::Subroutines subroutines(kernel);
    const std::set<int> nonFunctions = chooseDispatched(machine, subroutines);
    const bool dispatchesKernel = hasTooManyCopies(kernel, subroutines, nonFunctions);
    Bodies functions;
    Bodies dispatched;
    for (const int number : subroutines.called())
        (nonFunctions.contains(number) ? dispatched : functions)[number] = subroutines.bodyOf(number);
    std::erase_if(kernel.body,
                  [&](Value value) { return value == subroutines.choice() || kernel[value].op == Op::Callee; });
    if (dispatchesKernel) {
        const std::int64_t spare = std::ssize(machine.subroutines);
        const Value call = kernel.add({.op = Op::Invoke, .immediate = spare});
        dispatched[spare] = std::exchange(kernel.body, {call, kernel.add({.op = Op::Return})});
    }
    prependSubroutines(kernel, functions);
    if (!dispatched.empty()) dispatch(machine, dispatched, overflowFails);
}

}  // namespace bytelift::lift
