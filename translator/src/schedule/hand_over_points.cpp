// Keeps hand-over points that are not reached from costing a schedule anything.
//
// defer-hand-overs gives a loop back its one exit:
//
//     for (k ...) { if (a[k] < 0f) hand over;  s += a[k]; }   =>   for (k ...) { odd |= a[k] < 0f;  s += a[k]; }
//                                                                  if (odd) hand over;
//
// restart-hand-overs keeps masks out of the code that follows a point:
//
//     if (x < 0f) hand over;  c[i] = f(x);   =>   if (!any item of the tile has x < 0f) c[i] = f(x);
//                                                 else the kernel from its start, as it was
//
// Both rest on an item having had no effect when it gets to a point.
#include <algorithm>
#include <utility>

#include "analysis/counted_loop.hpp"
#include "ir/copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::Body;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;

class Points {
public:
    explicit Points(const Draft& draft) : kernel_(draft.kernel), memories_(draft.memories) { find(kernel_.body); }

    [[nodiscard]] bool any() const { return any_; }

    /// For an If, the body that does nothing but hand the item over.
    [[nodiscard]] std::optional<int> armOf(const Node& branch) const {
        for (const int arm : {0, 1}) {
            if (branch.op == Op::If && handsOver(branch.bodies[arm])) return arm;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] bool handsOver(ir::Nodes nodes) const {
        const auto first = std::ranges::find_if(nodes, [&](Value value) { return !ir::isPure(kernel_[value].op); });
        if (first == nodes.end()) return false;
        const Node& node = kernel_[*first];
        return node.op == Op::Break
                   ? exits_.contains(node.owner)
                   : node.op == Op::Store && memories_[node.memory].buffer.kind == Buffer::Kind::HandOverRecord;
    }

    void find(const Body& body) {
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Node& node = kernel_[body[at]];
            if (!ir::isRegion(node.op)) continue;
            if (handsOver(ir::Nodes(body).subspan(at + 1))) exits_.insert(body[at]);
            any_ = any_ || armOf(node);
            for (const Body& nested : node.bodies) find(nested);
        }
    }

    const ir::Function& kernel_;
    const std::vector<ir::Memory>& memories_;
    std::set<Value> exits_;  ///< The regions that a hand-over follows.
    bool any_ = false;
};

class Deferrer {
public:
    explicit Deferrer(Draft& draft) : kernel_(draft.kernel), points_(draft) {}

    bool run() {
        if (points_.any()) deferIn(kernel_.body);
        return hasDeferred_;
    }

private:
    void deferIn(Body& body) {
        for (const Value value : std::exchange(body, {})) {
            for (Body& nested : kernel_[value].bodies) deferIn(nested);
            body.push_back(value);
            const Node& block = kernel_[value];
            if (block.op != Op::Block || block.bodies[0].size() != 1) continue;
            const std::optional<analysis::CountedLoop> counted = analysis::asCountedLoop(kernel_, block.bodies[0][0]);
            if (!counted || kernel_[counted->exit].owner != value) continue;
            for (const Value point : deferrablePoints(*counted)) defer(point, *counted, body);
        }
    }

    /// Proofs may rest on a comparison of integers, so such a test cannot be deferred.
    [[nodiscard]] bool comparesIntegers(Value condition) const {
        const Node& node = kernel_[condition];
        if (ir::isComparison(node.op)) return !ir::isFloating(kernel_[node.args[0]].type);
        return ir::isPure(node.op) && std::ranges::any_of(node.args, [&](Value arg) {
                   return kernel_[arg].type == Type::Bool && comparesIntegers(arg);
               });
    }

    [[nodiscard]] bool isDeferrable(Value value, const analysis::CountedLoop& counted) const {
        const Node& test = kernel_[value];
        const std::optional<int> arm = points_.armOf(test);
        if (!arm || !test.results.empty() || comparesIntegers(test.args[0])) return false;
        const Node& exit = kernel_[test.bodies[*arm][0]];
        const Node& passOn = kernel_[test.bodies[1 - *arm][0]];
        return exit.op == Op::Break && passOn.op == Op::Break && passOn.owner == value &&
               std::ranges::none_of(exit.args, [&](Value arg) { return counted.inside.contains(arg); });
    }

