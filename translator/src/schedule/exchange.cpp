#include "schedule/exchange.hpp"

namespace bytelift::schedule {

using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

Exchange::Exchange(Draft& draft, ir::Builder& build)
    : draft_(draft), build_(build), slotDimension_(draft.schedule.axes[0] == Schedule::kIterations ? 0 : 1) {}

Value Exchange::isOwner() {
    if (isAlone() || itemCount() == draft_.schedule.threadCount()) return build_.boolean(true);
    return build_.binary(Op::Less, threadInTile(build_, draft_.schedule), build_.integer(itemCount()));
}

Value Exchange::forOwner(Value count) {
    return build_.select(isOwner(), count, build_.integer(0));
}

Value Exchange::ownedItem() {
    if (isAlone()) return item();
    return build_.binary(Op::And, threadInTile(build_, draft_.schedule), build_.integer(itemCount() - 1));
}

Value Exchange::indexOf(Value item, Value slot) {
    return slotDimension_ == 0 ? build_.scaled(item, slotCount() + kRowPadding, slot)
                               : build_.scaled(slot, itemCount(), item);
}

Exchange::Tables Exchange::tablesFor(const ir::Function& function, const Values& values) {
    Tables tables;
    for (const Value value : values) {
        const Primitive element = ir::primitiveOf(function[value].type);
        std::vector<int>& pool = pool_[element];
        if (taken_[element] == pool.size())
            pool.push_back(draft_.addTileMemory(
                element, std::int64_t{itemCount()} * (slotCount() + (slotDimension_ == 0 ? kRowPadding : 0)), "terms"));
        tables.push_back({pool[taken_[element]++], function[value].type});
    }
    return tables;
}

void Exchange::store(const Table& table, Value index, Value value, Value predicate) {
    if (table.type == Type::Bool) value = build_.select(value, build_.integer(1), build_.integer(0));
    build_.store(table.memory, index, value, predicate);
}

Value Exchange::load(const Table& table, Value index) {
    if (table.type != Type::Bool) return build_.load(table.memory, table.type, index);
    return build_.equals(build_.load(table.memory, Type::Int, index), 1);
}

void Exchange::storeInSlots(const Tables& tables, const Values& values) {
    const Value place = item();
    for (std::size_t at = 0; at < tables.size(); ++at) store(tables[at], indexOf(place, slot()), values[at]);
}

Values Exchange::loadFromSlots(const Tables& tables) {
    const Value place = item();
    Values values;
    for (const Table& table : tables) values.push_back(load(table, indexOf(place, slot())));
    return values;
}

void Exchange::storeAsOwner(const Tables& tables, Value slot, const Values& values) {
    for (std::size_t at = 0; at < tables.size(); ++at) store(tables[at], indexOf(ownedItem(), slot), values[at]);
}

Values Exchange::loadAsOwner(const Tables& tables, Value slot) {
    Values values;
    for (const Table& table : tables) values.push_back(load(table, indexOf(ownedItem(), slot)));
    return values;
}

Values Exchange::transfer(Values values, Value from, Value isGiver, Value to) {
    std::map<std::size_t, Table> tables;
    for (std::size_t at = 0; at < values.size(); ++at) {
        const ir::Node& node = build_[values[at]];
        if (ir::has(node.op, ir::kLaunchWide)) continue;
        tables[at] = {draft_.addTileMemory(ir::primitiveOf(node.type), itemCount(), "handed"), node.type};
        store(tables[at], from, values[at], isGiver);
    }
    if (tables.empty()) return values;
    build_.barrier(ir::kLocalFence);
    for (const auto& [at, table] : tables) values[at] = load(table, to);
    build_.barrier(ir::kLocalFence);
    return values;
}

Values Exchange::toOwners(const Values& values) {
    if (isAlone()) return values;
    const Value place = item();
    const Value isFirst = isFirstSlot();
    return transfer(values, place, isFirst, ownedItem());
}

Values Exchange::fromOwners(const Values& values) {
    if (isAlone()) return values;
    const Value owned = ownedItem();
    const Value owns = isOwner();
    return transfer(values, owned, owns, item());
}

Values Exchange::fromFirstSlots(const Values& values) {
    const Value place = item();
    return transfer(values, place, isFirstSlot(), place);
}

}  // namespace bytelift::schedule
