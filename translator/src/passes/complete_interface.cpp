//     inputs m, n;  arrays a, b, c;  c[n] = a[0];   =>   inputs n, a.length;  a is read, c is written;  c[n] = a[0];
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "classfile/descriptor.hpp"
#include "ir/view_questions.hpp"
#include "passes/passes.hpp"
#include "support/errors.hpp"
#include "support/limits.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

/// Keeps the entries that `references` point to, in their old order, and updates the references.
template <typename Entry, typename Index>
void keepReferenced(std::vector<Entry>& entries, const std::vector<Index*>& references) {
    std::map<Index, Index> renumbered;
    for (const Index* reference : references) renumbered[*reference] = 0;
    std::vector<Entry> kept;
    for (auto& [before, after] : renumbered) {
        after = static_cast<Index>(kept.size());
        kept.push_back(std::move(entries[before]));
    }
    for (Index* reference : references) *reference = renumbered[*reference];
    entries = std::move(kept);
}

void dropUnused(ir::Module& module) {
    ir::Function& kernel = module.kernel;
    std::vector<int*> memories;
    std::vector<std::int64_t*> failureSites;
    std::vector<std::int64_t*> printSites;
    std::set<Value> inputNodes;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        Node& node = kernel[value];
        if (ir::touchesMemory(node.op)) memories.push_back(&node.memory);
        if (ir::mayFail(node.op)) failureSites.push_back(&node.immediate);
        if (node.op == Op::Print) printSites.push_back(&node.immediate);
        std::ranges::copy_if(node.args, std::inserter(inputNodes, inputNodes.end()),
                             [&](Value arg) { return kernel[arg].op == Op::Input; });
    });
    keepReferenced(module.memories, memories);
    keepReferenced(module.interface.failureSites, failureSites);
    keepReferenced(module.interface.printSites, printSites);

    std::vector<std::int64_t> stepInputs;
    for (const RangeStep& step : module.interface.ranges) {
        if (step.op == RangeStep::Op::Input) stepInputs.push_back(step.index);
    }
    std::vector<std::int64_t*> inputs;
    for (const Value value : inputNodes) inputs.push_back(&kernel[value].immediate);
    for (std::int64_t& index : stepInputs) inputs.push_back(&index);
    keepReferenced(module.interface.inputs, inputs);
    auto renumbered = stepInputs.begin();
    for (RangeStep& step : module.interface.ranges) {
        if (step.op == RangeStep::Op::Input) step.index = static_cast<int>(*renumbered++);
    }
}

void noteNeeds(const ir::Function& function, const Node& node, KernelInterface& kernel) {
    const auto involves = [&](Type type) {
        return node.type == type ||
               std::ranges::any_of(node.args, [&](Value arg) { return function[arg].type == type; });
    };
    const bool isSqrt = node.op == Op::Builtin && node.as<ir::Builtin>() == ir::Builtin::Sqrt;
    kernel.needs.doubles |= involves(Type::Double);
    kernel.needs.floats |= (ir::isPure(node.op) || node.op == Op::Atomic) && involves(Type::Float);
    kernel.needs.floatDivide |=
        node.type == Type::Float && (node.op == Op::Divide || node.op == Op::InverseSqrt || isSqrt);
    kernel.needs.longAtomics |= node.op == Op::Atomic && (node.type == Type::Long || node.type == Type::Double);
    kernel.hasBarriers |= node.op == Op::Barrier;
    kernel.usesGroup |= node.op == Op::Barrier || std::ranges::any_of(node.args, [&](Value arg) {
                            return ir::has(function[arg].op, ir::kSeesGroup);
                        });
}

/// Loads may run ahead of their guards only where the length is known.
void noteLengths(ir::Memory& memory, KernelInterface& kernel) {
    const Buffer& buffer = memory.buffer;
    const bool hasLength =
        buffer.kind == Buffer::Kind::Array || buffer.kind == Buffer::Kind::Direct || buffer.kind == Buffer::Kind::Grid;
    if (!hasLength || buffer.mayWrite || memory.isLocal()) return;
    const PathId path = buffer.paths.at(0);
    const bool isView = buffer.kind == Buffer::Kind::Direct;
    const auto ask = [&](ir::ViewQuestion question) { return ir::viewInput(path, question, byteSize(buffer.element)); };
    if (isView && (buffer.paths.size() > 1 || !ir::isAssumed(kernel.assumptions, ask(ir::ViewQuestion::IsHuge), 0) ||
                   kernel.paths[path].inHeap()))
        return;
    const int rank = buffer.kind == Buffer::Kind::Grid ? classfile::arrayRank(kernel.paths[path].descriptor) : 1;
    for (int dimension = 0; dimension < rank; ++dimension) {
        const Input length = isView ? ask(ir::ViewQuestion::End) : Input{Input::Kind::Length, path, dimension};
        const auto found = std::ranges::find(kernel.inputs, length);
        memory.lengthInputs.push_back(static_cast<int>(found - kernel.inputs.begin()));
        if (found == kernel.inputs.end()) kernel.inputs.push_back(length);
    }
}

void describeMemories(ir::Module& module) {
    KernelInterface& kernel = module.interface;
    for (ir::Memory& memory : module.memories) {
        kernel.privateBytes += memory.length * byteSize(memory.buffer.element);
        if (memory.kind != ir::Memory::Kind::Buffer) continue;
        if (memory.buffer.space == Buffer::Space::Constant && memory.buffer.mayWrite)
            memory.buffer.space = Buffer::Space::Global;
        // On a CPU device, this would otherwise go unnoticed.
        if (memory.isLocal() && memory.buffer.localLength < 0) internalError("a local array has no length");
        kernel.buffers.push_back(memory.buffer);
        if (!kernel.usesGroup) noteLengths(memory, kernel);
    }
    if (kernel.privateBytes > limits::kPrivateBytes) {
        overLimit(fmt::format("the kernel's arrays need {} bytes in each work item, and the limit is {}",
                              kernel.privateBytes, limits::kPrivateBytes),
                  kHostArraysAdvice);
    }
}

}  // namespace

void completeInterface(ir::Module& module) {
    dropUnused(module);
    KernelInterface& kernel = module.interface;
    std::int64_t values = 0;
    ir::forEachNode(module.kernel, module.kernel.body, [&](Value value) {
        const Node& node = module.kernel[value];
        noteNeeds(module.kernel, node, kernel);
        values += std::ssize(node.results) + std::ssize(node.carried) + (node.type == Type::Void ? 0 : 1);
        if (!ir::touchesMemory(node.op)) return;
        Buffer& buffer = module.memories[node.memory].buffer;
        buffer.mayRead |= node.op != Op::Store && node.op != Op::Clear;
        buffer.mayWrite |= ir::writesMemory(node.op);
    });
    for (const ir::Function& function : module.functions) {
        ir::forEachNode(function, function.body, [&](Value value) { noteNeeds(function, function[value], kernel); });
    }
    describeMemories(module);
    if (kernel.hasBarriers) kernel.privateBytes += values * static_cast<std::int64_t>(sizeof(std::int64_t));
}

}  // namespace bytelift::passes
