// If-conversion (Allen, Kennedy, Porterfield and Warren, 1983), so that every thread reaches every barrier.
//
//     if (x < y) return;                       on = x >= y;  s = 0;
//     for (k = 0; k < n; k++)             =>   for (k = 0; k < tile_max(on ? n : 0); k++)
//         s += a[k * n + x];                       s += within(k * n + x) ? a[k * n + x] : any;
//     c[y * n + x] = s;                        if (on) c[y * n + x] = s;
//
// A load of an array that the kernel does not write is kept within the array instead of under its guard, so that items
// can still share it. An item that fails reports that, and is off from then on.
#include <algorithm>
#include <utility>

#include "analysis/barriers.hpp"
#include "analysis/escapes.hpp"
#include "analysis/variance.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"
#include "schedule/tile_placement.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using analysis::JumpTarget;
using analysis::Variance;
using ir::LoopMark;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

class BranchConverter : public passes::LoopCopier {
public:
    BranchConverter(Draft& draft, LoopMark mark)
        : LoopCopier(draft.kernel, draft.fastMath),
          draft_(draft),
          mark_(mark),
          variance_(draft.kernel, draft.memories, kInTile) {}

private:
    /// The items for which Java runs the code.
    struct Mask {
        Value on;
        Causes causes = 0;
    };
    struct Arrival {
        Mask mask;
        Values values;
    };
    /// A region that keeps its branches, in a block that gives a flag and the values for each way out of it.
    struct Kept {
        Value block;
        std::vector<JumpTarget> targets;
        bool hasFlags = false;
    };

    void rewriteBody() override {
        mask_ = {build().boolean(true)};
        // Only the first conversion masks the overlap: share-loops has added code that all threads must run.
        const bool isFirst = mark_ == LoopMark::Shared || draft_.schedule.shared == 0;
        if (isFirst && !canOverlapRunUnmasked(draft_, variance_)) {
            for (const int dimension : {0, 1}) {
                const Value first = build().launchValue(Op::OwnStart, dimension);
                if (draft_.schedule.axes.at(dimension) >= 0)
                    mask_ =
                        under(build().binary(Op::LessOrEqual, first, build().launchValue(Op::Coordinate, dimension)),
                              axisBit(dimension));
            }
        }
        copy(old().body);
        build().append({.op = Op::Return});
    }

    /// Threads cannot cooperate on a loop inside a region that keeps its branches, so it loses its mark.
    void openLoop(Value value, Value copy) override {
        if (kept_ && isMarked(old()[value])) build()[copy].immediate = static_cast<int>(LoopMark::None);
    }

    Mask under(Value condition, Causes causes) { return {build().both(mask_.on, condition), mask_.causes | causes}; }
    bool isForAll() { return build().constantOf(mask_.on) == 1; }

    [[nodiscard]] bool isMarked(const Node& node) const {
        if (mark_ == LoopMark::None) return node.op == Op::Load;
        return node.op == Op::Loop && node.as<LoopMark>() == mark_;
    }

    [[nodiscard]] std::vector<JumpTarget> escapesOf(Value region) const {
        return analysis::escapeTargetsOf(old(), region, analysis::Checks::Escape);
    }

    void report(const Node& node, Values operands) {
        for (const int dimension : {2, 1, 0})
            operands.insert(operands.begin(), draft_.space.ids.at(dimension).spell(build(), true));
        build().append({.op = Op::Report, .args = std::move(operands), .immediate = node.immediate});
    }

    /// Whether the check passes, and the operands of its site.
    std::pair<Value, Values> outcomeOf(const Node& node) {
        Values operands = lookUp(node.args);
        if (node.op == Op::Fail) return {build().boolean(false), operands};
        if (node.op == Op::CheckIndex) return {build().isWithin(operands[0], operands[1]), operands};
        return {operands[0], {operands.begin() + 1, operands.end()}};
    }

