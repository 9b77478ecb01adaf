#include "lift/private_memories.hpp"

#include "classfile/descriptor.hpp"
#include "support/text.hpp"

namespace bytelift::lift {

int PrivateMemories::addPrivate(Primitive element, std::string name) {
    memories_.push_back({.kind = ir::Memory::Kind::Private, .buffer = {.element = element, .name = std::move(name)}});
    return static_cast<int>(memories_.size()) - 1;
}

int PrivateMemories::fitted(int memory, int allocation) {
    memories_[memory].length =
        std::max<std::int64_t>(reserved_[allocation], numberings_.allocations[allocation].slotSize());
    return memory;
}

void PrivateMemories::reserve(int allocation, std::int64_t length) {
    reserved_[allocation] = std::max(reserved_[allocation], length);
}

int PrivateMemories::ofScratch(int allocation) {
    const auto [entry, isNew] = scratch_.try_emplace(allocation);
    if (isNew) {
        const std::string& className = numberings_.allocations[allocation].className;
        entry->second = addPrivate(classfile::innermostPrimitive(className).value_or(Primitive::Int));
    }
    return fitted(entry->second, allocation);
}

void PrivateMemories::nameScratch(int allocation, const std::string& name) {
    const auto found = scratch_.find(allocation);
    if (found != scratch_.end() && memories_[found->second].buffer.name.empty())
        memories_[found->second].buffer.name = name;
}

int PrivateMemories::ofElementValue(int allocation, int place, Type type) {
    const auto [entry, isNew] = elementValues_.try_emplace({allocation, place, type});
    if (isNew) entry->second = addPrivate(ir::primitiveOf(type));
    return fitted(entry->second, allocation);
}

std::pair<int, int> PrivateMemories::registerOf(int bank, Type type, int ordinal) {
    const auto [entry, isNew] = registerMemories_.try_emplace(type);
    if (isNew) entry->second = addPrivate(ir::primitiveOf(type), std::string(ir::nameOf(type)) + "_registers");
    return {entry->second, registers_.intern({bank, type, ordinal})};
}

void PrivateMemories::packRegisters(ir::Function& kernel) {
    std::map<std::pair<int, Type>, Interner<int>> usedOrdinals;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        ir::Node& node = kernel[value];
        const auto holdsRegisters = [&](const auto& each) { return each.second == node.memory; };
        if (!ir::isAccess(node.op) || std::ranges::none_of(registerMemories_, holdsRegisters)) return;
        const auto [bank, type, ordinal] = registers_[static_cast<int>(kernel[node.args[0]].immediate)];
        const int index = usedOrdinals[{bank, type}].intern(ordinal);
        node.args[0] = kernel.add({.op = Op::Constant, .type = Type::Int, .immediate = index});
        memories_[node.memory].length = std::max<std::int64_t>(memories_[node.memory].length, index + 1);
    });
}

int PrivateMemories::ofDepthLeft() {
    if (!depthLeft_) depthLeft_ = addArray("depth_left", 1);
    return *depthLeft_;
}

int PrivateMemories::addArray(std::string name, std::int64_t length) {
    const int memory = addPrivate(Primitive::Int, std::move(name));
    memories_[memory].length = length;
    return memory;
}

int PrivateMemories::ofLiteral(int string) {
    const auto [entry, isNew] = literals_.try_emplace(string, memories_.size());
    if (isNew) {
        const std::u16string units = toUtf16(numberings_.strings[string]);
        memories_.push_back({.kind = ir::Memory::Kind::Table,
                             .buffer = {.element = Primitive::Char, .name = "text"},
                             .table = {units.begin(), units.end()}});
    }
    return entry->second;
}

}  // namespace bytelift::lift