    /// None unless the rest of the loop is harmless for an item that should have left: it ends, and does not fail.
    [[nodiscard]] std::vector<Value> deferrablePoints(const analysis::CountedLoop& counted) const {
        std::vector<Value> points;
        bool isHarmless = true;
        for (const Value work : counted.work) {
            if (isDeferrable(work, counted)) {
                points.push_back(work);
                continue;
            }
            ir::forEachNode(kernel_, {work}, [&](Value value) {
                const Node& node = kernel_[value];
                const bool staysInside =
                    ir::isJump(node.op) && counted.inside.contains(node.owner) && node.owner != counted.loop;
                const bool ends =
                    node.op == Op::Loop ? analysis::asCountedLoop(kernel_, value).has_value() : ir::isRegion(node.op);
                isHarmless = isHarmless && (kernel_.isSpeculable(value) || node.op == Op::Load || staysInside || ends);
            });
        }
        const bool opensHarmlessly =
            std::ranges::all_of(counted.opening, [&](Value value) { return kernel_.isSpeculable(value); });
        return isHarmless && opensHarmlessly ? points : std::vector<Value>{};
    }

    Value addBool(Node node) {
        node.type = Type::Bool;
        return kernel_.add(std::move(node));
    }

    /// Moves the test to the end of `after`, and leaves a flag in its place.
    void defer(Value point, const analysis::CountedLoop& counted, Body& after) {
        Node& test = kernel_[point];
        Node& loop = kernel_[counted.loop];
        const Value block = kernel_[counted.exit].owner;
        if (points_.armOf(test) == 1) {
            Body& body = loop.bodies[0];
            test.args[0] = *body.insert(std::ranges::find(body, point), addBool({.op = Op::Not, .args = test.args}));
            std::swap(test.bodies[0], test.bodies[1]);
        }
        const Value before = addBool(
            {.op = Op::Carried, .immediate = std::ssize(loop.carried), .owner = counted.loop, .name = "handsOver"});
        const Value now = addBool({.op = Op::Or, .args = {before, test.args[0]}});
        loop.carried.push_back(before);
        loop.args.push_back(addBool({.op = Op::Constant}));
        *std::ranges::find(loop.bodies[0], point) = now;
        kernel_[counted.next].args.push_back(now);
        kernel_[counted.exit].args.push_back(before);
        test.args[0] = addBool({.op = Op::Result, .immediate = std::ssize(kernel_[block].results), .owner = block});
        kernel_[block].results.push_back(test.args[0]);
        after.push_back(point);
        hasDeferred_ = true;
    }

    ir::Function& kernel_;
    const Points points_;
    bool hasDeferred_ = false;
};

class Restarter : public ir::Copier {
public:
    Restarter(const Draft& draft, const Points& points) : Copier(draft.kernel, draft.fastMath), points_(points) {}

private:
    void rewriteBody() override {
        const Value whole = build().open(Op::Block);
        build().enter(whole);
        const Value attempt = restart_ = build().open(Op::Block);
        build().enter(attempt);
        copyVersion(whole);
        build().leave();
        restart_ = {};
        copyVersion(whole);
        build().leave();
        build().append({.op = Op::Return});
    }

    /// Each has a block of its own to leave, since a masked Return would put masks on both.
    void copyVersion(Value whole) {
        version_ = build().open(Op::Block);
        returns_ = false;
        build().enter(version_);
        copy(old().body);
        build().leave();
        if (returns_) build().jump(Op::Break, whole);
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (node.op == Op::Return) {
            build().jump(Op::Break, version_);
            returns_ = true;
            return false;
        }
        const std::optional<int> arm = restart_ ? points_.armOf(node) : std::nullopt;
        if (!arm) return copyNode(value);
        const Value condition = lookUp(node.args[0]);
        const Value reaches = *arm == 0 ? condition : build().unary(Op::Not, condition);
        const Value any = build().append({.op = Op::TileAny, .type = Type::Bool, .args = {reaches}});
        breakUnless(build().unary(Op::Not, any), restart_);
        return copyRegion(value, {build().boolean(*arm != 0)});
    }

    const Points& points_;
    Value restart_;  ///< While the first version is being copied.
    Value version_;
    bool returns_ = false;
};

}  // namespace

bool deferHandOvers(Draft& draft) {
    return Deferrer(draft).run();
}

bool restartHandOvers(Draft& draft) {
    const Points points(draft);
    if (!points.any()) return false;
    draft.rareNodes = draft.kernel.size();
    draft.kernel = Restarter(draft, points).run();
    return true;
}

}  // namespace bytelift::schedule
