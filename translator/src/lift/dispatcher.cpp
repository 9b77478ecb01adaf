#include "lift/dispatcher.hpp"

#include <deque>
#include <span>
#include <utility>

#include "support/work.hpp"

namespace bytelift::lift {
namespace {

using ir::Body;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr int kWordBits = 32;
/// The case that ends the loop. It is the switch's default.
constexpr int kLastLabel = 0;

/// Builds the loop that stands for one call from the kernel.
class Dispatcher {
public:
    Dispatcher(ir::Function& kernel, const FrameLayouts& layouts, int stack)
        : kernel_(kernel), layouts_(layouts), stack_(stack) {}

    /// Appends to `body`.
    void build(Body& body, std::int64_t callee) {
        out_ = &body;
        add({.op = Op::Store, .args = {integer(0), integer(kLastLabel)}, .memory = stack_});
        loop_ = add({.op = Op::Loop, .args = {integer(entryOf(callee)), integer(0)}});
        for (const char* name : {"label", "top"}) {
            kernel_[loop_].carried.push_back(kernel_.add({.op = Op::Carried,
                                                          .type = Type::Int,
                                                          .immediate = std::ssize(kernel_[loop_].carried),
                                                          .owner = loop_,
                                                          .name = name}));
        }
        Node choice{.op = Op::Switch, .args = {kernel_[loop_].carried[0]}};
        // Each case may add more.
        for (std::size_t at = 0; at < cases_.size(); ++at) {
            choice.cases.push_back({static_cast<int>(at) + 1});
            out_ = &choice.bodies.emplace_back();
            writeCase(cases_[at]);
        }
        out_ = &choice.bodies.emplace_back();
        add({.op = Op::Break, .owner = loop_});
        out_ = &kernel_[loop_].bodies.emplace_back();
        add(std::move(choice));
    }

private:
    using Nodes = std::span<const Value>;

    struct Case {
        int words = 0;  ///< Of its subroutine's frame.
        Nodes nodes;
        bool followsCall = false;
    };

    int labelOf(const Case& entry) {
        const auto [label, isNew] = labels_.try_emplace(entry.nodes.front(), cases_.size() + 1);
        if (isNew) cases_.push_back(entry);
        return label->second;
    }

    int entryOf(std::int64_t callee) { return labelOf({layouts_.wordsOf(callee), layouts_.bodyOf(callee)}); }

    Value add(Node node) {
        spend(20);
        const bool isPlaced = !ir::isUnplaced(node.op);
        const Value value = kernel_.add(std::move(node));
        if (isPlaced) out_->push_back(value);
        return value;
    }

    Value integer(std::int64_t number) { return add({.op = Op::Constant, .type = Type::Int, .immediate = number}); }
    Value compute(Op op, Type type, std::vector<Value> args) {
        return add({.op = op, .type = type, .args = std::move(args)});
    }
    Value address(int slot) { return compute(Op::Add, Type::Int, {frame_, integer(slot)}); }
    Value loadWord(int slot) {
        return add({.op = Op::Load, .type = Type::Int, .args = {address(slot)}, .memory = stack_});
    }
    void storeWord(int slot, Value word) { add({.op = Op::Store, .args = {address(slot), word}, .memory = stack_}); }

    void spill(int slot, Value value) {
        const Type type = kernel_[value].type;
        if (type == Type::Bool) return spill(slot, compute(Op::Select, Type::Int, {value, integer(1), integer(0)}));
        if (ir::isFloating(type))
            return spill(slot, compute(Op::Bitcast, type == Type::Float ? Type::Int : Type::Long, {value}));
        if (type == Type::Int) return storeWord(slot, value);
        storeWord(slot, compute(Op::Convert, Type::Int, {value}));
        storeWord(slot + 1,
                  compute(Op::Convert, Type::Int, {compute(Op::ShiftRight, type, {value, integer(kWordBits)})}));
    }

    Value reload(int slot, Type type) {
        if (type == Type::Bool) return compute(Op::NotEqual, type, {loadWord(slot), integer(0)});
        if (ir::isFloating(type))
            return compute(Op::Bitcast, type, {reload(slot, type == Type::Float ? Type::Int : Type::Long)});
        if (type == Type::Int) return loadWord(slot);
        const auto atTop = [&](int word) {
            return compute(Op::ShiftLeft, type, {compute(Op::Convert, type, {loadWord(word)}), integer(kWordBits)});
        };
        return compute(Op::Or, type,
                       {compute(Op::ShiftRightUnsigned, type, {atTop(slot), integer(kWordBits)}), atTop(slot + 1)});
    }

    std::vector<Value> operandsOf(const Node& node) {
        std::vector<Value> operands;
        for (const Value arg : node.args) {
            const auto copy = copies_.find(arg);
            operands.push_back(copy != copies_.end()             ? copy->second
                               : ir::isUnplaced(kernel_[arg].op) ? arg
                                                                 : reload(layouts_.slotOf(arg), kernel_[arg].type));
        }
        return operands;
    }

    void spillAll(const std::vector<Value>& originals, const std::vector<Value>& values) {
        for (std::size_t at = 0; at < originals.size(); ++at) {
            if (const int slot = layouts_.slotOf(originals[at]); slot != 0) spill(slot, values[at]);
        }
    }

    void goTo(Value label, Value top) { add({.op = Op::Continue, .args = {label, top}, .owner = loop_}); }
    void goTo(Nodes nodes) { goTo(integer(labelOf({words_, nodes})), frame_); }

