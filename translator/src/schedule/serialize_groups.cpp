//     tile[x] = a[i];  s = f(i);          for (x = 0; x < 256; x++) { tile[x] = a[i];  spill[x] = f(i); }
//     barrier;                       =>
//     c[i] = tile[255 - x] + s;           for (x = 0; x < 256; x++) c[i] = tile[255 - x] + spill[x];
//
// One thread runs a whole work group, with a loop over the items round each segment (Stratton, Stone and Hwu, "MCUDA",
// 2008). With lanes, an iteration runs as many neighbours along x, which coordinate 0 tells apart.
//
// The barriers stay, since later passes would otherwise take no account of what other lanes have stored.
#include <algorithm>

#include "analysis/segments.hpp"
#include "ir/copier.hpp"
#include "schedule/passes.hpp"
#include "support/errors.hpp"

namespace bytelift::schedule {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

class GroupSerializer : public ir::Copier {
public:
    GroupSerializer(Draft& draft, const std::array<int, 3>& size)
        : Copier(draft.kernel, draft.fastMath),
          draft_(draft),
          size_(size),
          lanes_(draft.schedule.lanes),
          items_(std::int64_t{size[0]} * size[1] * size[2]),
          segments_(old(), draft.memories),
          spillOf_(old(), -1) {
        if (!segments_.areInStep() || size[0] < 1 || size[0] % lanes_ != 0)
            internalError("one thread cannot run this group");
        for (ir::Memory& memory : draft.memories) {
            const bool isScratch = memory.kind == ir::Memory::Kind::Private;
            scratchLengths_.push_back(isScratch ? memory.length : 0);
            if (isScratch) memory.length *= items_;
        }
    }

private:
    /// The item that the code being built runs for. Outside the loops over items, that is the first.
    struct Item {
        std::array<Value, 3> localId;
        Value turn;  ///< The number of its iteration.
        Value lane;
        std::map<Value, Value> known;
    };

    void rewriteBody() override { serialize(old().body); }

    void serialize(ir::Nodes nodes) {
        while (!nodes.empty()) {
            const auto next = std::ranges::find_if(nodes, [&](Value node) { return segments_.isCollective(node); });
            runSegment({nodes.begin(), next}, next == nodes.end() ? nullptr : &old()[*next]);
            if (next == nodes.end()) {
                build().append({.op = Op::Return});
                return;
            }
            runCollective(*next);
            nodes = {next + 1, nodes.end()};
        }
    }

    /// A thread's items are neighbours in memory, so that one vector moves them.
    Value placeOf(std::int64_t length, Value index) {
        return build().scaled(build().scaled(item_.turn, length, index), lanes_, item_.lane);
    }

    /// The memory and the index at which a spilled value waits.
    std::pair<int, Value> slotOf(Value value) {
        const Node& node = old()[value];
        const bool isUniform = segments_.isUniform(value);
        if (spillOf_[value] < 0) {
            spillOf_[value] =
                draft_.addTileMemory(node.type == Type::Bool ? Primitive::Int : ir::primitiveOf(node.type),
                                     isUniform ? 1 : items_, node.name.empty() ? "spill" : node.name);
            draft_.memories.back().buffer.mayWrite = true;
        }
        return {spillOf_[value], isUniform ? build().integer(0) : placeOf(1, build().integer(0))};
    }

    void spill(Value value, Value copy) {
        const auto [memory, index] = slotOf(value);
        const Value zero = build().integer(0);
        build().store(memory, index,
                      old()[value].type == Type::Bool ? build().select(copy, build().integer(1), zero) : copy);
    }

    Value reload(Value value) {
        const auto [memory, index] = slotOf(value);
        const Type type = old()[value].type;
        if (type != Type::Bool) return build().load(memory, type, index);
        return build().binary(Op::NotEqual, build().load(memory, Type::Int, index), build().integer(0));
    }

    Value globalId(int dimension) {
        return build().scaled(build().launchValue(Op::GroupId, dimension), size_.at(dimension),
                              item_.localId.at(dimension));
    }

    /// The current item's copy of a value from outside its segment.
    Value fetch(Value value) {
        if (const auto known = item_.known.find(value); known != item_.known.end()) return known->second;
        const Node& node = old()[value];
        const auto dimension = static_cast<int>(node.immediate);
        if (node.op == Op::LocalId) return item_.localId.at(dimension);
        if (node.op == Op::GlobalId) return globalId(dimension);
        if (segments_.isSpilled(value)) return item_.known[value] = reload(value);
        if (!segments_.isRecomputed(value)) return lookUp(value);
        return item_.known[value] = build().pureLike(node, fetch(node.args));
    }

