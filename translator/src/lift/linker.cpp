#include "lift/linker.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "lift/subroutines.hpp"

namespace bytelift::lift {
namespace {

using ir::Body;
using ir::Node;

constexpr int kWordBits = 32;
/// The case that ends the loop. It is the switch's default.
constexpr int kLastLabel = 0;

/// Cuts a function into segments, which are straight runs between calls, and gives a slot in its frame to each value
/// that crosses from one to another. Slot 0 holds the label to return to. Regions without calls stay whole.
class Layout {
public:
    explicit Layout(const ir::Function& function)
        : function_(function), holdsCall_(function), segmentOf_(function), slots_(function) {
        findCalls(function.body);
        walk(function.body, 0);
    }

    [[nodiscard]] const ir::Function& function() const { return function_; }
    [[nodiscard]] bool holdsCall(Value value) const { return holdsCall_[value]; }
    /// Zero for a value that needs none.
    [[nodiscard]] int slotOf(Value value) const { return slots_[value]; }
    [[nodiscard]] int words() const { return words_; }

private:
    bool findCalls(const Body& body) {
        bool any = false;
        for (const Value value : body) {
            holdsCall_[value] = function_[value].op == Op::Invoke;
            for (const Body& nested : function_[value].bodies) holdsCall_[value] |= findCalls(nested);
            any = any || holdsCall_[value];
        }
        return any;
    }

    void walk(const Body& body, int segment) {
        constexpr int kNoSegment = -1;
        for (const Value value : body) {
            const Node& node = function_[value];
            for (const Value arg : node.args) {
                if (ir::isUnplaced(function_[arg].op) || segmentOf_[arg] == segment || slots_[arg] != 0) continue;
                const Type type = function_[arg].type;
                slots_[arg] = std::exchange(words_, words_ + (type == Type::Long || type == Type::Double ? 2 : 1));
            }
            segmentOf_[value] = segment;
            for (const std::vector<Value>* bound : {&node.carried, &node.results}) {
                for (const Value each : *bound) segmentOf_[each] = holdsCall_[value] ? kNoSegment : segment;
            }
            const int inside = holdsCall_[value] && node.op == Op::Loop ? ++segments_ : segment;
            for (const Body& nested : node.bodies) walk(nested, inside);
            if (holdsCall_[value]) segment = ++segments_;
        }
    }

    const ir::Function& function_;
    ir::PerValue<bool> holdsCall_;
    ir::PerValue<int> segmentOf_;
    ir::PerValue<int> slots_;
    int segments_ = 0;
    int words_ = 1;
};

/// Builds the loop that stands for one call from the kernel.
class Dispatcher {
public:
    Dispatcher(ir::Function& kernel, const std::vector<Layout>& layouts, int stack)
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
        // Each segment may add more.
        for (std::size_t at = 0; at < segments_.size(); ++at) {
            choice.cases.push_back({static_cast<int>(at) + 1});
            out_ = &choice.bodies.emplace_back();
            writeSegment(segments_[at]);
        }
        out_ = &choice.bodies.emplace_back();
        add({.op = Op::Break, .owner = loop_});
        out_ = &kernel_[loop_].bodies.emplace_back();
        add(std::move(choice));
    }

private:
    using Nodes = std::span<const Value>;

    struct Segment {
        const Layout* layout = nullptr;
        Nodes nodes;
        bool followsCall = false;
    };

    int labelOf(const Segment& segment) {
        const auto [entry, isNew] = labels_.try_emplace({segment.layout, segment.nodes.front()}, segments_.size() + 1);
        if (isNew) segments_.push_back(segment);
        return entry->second;
    }

    int entryOf(std::int64_t callee) { return labelOf({&layouts_[callee], layouts_[callee].function().body}); }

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

    [[nodiscard]] const Node& original(Value value) const { return layout_->function()[value]; }

    std::vector<Value> operandsOf(const Node& node) {
        std::vector<Value> operands;
        for (const Value arg : node.args) {
            const auto copy = copies_.find(arg);
            operands.push_back(copy != copies_.end()              ? copy->second
                               : ir::isUnplaced(original(arg).op) ? add(original(arg))
                                                                  : reload(layout_->slotOf(arg), original(arg).type));
        }
        return operands;
    }

    void spillAll(const std::vector<Value>& originals, const std::vector<Value>& values) {
        for (std::size_t at = 0; at < originals.size(); ++at) {
            if (const int slot = layout_->slotOf(originals[at]); slot != 0) spill(slot, values[at]);
        }
    }

    void goTo(Value label, Value top) { add({.op = Op::Continue, .args = {label, top}, .owner = loop_}); }
    void goTo(Nodes nodes) { goTo(integer(labelOf({layout_, nodes})), frame_); }

    void writeSegment(Segment segment) {
        layout_ = segment.layout;
        copies_.clear();
        frame_ = kernel_[loop_].carried[1];
        if (segment.followsCall) frame_ = address(-layout_->words());
        write(segment.nodes);
    }