    void writeCase(Case entry) {
        words_ = entry.words;
        copies_.clear();
        frame_ = kernel_[loop_].carried[1];
        if (entry.followsCall) frame_ = address(-words_);
        write(entry.nodes);
    }

    void write(Nodes nodes) {
        for (; !nodes.empty(); nodes = nodes.subspan(1)) {
            const Value value = nodes.front();
            const Node& node = kernel_[value];
            if (layouts_.holdsCall(value)) return writeCalling(value, nodes.subspan(1));
            if (node.op == Op::Return) return goTo(loadWord(0), frame_);
            if (ir::isJump(node.op) && layouts_.holdsCall(node.owner)) {
                spillAll(ir::boundBy(kernel_, node), operandsOf(node));
                return goTo(node.op == Op::Break ? followers_.at(node.owner) : Nodes(kernel_[node.owner].bodies[0]));
            }
            const Value copy = writeCopy(value, true);
            spillAll({value}, {copy});
            spillAll(node.results, kernel_[copy].results);
        }
    }

    void writeCalling(Value value, Nodes rest) {
        const Node& node = kernel_[value];
        followers_[value] = rest;
        if (node.op == Op::Invoke) {
            storeWord(words_, integer(labelOf({words_, rest, true})));
            goTo(integer(entryOf(node.immediate)), address(words_));
        } else if (node.op == Op::Loop) {
            spillAll(node.carried, operandsOf(node));
            goTo(node.bodies[0]);
        } else if (node.op == Op::Block) {
            write(node.bodies[0]);
        } else {
            writeCopy(value, false);
        }
    }

    Value writeCopy(Value value, bool completes) {
        const Node& node = kernel_[value];
        Node fresh = node;
        fresh.args = operandsOf(node);
        if (node.owner) fresh.owner = copies_.at(node.owner);
        if (!completes) fresh.results.clear();
        const Value copy = copies_[value] = add(std::move(fresh));
        for (std::vector<Value>* bound : {&kernel_[copy].carried, &kernel_[copy].results}) {
            for (Value& each : *bound) {
                Node member = kernel_[each];
                member.owner = copy;
                each = copies_[each] = kernel_.add(std::move(member));
            }
        }
        Body* const outer = out_;
        for (std::size_t at = 0; at < node.bodies.size(); ++at) {
            out_ = &kernel_[copy].bodies[at];
            out_->clear();
            spillAll(node.carried, kernel_[copy].carried);
            write(node.bodies[at]);
        }
        out_ = outer;
        return copy;
    }

    ir::Function& kernel_;
    const FrameLayouts& layouts_;
    const int stack_;
    Value loop_;
    std::deque<Case> cases_;
    std::map<Value, int> labels_;  ///< By a case's first node.
    std::map<Value, Nodes> followers_;

    // Of the case that is being written.
    int words_ = 0;
    std::map<Value, Value> copies_;
    Value frame_;
    Body* out_ = nullptr;
};

void replaceCalls(ir::Function& kernel, Body& body, const FrameLayouts& layouts, int stack) {
    for (const Value value : std::exchange(body, {})) {
        if (layouts.isCall(kernel[value])) {
            Dispatcher(kernel, layouts, stack).build(body, kernel[value].immediate);
            continue;
        }
        body.push_back(value);
        for (Body& nested : kernel[value].bodies) replaceCalls(kernel, nested, layouts, stack);
    }
}

}  // namespace

FrameLayouts::FrameLayouts(const ir::Function& kernel, std::map<std::int64_t, Body> bodies)
    : kernel_(kernel), bodies_(std::move(bodies)), holdsCall_(kernel), caseOf_(kernel), slots_(kernel) {
    for (const auto& [number, body] : bodies_) {
        findCalls(body);
        assignSlots(body, ++cases_, words_[number] = 1);
    }
}

bool FrameLayouts::findCalls(const Body& body) {
    bool any = false;
    for (const Value value : body) {
        holdsCall_[value] = isCall(kernel_[value]);
        for (const Body& nested : kernel_[value].bodies) holdsCall_[value] |= findCalls(nested);
        any = any || holdsCall_[value];
    }
    return any;
}

void FrameLayouts::assignSlots(const Body& body, int inCase, int& words) {
    constexpr int kNoCase = -1;
    for (const Value value : body) {
        const Node& node = kernel_[value];
        for (const Value arg : node.args) {
            if (ir::isUnplaced(kernel_[arg].op) || caseOf_[arg] == inCase || slots_[arg] != 0) continue;
            const Type type = kernel_[arg].type;
            slots_[arg] = std::exchange(words, words + (type == Type::Long || type == Type::Double ? 2 : 1));
        }
        caseOf_[value] = inCase;
        for (const std::vector<Value>* bound : {&node.carried, &node.results}) {
            for (const Value each : *bound) caseOf_[each] = holdsCall_[value] ? kNoCase : inCase;
        }
        const int inside = holdsCall_[value] && node.op == Op::Loop ? ++cases_ : inCase;
        for (const Body& nested : node.bodies) assignSlots(nested, inside, words);
        if (holdsCall_[value]) inCase = ++cases_;
    }
}

void dispatchCalls(ir::Function& kernel, const FrameLayouts& layouts, int stack) {
    replaceCalls(kernel, kernel.body, layouts, stack);
}

}  // namespace bytelift::lift