    Values fetch(const Values& values) {
        Values copies;
        for (const Value value : values) copies.push_back(fetch(value));
        return copies;
    }

    /// The spilled values that a loop or a jump binds, each with its operand.
    [[nodiscard]] std::vector<std::pair<Value, Value>> movesOf(const Node* next) const {
        std::vector<std::pair<Value, Value>> moves;
        if (next == nullptr || (next->op != Op::Loop && !ir::isJump(next->op))) return moves;
        for (std::size_t at = 0; at < next->args.size(); ++at) {
            const Value bound = ir::boundBy(old(), *next)[at];
            if (segments_.isSpilled(bound) && bound != next->args[at]) moves.emplace_back(bound, next->args[at]);
        }
        return moves;
    }

    void forEachItem(int dimension, Value turn, const std::function<void()>& run) {
        if (dimension < 0) {
            item_.turn = turn;
            item_.known.clear();
            return run();
        }
        const int step = dimension == 0 ? lanes_ : 1;
        const int turns = size_.at(dimension) / step;
        const auto iterate = [&](Value count, const Values&) {
            item_.lane = step > 1 ? build().launchValue(Op::Coordinate, 0) : build().integer(0);
            item_.localId.at(dimension) = build().scaled(count, step, item_.lane);
            forEachItem(dimension - 1, build().scaled(turn, turns, count), run);
            return Values{};
        };
        turns == 1 ? iterate(build().integer(0), {}) : buildCountedLoop(build().integer(turns), {}, iterate);
    }

    void runSegment(ir::Nodes nodes, const Node* next) {
        const std::vector<std::pair<Value, Value>> moves = movesOf(next);
        if (moves.empty() && std::ranges::all_of(nodes, [&](Value node) { return segments_.isRecomputed(node); }))
            return;
        std::set<Value> inputs;
        for (const auto& [bound, operand] : moves) inputs.insert(operand);
        const ir::Body body(nodes.begin(), nodes.end());
        ir::forEachNode(old(), body,
                        [&](Value node) { inputs.insert(old()[node].args.begin(), old()[node].args.end()); });
        std::set<Value> outputs;
        ir::forEachNode(old(), body, [&](Value node) {
            outputs.insert(node);
            outputs.insert(old()[node].results.begin(), old()[node].results.end());
            outputs.insert(old()[node].carried.begin(), old()[node].carried.end());
        });
        std::erase_if(inputs, [&](Value value) { return outputs.contains(value); });
        std::erase_if(outputs, [&](Value value) { return !segments_.isSpilled(value); });
        forEachItem(2, build().integer(0), [&] {
            for (const Value input : inputs) define(input, fetch(input));
            // Unlike a block, a branch may be followed by code even if every item fails in it.
            endOfItem_ = build().open(Op::If, {build().boolean(true)});
            build().enter(endOfItem_);
            if (copy(nodes)) {
                for (const Value output : outputs) spill(output, lookUp(output));
                for (const auto& [bound, operand] : moves) spill(bound, lookUp(operand));
                build().jump(Op::Break, endOfItem_);
            }
            build().leave();
            build().enter(endOfItem_);
            build().jump(Op::Break, endOfItem_);
            build().leave();
        });
    }

    /// The ids come first among the operands of a site, since no later pass can tell them.
    Values withIds(Values operands) {
        for (const int dimension : {2, 1, 0}) operands.insert(operands.begin(), globalId(dimension));
        return operands;
    }

    void check(const Node& node, Values operands) {
        const Value passes = node.op == Op::Check ? operands[0] : build().isWithin(operands[0], operands[1]);
        if (node.op == Op::Check) operands.erase(operands.begin());
        operands = withIds(std::move(operands));
        operands.insert(operands.begin(), passes);
        build().append({.op = Op::Check, .args = std::move(operands), .immediate = node.immediate});
    }

