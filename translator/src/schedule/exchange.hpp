// Moves values between the slots of an item and its owner, the thread that runs what must stay in order. On a GPU the
// owners of a tile are its first threads, which share a warp. A tile with one thread owns all its items.
#pragma once

#include <map>

#include "ir/copier.hpp"
#include "schedule/draft.hpp"

namespace bytelift::schedule {

class Exchange {
public:
    /// An element for each item and slot.
    struct Table {
        int memory = -1;
        ir::Type type = ir::Type::Int;
    };
    using Tables = std::vector<Table>;

    Exchange(Draft& draft, ir::Builder& build);

    [[nodiscard]] int slotDimension() const { return slotDimension_; }
    [[nodiscard]] int slotCount() const { return draft_.schedule.tileSize(slotDimension_); }
    ir::Value slot() { return build_.launchValue(ir::Op::Coordinate, slotDimension_); }
    ir::Value isFirstSlot() { return build_.equals(slot(), 0); }
    /// `count` in an owner, and zero in any other thread.
    ir::Value forOwner(ir::Value count);

    /// Tables for values of these types, which are taken until release().
    Tables tablesFor(const ir::Function& function, const ir::Values& values);
    void release() { taken_.clear(); }

    void storeInSlots(const Tables& tables, const ir::Values& values);
    ir::Values loadFromSlots(const Tables& tables);
    void storeAsOwner(const Tables& tables, ir::Value slot, const ir::Values& values);
    ir::Values loadAsOwner(const Tables& tables, ir::Value slot);

    /// These three emit the barriers that they need.
    ir::Values toOwners(const ir::Values& values);
    ir::Values fromOwners(const ir::Values& values);
    ir::Values fromFirstSlots(const ir::Values& values);

private:
    [[nodiscard]] bool isAlone() const { return draft_.schedule.threadCount() == 1; }
    [[nodiscard]] int itemCount() const { return draft_.schedule.tileSize(1 - slotDimension_); }
    ir::Value item() { return placeInTile(build_, 1 - slotDimension_); }
    ir::Value ownedItem();
    ir::Value isOwner();
    ir::Value indexOf(ir::Value item, ir::Value slot);
    void store(const Table& table, ir::Value index, ir::Value value, ir::Value predicate = {});
    ir::Value load(const Table& table, ir::Value index);
    ir::Values transfer(ir::Values values, ir::Value from, ir::Value isGiver, ir::Value to);

    Draft& draft_;
    ir::Builder& build_;
    const int slotDimension_;
    std::map<Primitive, std::vector<int>> pool_;
    std::map<Primitive, std::size_t> taken_;
};

}  // namespace bytelift::schedule
