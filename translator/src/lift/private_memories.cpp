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

int PrivateMemories::ofRegisters(Type type, std::int64_t count) {
    const auto [entry, isNew] = registers_.try_emplace(type);
    if (isNew) entry->second = addPrivate(ir::primitiveOf(type), std::string(ir::nameOf(type)) + "_registers");
    memories_[entry->second].length = std::max(memories_[entry->second].length, count);
    return entry->second;
}

int PrivateMemories::addStack(std::int64_t words) {
    const int memory = addPrivate(Primitive::Int, "stack");
    memories_[memory].length = words;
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
