#include "lift/hand_overs.hpp"
#include "ir/subroutines.hpp"
#include "lift/effect_order.hpp"

#include <algorithm>
#include <utility>

namespace bytelift::lift {
namespace {

using ir::Body;
using ir::Node;

/// Edits a finished function, which a Builder cannot.
class HandOverWriter {
public:
    HandOverWriter(Machine& machine, const HandOverPlan& plan)
        : machine_(machine), kernel_(machine.module.kernel), plan_(plan) {}

    void write() {
        block_ = kernel_.add({.op = Op::Block});
        const Value point = kernel_.add({.op = Op::Result, .type = Type::Int, .owner = block_, .name = "point"});
        kernel_[block_].results = {point};
        leaveAtPoints();
        kernel_[block_].bodies = {std::exchange(kernel_.body, {})};
        const Value passId = offsetPassIds();
        kernel_.body.push_back(block_);
        const int record = machine_.host.table(Buffer::Kind::HandOverRecord, Primitive::Int);
        const Value passPlusOne = compute(Op::Add, Type::Int, {passId, integer(1)});
        append({.op = Op::Store, .args = {integer(HandOvers::kPassPlusOne), passPlusOne}, .memory = record});
        append({.op = Op::Store, .args = {integer(HandOvers::kPoint), point}, .memory = record});
        markItem();
        append({.op = Op::Return});
    }

private:
    Value integer(std::int64_t number) {
        return kernel_.add({.op = Op::Constant, .type = Type::Int, .immediate = number});
    }
    Value append(Node node) { return kernel_.body.emplace_back(kernel_.add(std::move(node))); }
    Value compute(Op op, Type type, std::vector<Value> args) {
        return append({.op = op, .type = type, .args = std::move(args)});
    }

    [[nodiscard]] bool isPoint(const Node& node) const {
        return ir::mayFail(node.op) && plan_.sites.contains(static_cast<int>(node.immediate));
    }

    Value numberOf(std::int64_t site) {
        std::vector<Diagnostic>& points = machine_.module.interface.handOverPoints;
        const auto [entry, isNew] = pointOfSite_.try_emplace(site, points.size());
        if (isNew) points.push_back(machine_.sites.untranslated().at(static_cast<int>(site)).reason);
        return integer(entry->second);
    }

    Value storePoint(Value point) {
        return kernel_.add({.op = Op::Store, .args = {integer(0), point}, .memory = pointMemory_});
    }

    /// A subroutine leaves the point in a variable and returns, and each of its callers looks there.
    Body leaveAt(Value point, bool isInSubroutine) {
        if (!isInSubroutine) return {kernel_.add({.op = Op::Break, .args = {point}, .owner = block_})};
        return {storePoint(point), kernel_.add({.op = Op::Return})};
    }

    Value unless(Value condition, Body exit, int position) {
        const Value test = kernel_.add({.op = Op::If, .args = {condition}, .position = position});
        kernel_[test].bodies = {{kernel_.add({.op = Op::Break, .owner = test})}, std::move(exit)};
        return test;
    }

    void leaveAtPoints() {
        const ir::Subroutines subroutines(kernel_);
        subroutineChoice_ = subroutines.choice();
        mayLeave_ = subroutines.reaching([&](const Node& node) { return isPoint(node); });
        if (subroutineChoice_) pointMemory_ = machine_.memories.addArray("hand_over_point", 1);
        leaveAtPoints(kernel_.body, false);
        if (subroutineChoice_) kernel_.body.insert(kernel_.body.begin(), storePoint(integer(-1)));
    }

    void leaveAtPoints(Body& body, bool isInSubroutine) {
        for (const Value value : std::exchange(body, {})) {
            Node& node = kernel_[value];
            for (Body& nested : node.bodies) leaveAtPoints(nested, isInSubroutine || value == subroutineChoice_);
            if (isPoint(node)) {
                Body exit = leaveAt(numberOf(node.immediate), isInSubroutine);
                if (node.op != Op::Fail) exit = {unless(node.args[0], exit, node.position)};
                body.insert(body.end(), exit.begin(), exit.end());
                continue;
            }
            body.push_back(value);
            if (node.op != Op::Invoke || !mayLeave_.contains(static_cast<int>(node.immediate))) continue;
            const Value point = body.emplace_back(
                kernel_.add({.op = Op::Load, .type = Type::Int, .args = {integer(0)}, .memory = pointMemory_}));
            const Value goesOn =
                body.emplace_back(kernel_.add({.op = Op::Less, .type = Type::Bool, .args = {point, integer(0)}}));
            body.push_back(unless(goesOn, leaveAt(point, isInSubroutine), node.position));
        }
    }