    void accessScratch(Value value, Values args) {
        const Node& node = old()[value];
        const auto ownPlace = [&](Value index) {
            return placeOf(scratchLengths_[node.memory], build().convert(index, Type::Int));
        };
        if (node.op != Op::Clear) {
            args[0] = ownPlace(args[0]);
            return define(value, build().appendLike(node, std::move(args)));
        }
        const Value zero = build().constant(ir::computationalType(draft_.memories[node.memory].buffer.element), 0);
        buildCountedLoop(args[1], {}, [&](Value count, const Values&) {
            build().store(node.memory, ownPlace(build().exact(Op::Add, args[0], count)), zero);
            return Values{};
        });
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (node.op == Op::Return) {
            build().jump(Op::Break, endOfItem_);
        } else if (node.op == Op::Fail) {
            build().appendLike(node, withIds(lookUp(node.args)));
        } else if (ir::mayFail(node.op)) {
            check(node, lookUp(node.args));
        } else if (ir::touchesMemory(node.op) && draft_.memories[node.memory].kind == ir::Memory::Kind::Private) {
            accessScratch(value, lookUp(node.args));
        } else {
            return copyNode(value);
        }
        return !ir::isExit(node.op);
    }

    /// Those of a loop's or a jump's operands that are not moved in memory.
    Values uniformOperandsOf(const Node& node) {
        Values operands;
        for (std::size_t at = 0; at < node.args.size(); ++at) {
            if (!segments_.isSpilled(ir::boundBy(old(), node)[at])) operands.push_back(fetch(node.args[at]));
        }
        return operands;
    }

    void runCollective(Value value) {
        const Node& node = old()[value];
        const Value zero = build().integer(0);
        item_ = {{zero, zero, zero}, zero, zero};
        build().setPosition(node.position);
        if (ir::isRegion(node.op)) return runRegion(value);
        if (ir::isJump(node.op)) {
            const Values operands = uniformOperandsOf(node);
            build().jump(node.op, lookUp(node.owner), operands);
        } else {
            build().appendLike(node, node.op == Op::Fail ? withIds(fetch(node.args)) : fetch(node.args));
        }
    }

    void runRegion(Value value) {
        const Node& node = old()[value];
        const Values operands = node.op == Op::Loop ? uniformOperandsOf(node) : fetch(node.args);
        const Value region = build().open(node.op, node.op == Op::Loop ? Values{} : operands);
        define(value, region);
        build()[region].cases = node.cases;
        for (const ir::Body& body : node.bodies) {
            build().enter(region);
            for (auto initial = operands.begin(); const Value carried : node.carried) {
                if (!segments_.isSpilled(carried))
                    define(carried, build().addCarried(region, old()[carried].type, *initial++));
            }
            serialize(body);
            build().leave();
        }
        for (const Value result : node.results) {
            if (!segments_.isSpilled(result)) define(result, build().addResult(region, old()[result].type));
        }
    }

    Draft& draft_;
    const std::array<int, 3> size_;
    const int lanes_;
    const std::int64_t items_;
    const analysis::Segments segments_;
    ir::PerValue<int> spillOf_;
    std::vector<std::int64_t> scratchLengths_;  ///< By memory, for one item.
    Item item_;
    Value endOfItem_;
};

}  // namespace

void serializeGroups(Draft& draft, const std::array<int, 3>& size) {
    draft.kernel = GroupSerializer(draft, size).run();
}

GroupForm describeGroups(const Draft& draft) {
    const ir::Function& kernel = draft.kernel;
    const analysis::Segments segments(kernel, draft.memories);
    if (!segments.areInStep()) return {.obstacle = "its items may take different ways to a barrier"};
    GroupForm form{.allowsLanes = true};
    for (const ir::Memory& memory : draft.memories) {
        form.bytesPerItem += memory.length * byteSize(memory.buffer.element);
        form.allowsLanes = form.allowsLanes && memory.kind != ir::Memory::Kind::Table;
    }
    for (Value value{0}; value.id < kernel.size(); ++value.id)
        form.bytesPerItem += segments.isSpilled(value) ? sizeof(std::int64_t) : 0;
    // An item that reads an atomic may wait for another, which could not go on in the same vector.
    form.allowsLanes =
        form.allowsLanes && !ir::anyNode(kernel, kernel.body, [&](const Node& node) {
            return std::ranges::any_of(node.args, [&](Value arg) { return kernel[arg].op == Op::Atomic; });
        });
    return form;
}

void dropBarriers(ir::Function& function) {
    const auto drop = [&](ir::Body& body) {
        std::erase_if(body, [&](Value value) { return function[value].op == Op::Barrier; });
    };
    drop(function.body);
    for (Value value{0}; value.id < function.size(); ++value.id) std::ranges::for_each(function[value].bodies, drop);
}

}  // namespace bytelift::schedule