    void write(Nodes nodes) {
        for (; !nodes.empty(); nodes = nodes.subspan(1)) {
            const Value value = nodes.front();
            const Node& node = original(value);
            if (layout_->holdsCall(value)) return writeCalling(value, nodes.subspan(1));
            if (node.op == Op::Return) return goTo(loadWord(0), frame_);
            if (ir::isJump(node.op) && layout_->holdsCall(node.owner)) {
                spillAll(ir::boundBy(layout_->function(), node), operandsOf(node));
                return goTo(node.op == Op::Break ? followers_.at({layout_, node.owner})
                                                 : Nodes(original(node.owner).bodies[0]));
            }
            const Value copy = writeCopy(value, true);
            spillAll({value}, {copy});
            spillAll(node.results, kernel_[copy].results);
        }
    }

    void writeCalling(Value value, Nodes rest) {
        const Node& node = original(value);
        followers_[{layout_, value}] = rest;
        if (node.op == Op::Invoke) {
            storeWord(layout_->words(), integer(labelOf({layout_, rest, true})));
            goTo(integer(entryOf(node.immediate)), address(layout_->words()));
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
        const Node& node = original(value);
        Node fresh = node;
        fresh.args = operandsOf(node);
        if (node.owner) fresh.owner = copies_.at(node.owner);
        if (!completes) fresh.results.clear();
        const Value copy = copies_[value] = add(std::move(fresh));
        for (std::vector<Value>* bound : {&kernel_[copy].carried, &kernel_[copy].results}) {
            for (Value& each : *bound) {
                Node member = original(each);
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
    const std::vector<Layout>& layouts_;
    const int stack_;
    Value loop_;
    std::deque<Segment> segments_;
    std::map<std::pair<const Layout*, Value>, int> labels_;  ///< By a segment's first node.
    std::map<std::pair<const Layout*, Value>, Nodes> followers_;

    // Of the segment that is being written.
    const Layout* layout_ = nullptr;
    std::map<Value, Value> copies_;
    Value frame_;
    Body* out_ = nullptr;
};

void replaceCalls(ir::Function& kernel, Body& body, const std::vector<Layout>& layouts, int stack) {
    for (const Value value : std::exchange(body, {})) {
        if (kernel[value].op == Op::Invoke) {
            Dispatcher(kernel, layouts, stack).build(body, kernel[value].immediate);
            continue;
        }
        body.push_back(value);
        for (Body& nested : kernel[value].bodies) replaceCalls(kernel, nested, layouts, stack);
    }
}

/// Each call from the kernel gets a copy of the subroutines, which leaves the kernel's own loops as they are. Where
/// that would be too much code, the kernel becomes a subroutine too.
void limitCopies(Machine& machine) {
    constexpr std::int64_t kMostCopiedNodes = 3'000;
    ir::Function& kernel = machine.module.kernel;
    std::int64_t calls = 0;
    ir::forEachNode(kernel, kernel.body, [&](Value value) { calls += kernel[value].op == Op::Invoke ? 1 : 0; });
    std::int64_t nodes = 0;
    for (const Subroutine& each : machine.subroutines) nodes += each.function.size();
    if ((calls - 1) * nodes <= kMostCopiedNodes) return;
    ir::Function caller;
    caller.name = kernel.name;
    caller.body = {caller.add({.op = Op::Invoke, .immediate = std::ssize(machine.subroutines)}),
                   caller.add({.op = Op::Return})};
    machine.subroutines.push_back({.function = std::exchange(kernel, std::move(caller))});
}

}  // namespace

void linkSubroutines(Machine& machine, bool overflowFails) {
    // A GPU sets a stack aside for each of its many threads.
    constexpr int kStackWords = 1 << 10;
    constexpr int kDeepStackWords = 1 << 13;
    constexpr int kLeastDepth = 32;
    if (machine.subroutines.empty()) return;
    limitCopies(machine);
    std::vector<Layout> layouts;
    int allWords = 0;
    int recursiveWords = 0;
    for (const Subroutine& each : machine.subroutines) {
        const int words = layouts.emplace_back(each.function).words();
        allWords += words;
        recursiveWords += each.isRecursive() ? words : 0;
    }
    // Between two calls that count towards the depth, no subroutine is entered twice.
    const int depth =
        std::max((overflowFails ? kDeepStackWords : kStackWords) / std::max(recursiveWords, 1), kLeastDepth);
    const int registers = machine.memories.ofRegisters(Type::Int, kDepthRegister + 1);
    const int stack = machine.memories.addStack(allWords + std::int64_t{depth} * recursiveWords);
    ir::Function& kernel = machine.module.kernel;
    replaceCalls(kernel, kernel.body, layouts, stack);
    const auto integer = [&](int number) {
        return kernel.add({.op = Op::Constant, .type = Type::Int, .immediate = number});
    };
    const Value start =
        kernel.add({.op = Op::Store, .args = {integer(kDepthRegister), integer(depth)}, .memory = registers});
    kernel.body.insert(kernel.body.begin(), start);
}

}  // namespace bytelift::lift