    bool check(const Node& node) {
        const auto [passes, operands] = outcomeOf(node);
        buildIf(build().both(mask_.on, build().unary(Op::Not, passes)), [&, &operands = operands] {
            report(node, operands);
            return true;
        });
        for (const Value arg : node.args) mask_.causes |= variance_.of(arg);
        mask_ = under(passes, 0);
        return node.op != Op::Fail;
    }

    void compute(Value value) {
        const Node& node = old()[value];
        Values args = lookUp(node.args);
        if (!old().isSpeculable(value))
            args[1] = build().select(build().equals(args[1], 0), build().constant(node.type, 1), args[1]);
        // The proof is dropped, since it does not cover the items that are off.
        define(value, build().pure({node.op, node.type, std::move(args), node.immediate}));
    }

    void access(Value value) {
        const Node& node = old()[value];
        const ir::Access access(node.op, lookUp(node.args));
        const ir::Memory& memory = draft_.memories[node.memory];
        Value predicate = access.predicate ? build().both(mask_.on, access.predicate) : mask_.on;
        if (node.op == Op::Store) return build().store(node.memory, access.index, access.stored, predicate);
        const bool wouldBeShared =
            mark_ != LoopMark::Shared || (mask_.causes & ~variance_.of(node.args[0]) & kInTile) != 0;
        if (wouldBeShared && draft_.holdsWholeArrays && !memory.lengthInputs.empty())
            predicate = build().isWithin(access.index, lengthOf(build(), memory, build()[access.index].type));
        define(value, build().load(node.memory, node.type, access.index, predicate));
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (kept_) return rewriteKept(value);
        if (ir::mayFail(node.op)) return check(node);
        if (ir::isJump(node.op)) arrivals_[{node.op, node.owner}].push_back({mask_, lookUp(node.args)});
        if (ir::isExit(node.op)) return false;
        if (ir::isRegion(node.op)) return region(value);
        if (isForAll()) return copyNode(value);
        if (ir::isPure(node.op)) {
            compute(value);
        } else if (ir::isAccess(node.op)) {
            access(value);
        } else {
            define(value,
                   buildGuarded(mask_.on, [&] { return Values{build().appendLike(node, lookUp(node.args))}; })[0]);
        }
        return true;
    }

    bool region(Value value) {
        const Node& node = old()[value];
        const auto isLoop = [](const Node& each) { return each.op == Op::Loop; };
        const bool holdsLoop = ir::anyNode(old(), {value}, isLoop);
        const bool holdsMark = ir::anyNode(old(), {value}, [&](const Node& each) { return isMarked(each); });
        if (node.op == Op::Loop) {
            const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
            return holdsMark && mark_ != LoopMark::None && counted && !counted->hasOtherExits ? convertLoop(*counted)
                                                                                              : keep(value);
        }
        const bool escapes = !escapesOf(value).empty();
        if (!holdsMark && !escapes && (holdsLoop || !isInMarkedLoop_)) return keep(value);
        const Mask entry = mask_;
        for (std::size_t body = 0; body < node.bodies.size(); ++body) {
            mask_ = entry;
            if (ir::isBranch(node.op))
                mask_ = under(takesBody(build(), node, lookUp(node.args[0]), body), variance_.of(node.args[0]));
            copy(node.bodies[body]);
        }
        return complete(value, escapes ? std::nullopt : std::optional(entry));
    }

    /// Goes on with the items that have arrived at the end of a region.
    bool complete(Value region, const std::optional<Mask>& all) {
        const std::vector<Arrival> arrived = std::move(arrivals_[{Op::Break, region}]);
        arrivals_.erase({Op::Break, region});
        if (arrived.empty()) return false;
        mask_ = {build().boolean(false)};
        for (const Arrival& each : arrived)
            mask_ = {build().either(mask_.on, each.mask.on), mask_.causes | each.mask.causes};
        if (all) mask_ = *all;
        for (std::size_t at = 0; at < old()[region].results.size(); ++at) {
            // The unchanged value is the default of the selects, so that a conditional update is recognised as one.
            Value merged = std::ranges::min_element(arrived, {}, [&](const Arrival& each) {
                               return std::pair(build()[each.values[at]].op != Op::Carried, each.values[at]);
                           })->values[at];
            const Value usual = merged;
            for (const Arrival& each : arrived) {
                if (each.values[at] != usual) merged = build().select(each.mask.on, each.values[at], merged);
            }
            define(old()[region].results[at], merged);
        }
        return true;
    }

