// Whether a device with only 32-bit atomics can run a kernel. opencl/helpers.cpp writes the updates in halves.
#include <algorithm>
#include <map>
#include <set>

#include "lower/lower.hpp"

namespace bytelift::lower {

bool needsWholeLongAtomics(const ir::Module& module) {
    using ir::AtomicKind;
    const ir::Function& kernel = module.kernel;
    std::set<ir::Value> updates;
    std::map<int, AtomicKind> kinds;
    bool needs = false;
    ir::forEachNode(kernel, kernel.body, [&](ir::Value value) {
        const ir::Node& node = kernel[value];
        if (node.op != ir::Op::Atomic || byteSize(module.memories[node.memory].buffer.element) < 8 ||
            module.memories[node.memory].kind == ir::Memory::Kind::Private)
            return;
        const auto kind = node.as<AtomicKind>();
        const bool splits = node.type == ir::Type::Long && (kind == AtomicKind::Add || ir::isBitwise(kind));
        needs = needs || !splits || kinds.emplace(node.memory, kind).first->second != kind;
        updates.insert(value);
    });
    // Until all updates have ended, the halves need not belong together. A barrier waits for those of its group.
    return needs || ir::anyNode(kernel, kernel.body, [&](const ir::Node& node) {
               return (ir::isAccess(node.op) && kinds.contains(node.memory) &&
                       !module.memories[node.memory].isLocal()) ||
                      std::ranges::any_of(node.args, [&](ir::Value arg) { return updates.contains(arg); });
           });
}

}  // namespace bytelift::lower
