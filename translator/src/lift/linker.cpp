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

/// The subroutines that cannot be functions of OpenCL C. It forbids recursion. A gap in a function could not be ruled
/// out by the conditions round its calls. And the styles of barriers rewrite the jumps of the whole kernel.
std::set<int> findNonFunctions(const Machine& machine, const ir::Subroutines& subroutines) {
    const ir::Function& kernel = machine.module.kernel;
    if (ir::anyNode(kernel, kernel.body, [](const ir::Node& node) { return node.op == Op::Barrier; }))
        return {subroutines.called().begin(), subroutines.called().end()};
    return subroutines.reaching([&](const ir::Node& node) {
        return node.op == Op::Invoke
                   ? machine.subroutines[node.immediate].isRecursive()
                   : ir::mayFail(node.op) && machine.module.gapSites.contains(static_cast<int>(node.immediate));
    });
}

/// Each call from the kernel gets a copy of the dispatcher, which leaves the kernel's own loops as they are. Where
/// that would be too much code, the kernel becomes subroutine number `spare`.
void limitCopies(ir::Function& kernel, Bodies& dispatched, std::int64_t spare) {
    constexpr std::int64_t kMostCopiedNodes = 2'000;
    std::int64_t calls = 0;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        calls += kernel[value].op == Op::Invoke && dispatched.contains(kernel[value].immediate) ? 1 : 0;
    });
    std::int64_t nodes = 0;
    for (const auto& [number, body] : dispatched) ir::forEachNode(kernel, body, [&](Value) { ++nodes; });
    if ((calls - 1) * nodes <= kMostCopiedNodes) return;
    const Value call = kernel.add({.op = Op::Invoke, .immediate = spare});
    dispatched[spare] = std::exchange(kernel.body, {call, kernel.add({.op = Op::Return})});
}

void dispatch(Machine& machine, Bodies bodies, bool overflowFails) {
    // A GPU sets a stack aside for each of its many threads.
    constexpr int kStackWords = 1 << 10;
    constexpr int kDeepStackWords = 1 << 13;
    constexpr int kLeastDepth = 32;
    ir::Function& kernel = machine.module.kernel;
    const std::int64_t count = std::ssize(machine.subroutines);
    limitCopies(kernel, bodies, count);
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
    const std::set<int> nonFunctions = findNonFunctions(machine, subroutines);
    Bodies functions;
    Bodies dispatched;
    for (const int number : subroutines.called())
        (nonFunctions.contains(number) ? dispatched : functions)[number] = subroutines.bodyOf(number);
    std::erase_if(kernel.body,
                  [&](Value value) { return value == subroutines.choice() || kernel[value].op == Op::Callee; });
    if (!dispatched.empty()) dispatch(machine, std::move(dispatched), overflowFails);
    prependSubroutines(kernel, functions);
}

}  // namespace bytelift::lift