    Value tileMax(Value value) { return build().append({.op = Op::TileMax, .type = Type::Int, .args = {value}}); }

    /// The start that comes first among the items that are on.
    Value earliestStart(const CountedLoop& counted) {
        const Value flip = build().integer(counted.step > 0 ? -1 : 0);
        const Value flipped = build().binary(Op::Xor, lookUp(counted.start), flip);
        const Value last = build().integer(ir::valuesOf(Type::Int).low);
        return build().binary(Op::Xor, tileMax(build().select(mask_.on, flipped, last)), flip);
    }

    bool convertLoop(const CountedLoop& counted) {
        constexpr Causes kApart = kInTile | Variance::kWritten | Variance::kItem;
        const Node& loop = old()[counted.loop];
        const Mask entry = mask_;
        const Causes ofBounds = variance_.of(counted.start) | variance_.of(counted.bound);
        const bool isRagged = (ofBounds & kApart) != 0;
        const bool hasChecks =
            ir::anyNode(old(), {counted.loop}, [](const Node& node) { return ir::mayFail(node.op); });
        const bool wasInMarkedLoop = std::exchange(isInMarkedLoop_, isInMarkedLoop_ || isMarked(loop));

        // Items share the loads of a staged loop only while their counters are the same.
        // With a longer step, an item's own values need not be among those from the earliest start.
        const bool startsTogether = loop.as<LoopMark>() == LoopMark::Staged && std::abs(counted.step) == 1 &&
                                    variance_.differs(counted.start, kApart);
        const Value start = startsTogether ? earliestStart(counted) : lookUp(counted.start);
        const Value trips = tripsOf(counted, start);
        Value most = build().select(entry.on, trips, build().integer(0));
        if (isRagged || (entry.causes & kApart) != 0) most = tileMax(most);
        const bool isExact = isForAll() && !isRagged && counted.step > 0 && build().constantOf(start).value_or(-1) >= 0;

        const std::size_t counterAt = old()[counted.counter].immediate;
        const auto withCounter = [&](Values state, Value count, bool isReal) {
            const Value gone = build().binary(Op::Multiply, count, build().integer(counted.step));
            state[counterAt] =
                isReal ? build().scaled(count, counted.step, start) : build().binary(Op::Add, start, gone);
            return state;
        };
        Values state = lookUp(loop.args);
        state.push_back(build().boolean(true));  // No check has failed.
        state = buildCountedLoop(
            most, state,
            [&](Value count, const Values& now) {
                const Values current = withCounter(now, count, isExact);
                Value runs = isRagged ? build().binary(Op::Less, count, trips) : build().boolean(true);
                if (startsTogether) {
                    const std::array order{lookUp(counted.start), current[counterAt]};
                    runs = build().both(
                        runs, build().binary(Op::LessOrEqual, order.at(counted.step < 0), order.at(counted.step > 0)));
                }
                mask_ = entry;
                mask_ = under(hasChecks ? build().both(runs, now.back()) : runs,
                              (isRagged ? ofBounds : 0) | (hasChecks ? kInTile : 0));
                Values next = iterate(counted, current);
                for (std::size_t at = 0; at < next.size(); ++at)
                    next[at] = at == counterAt ? now[at] : build().select(runs, next[at], now[at]);
                next.push_back(hasChecks ? build().select(runs, mask_.on, now.back()) : now.back());
                return next;
            },
            loop.as<LoopMark>());

        isInMarkedLoop_ = wasInMarkedLoop;
        mask_ = entry;
        if (hasChecks) mask_ = under(state.back(), kInTile);
        const Value gone = build().binary(Op::Multiply, tripsOf(counted), build().integer(counted.step));
        state[counterAt] = build().binary(Op::Add, lookUp(counted.start), gone);
        finish(counted, state);
        return complete(counted.loop, std::nullopt);
    }