    /// After a hand-over the host starts the remaining launch passes as a new launch. Returns the pass id within that.
    Value offsetPassIds() {
        std::vector<Input>& inputs = machine_.module.interface.inputs;
        inputs.push_back({Input::Kind::FirstPass, kReceiverPath});
        const Value first = kernel_.add({.op = Op::Input, .type = Type::Int, .immediate = std::ssize(inputs) - 1});
        const Value own = kernel_.add({.op = Op::PassId, .type = Type::Int});
        for (Value value{0}; value < own; ++value.id) {
            if (kernel_[value].op != Op::PassId) continue;
            kernel_[value] = {.op = Op::Add, .type = Type::Int, .args = {own, first}};
            kernel_.body.push_back(value);
        }
        return own;
    }

    void markItem() {
        constexpr int kShiftToWord = 5;
        const auto asLong = [&](Op op, int dimension) {
            return compute(Op::Convert, Type::Long,
                           {kernel_.add({.op = op, .type = Type::Int, .immediate = dimension})});
        };
        Value item = asLong(Op::GlobalId, 2);
        for (const int dimension : {1, 0}) {
            const Value before = compute(Op::Multiply, Type::Long, {item, asLong(Op::GlobalSize, dimension)});
            item = compute(Op::Add, Type::Long, {before, asLong(Op::GlobalId, dimension)});
        }
        const Value word = compute(Op::ShiftRight, Type::Long, {item, integer(kShiftToWord)});
        const Value bit = compute(Op::ShiftLeft, Type::Int, {integer(1), compute(Op::Convert, Type::Int, {item})});
        append({.op = Op::Atomic,
                .type = Type::Int,
                .args = {word, bit},
                .immediate = static_cast<int>(ir::AtomicKind::Or),
                .memory = machine_.host.table(Buffer::Kind::HandOverMarks, Primitive::Int)});
    }

    Machine& machine_;
    ir::Function& kernel_;
    const HandOverPlan& plan_;
    Value block_;
    Value subroutineChoice_;
    std::set<int> mayLeave_;  ///< The subroutines that can reach a point.
    int pointMemory_ = -1;
    std::map<std::int64_t, std::int64_t> pointOfSite_;
};

}  // namespace

HandOverPlan planHandOvers(Machine& machine) {
    HandOverPlan plan;
    if (machine.sites.untranslated().empty()) return plan;
    const EffectOrder effects = findEffectOrder(machine);
    // If no item can finish, the diagnostic names the last site, which is the likeliest to lie on every path.
    const Untranslated* blamed = nullptr;
    for (const auto& [site, code] : machine.sites.untranslated()) {
        const auto reached = effects.mayFollowEffect.find(site);
        if (reached == effects.mayFollowEffect.end()) continue;
        const auto isMinor = [](const Untranslated& each) { return each.leadsOnlyToThrow || each.isLackOfRoom; };
        if (!code.isOverflow && !code.concernsLaunch && (blamed == nullptr || isMinor(*blamed) || !isMinor(code)))
            blamed = &code;
        if (!reached->second && !code.concernsLaunch && !effects.hasBarriers && machine.options.allowsHandOvers) {
            plan.sites.insert(site);
        } else if (code.isOverflow) {
            plan.overflowFails = true;
        } else {
            machine.module.gapSites[site] = code.reason;
            if (code.isLackOfRoom && !effects.hasBarriers) {
                machine.module.gapSites[site].advice =
                    "Store the results last, so that an item which runs out of room can be handed over to the JVM.";
            }
        }
    }
    if (blamed != nullptr && !effects.someItemActsAndReturns) throw TranslationError(blamed->reason);
    return plan;
}

void addHandOvers(Machine& machine, const HandOverPlan& plan) {
    if (!plan.sites.empty()) HandOverWriter(machine, plan).write();
}

}  // namespace bytelift::lift
