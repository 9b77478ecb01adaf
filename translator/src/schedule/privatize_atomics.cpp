//     add(counts, key(id), 1);   =>   clear bins;  barrier;
//                                     for (each of the group's tiles) add(bins, key(id), 1);
//                                     barrier;  for (each bin that is not empty) add(counts, bin, bins[bin]);
//
// It works on threads, after tiling. An index beyond the bins goes to the array itself. With tags, the low bits of
// an index pick its bin, and it goes to the array if another index has taken that bin.
#include <bit>

#include "ir/copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::AtomicKind;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

class Privatizer : public ir::Copier {
public:
    Privatizer(Draft& draft, const std::map<int, AtomicKind>& kinds)
        : Copier(draft.kernel, draft.fastMath), draft_(draft), schedule_(draft.schedule) {
        for (const auto& [memory, kind] : kinds) {
            const Buffer buffer = draft.memories[memory].buffer;
            bins_[memory] = {draft.addTileMemory(buffer.element, schedule_.bins, buffer.name), kind,
                             ir::computationalType(buffer.element),
                             schedule_.tagsBins ? draft.addTileMemory(Primitive::Int, schedule_.bins, "tags") : -1};
        }
    }

private:
    struct Bins {
        int memory = -1;
        AtomicKind kind = AtomicKind::Add;
        Type type = Type::Int;
        int tags = -1;  ///< The memory that says whose each bin is.
    };

    static constexpr int kNoTag = -1;

    Value emptyOf(const Bins& bins) { return identityOf(build(), bins.kind, bins.type); }

    void update(int memory, const Bins& bins, Value index, Value operand) {
        build().append({.op = Op::Atomic,
                        .type = bins.type,
                        .args = {index, operand},
                        .immediate = static_cast<int>(bins.kind),
                        .memory = memory});
    }

    void forEachBin(const std::function<void(int, const Bins&, Value)>& visit) {
        const Value count = build().integer(schedule_.bins);
        buildLoop(
            {threadInTile(build(), schedule_)},
            [&](const Values& bin) { return build().binary(Op::Less, bin[0], count); },
            [&](const Values& bin) {
                for (const auto& [memory, bins] : bins_) visit(memory, bins, bin[0]);
                return Values{build().exact(Op::Add, bin[0], build().integer(schedule_.threadCount()))};
            });
    }

    void synchronize() {
        if (schedule_.threadCount() > 1) build().barrier(ir::kLocalFence);
    }

    /// The id that this thread would have if the group's `nth` tile along one dimension had a group of its own.
    Value threadFor(int dimension, Value nth) {
        const int threads = schedule_.threads.at(dimension);
        const Value own = build().launchValue(Op::GlobalId, dimension);
        const Value group =
            build().binary(Op::ShiftRight, own, build().integer(std::countr_zero(static_cast<unsigned>(threads))));
        const Value tile = build().scaled(group, schedule_.repeats.at(dimension), nth);
        return build().scaled(tile, threads, build().binary(Op::And, own, build().integer(threads - 1)));
    }

    void rewriteBody() override {
        forEachBin([&](int, const Bins& bins, Value bin) {
            build().store(bins.memory, bin, emptyOf(bins));
            if (bins.tags >= 0) build().store(bins.tags, bin, build().integer(kNoTag));
        });
        synchronize();
        const Value across = build().integer(schedule_.repeats[0]);
        buildCountedLoop(
            build().integer(std::int64_t{schedule_.repeats[0]} * schedule_.repeats[1]), {},
            [&](Value nth, const Values&) {
                for (Value value{0}; value.id < old().size(); ++value.id) {
                    const auto dimension = static_cast<int>(old()[value].immediate);
                    if (old()[value].op == Op::GlobalId && dimension < 2)
                        define(value, threadFor(dimension, build().binary(dimension == 0 ? Op::Remainder : Op::Divide,
                                                                          nth, across)));
                }
                tile_ = build().open(Op::Block);
                build().enter(tile_);
                copy(old().body);
                build().leave();
                return Values{};
            },
            ir::LoopMark::Rolled);
        synchronize();
        forEachBin([&](int memory, const Bins& bins, Value bin) {
            const Value gathered = build().load(bins.memory, bins.type, bin);
            buildIf(build().binary(Op::NotEqual, gathered, emptyOf(bins)), [&] {
                update(memory, bins, bins.tags < 0 ? bin : build().load(bins.tags, Type::Int, bin), gathered);
                return true;
            });
        });
        build().append({.op = Op::Return});
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (node.op == Op::Return) {
            build().jump(Op::Break, tile_);
            return false;
        }
        if (node.op != Op::Atomic || !bins_.contains(node.memory)) return copyNode(value);
        draft_.remark(node, Remark::Kind::Privatized);
        const Bins& bins = bins_.at(node.memory);
        const Values args = lookUp(node.args);
        const auto [bin, isOwn] = binFor(bins, args[0]);
        const Value fork = build().open(Op::If, {isOwn});
        build().enter(fork);
        update(bins.memory, bins, bin, args[1]);
        build().jump(Op::Break, fork);
        build().leave();
        build().enter(fork);
        // Tiling gives an item that is off the first index, which this launch need not hold.
        buildIf(bins.tags < 0 ? build().boolean(true) : build().binary(Op::NotEqual, args[1], emptyOf(bins)), [&] {
            update(node.memory, bins, args[0], args[1]);
            return true;
        });
        build().jump(Op::Break, fork);
        build().leave();
        return true;
    }

    /// The bin for an index, and whether it may use it.
    std::pair<Value, Value> binFor(const Bins& bins, Value index) {
        if (bins.tags < 0) return {index, build().isWithin(index, build().integer(schedule_.bins))};
        const Value tag = build().convert(index, Type::Int);
        const Value bin = build().binary(Op::And, tag, build().integer(schedule_.bins - 1));
        const Value found = build().append({.op = Op::Atomic,
                                            .type = Type::Int,
                                            .args = {bin, build().integer(kNoTag), tag},
                                            .immediate = static_cast<int>(AtomicKind::CompareAndExchange),
                                            .memory = bins.tags});
        const Value wasFree = build().equals(found, kNoTag);
        return {bin, build().either(wasFree, build().binary(Op::Equal, found, tag))};
    }

    Draft& draft_;
    const Schedule& schedule_;
    std::map<int, Bins> bins_;  ///< By the memory that they stand in for.
    Value tile_;
};

}  // namespace

void privatizeAtomics(Draft& draft, const std::map<int, AtomicKind>& memories) {
    draft.kernel = Privatizer(draft, memories).run();
}

}  // namespace bytelift::schedule