    [[nodiscard]] const Values& valuesAt(const JumpTarget& target) const {
        return target.first == Op::Break ? old()[target.second].results : old()[target.second].carried;
    }

    /// Ends the kept region, for the items that go to `taken`.
    void leaveKept(const JumpTarget& taken, const Values& brought) {
        Values results;
        for (const JumpTarget& target : kept_->targets) {
            if (kept_->hasFlags) results.push_back(build().boolean(target == taken));
            for (std::size_t at = 0; at < valuesAt(target).size(); ++at)
                results.push_back(target == taken ? brought[at]
                                                  : build().constant(old()[valuesAt(target)[at]].type, 0));
        }
        build().jump(Op::Break, kept_->block, std::move(results));
    }

    bool rewriteKept(Value value) {
        const Node& node = old()[value];
        if (ir::mayFail(node.op)) {
            const auto [passes, operands] = outcomeOf(node);
            const auto fail = [&, &operands = operands] {
                report(node, operands);
                leaveKept({Op::Return, {}}, {});
                return false;
            };
            if (node.op == Op::Fail) return fail();
            buildIf(build().unary(Op::Not, passes), fail);
            return true;
        }
        const JumpTarget target{node.op, node.owner};
        const bool leaves = node.op == Op::Return || (ir::isJump(node.op) && node.owner != keptRegion_ &&
                                                      std::ranges::count(kept_->targets, target) > 0);
        if (!leaves) return copyNode(value);
        leaveKept(target, lookUp(node.args));
        return false;
    }

    bool keep(Value region) {
        std::vector<JumpTarget> targets = escapesOf(region);
        const bool escapes = !targets.empty();
        const JumpTarget end{Op::Break, region};
        std::erase(targets, analysis::kKernelEnd);
        if (ir::anyNode(old(), {region}, [&](const Node& node) { return JumpTarget{node.op, node.owner} == end; }))
            targets.push_back(end);
        if (!escapes && isForAll()) {
            kept_ = Kept{};
            const bool goesOn = copyNode(region);
            kept_.reset();
            return goesOn;
        }
        const Values results = buildGuarded(mask_.on, [&] {
            kept_ = {build().open(Op::Block), targets, escapes};
            keptRegion_ = region;
            build().enter(kept_->block);
            if (copyNode(region)) leaveKept(end, lookUp(old()[region].results));
            build().leave();
            Values made;
            for (const JumpTarget& target : targets) {
                if (escapes) made.push_back(build().addResult(kept_->block, Type::Bool));
                for (const Value bound : valuesAt(target))
                    made.push_back(build().addResult(kept_->block, old()[bound].type));
            }
            kept_.reset();
            return made;
        });
        auto result = results.begin();
        for (const JumpTarget& target : targets) {
            const Mask mask = escapes ? under(*result++, kInTile) : mask_;
            arrivals_[target].push_back({mask, {result, result + std::ssize(valuesAt(target))}});
            result += std::ssize(valuesAt(target));
        }
        return complete(region, std::nullopt);
    }

    Draft& draft_;
    const LoopMark mark_;
    const Variance variance_;
    Mask mask_;
    std::map<JumpTarget, std::vector<Arrival>> arrivals_;
    std::optional<Kept> kept_;
    Value keptRegion_;
    bool isInMarkedLoop_ = false;
};

}  // namespace

void convertBranches(Draft& draft, LoopMark mark) {
    draft.kernel = BranchConverter(draft, mark).run();
}

}  // namespace bytelift::schedule
