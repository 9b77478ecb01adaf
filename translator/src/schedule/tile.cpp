//     c[x] = a[x] * s;   =>   c[x + lane] = a[x + lane] * s;  c[x + 8 + lane] = a[x + 8 + lane] * s;
//
// Runs a tile of work items in step. Each node is built once for each column and row, and value numbering merges the
// copies that come out alike. Lanes need no copies: whatever depends on Op::Lane is a vector.
//
// Where items may diverge, every path is run, each under a mask of the items that take it, and jumps become selects
// (Karrenberg and Hack, "Whole-Function Vectorization", 2011). Code that touches memory, divides or loops is skipped
// when its mask is empty, so a value that is the same for all items is always one that Java computes too.
#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "analysis/escapes.hpp"
#include "ir/builder.hpp"
#include "schedule/passes.hpp"
#include "schedule/tile_placement.hpp"

namespace bytelift::schedule {
namespace {

using analysis::JumpTarget;
using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using Nodes = std::span<const Value>;

/// The items that have jumped to one target so far: their mask, then the values that they bring. None before the first.
using Arrivals = std::vector<Copies>;

struct Active {
    Copies mask;
    /// Whether even the items outside the mask would run this code, so that their indices are good and proofs hold.
    bool isSafeForAll = false;
};

class Tiler {
public:
    Tiler(Draft& draft, const std::map<int, ir::AtomicKind>& accumulators, ir::Function& fresh)
        : draft_(draft),
          accumulators_(accumulators),
          old_(draft.kernel),
          schedule_(draft.schedule),
          variance_(old_, draft.memories, kInTile),
          // Where threads cooperate, convertBranches has already masked the overlap.
          overlapRunsUnmasked_(schedule_.cooperates() || schedule_.runsGroups ||
                               canOverlapRunUnmasked(draft, variance_)),
          jumps_(old_),
          build_(fresh, draft.fastMath),
          copies_(schedule_.copyCount()),
          placement_(placeTile(build_, draft)),
          copyOf_(old_),
          regionOf_(old_) {
        fresh.name = old_.name;
    }

    void run() {
        // In a short kernel, vectors of masks would be much of the work, so tiles without overlap get their own
        // version.
        constexpr int kShortKernel = 80;
        if (schedule_.lanes == 1 || old_.size() - draft_.rareNodes > kShortKernel ||
            build_.constantOf(placement_.hasNoOverlap))
            return runBody(placement_.isOwn);
        const Value fork = build_.open(Op::If, {placement_.hasNoOverlap});
        for (const Copies& isOwn : {everybody(), placement_.isOwn}) {
            build_.enter(fork);
            runBody(isOwn);
            build_.leave();
        }
    }

private:
    [[nodiscard]] bool differs(Value value) const { return variance_.differs(value, kInTile); }
    [[nodiscard]] bool isMasked(Value region) const { return (variance_.maskOf(region) & kInTile) != 0; }
    [[nodiscard]] bool isBodyMasked() const { return (variance_.maskOfBody() & kInTile) != 0; }
    [[nodiscard]] int lanesOf(Value value) const { return variance_.differs(value, kAlongX) ? schedule_.lanes : 1; }

    Copies everybody() { return {copies_, build_.boolean(true)}; }

    void runBody(const Copies& isOwn) {
        isOwn_ = isOwn;
        run(old_.body, {overlapRunsUnmasked_ ? everybody() : isOwn, true});
        if (isBodyMasked()) build_.append({.op = Op::Return});
    }

    template <typename Make>
    Copies each(Make make) {
        Copies copies;
        for (std::size_t copy = 0; copy < copies_; ++copy) copies.push_back(make(copy));
        return copies;
    }

    const Copies& lookUp(Value value) {
        const Node& node = old_[value];
        if (node.op == Op::Coordinate && node.immediate < 2) return placement_.coordinates.at(node.immediate);
        if (!copyOf_[value].empty()) return copyOf_[value];
        const Value leaf = node.op == Op::TileStart    ? placement_.start.at(node.immediate)
                           : node.op == Op::OwnStart   ? placement_.ownStart.at(node.immediate)
                           : node.op == Op::Coordinate ? build_.launchValue(Op::GlobalId, 2)
                                                       : build_.pure({node.op, node.type, {}, node.immediate});
        return copyOf_[value] = Copies(copies_, leaf);
    }

    std::vector<Value> operandsOf(const Node& node, std::size_t copy) {
        std::vector<Value> args;
        args.reserve(node.args.size());
        for (const Value arg : node.args) args.push_back(lookUp(arg)[copy]);
        return args;
    }

    void define(Value value, Copies copies) {
        for (const Value copy : copies) build_[copy].suggestName(old_[value].name);
        copyOf_[value] = std::move(copies);
    }

    Copies both(const Copies& a, const Copies& b) {
        return each([&](std::size_t copy) { return build_.binary(Op::And, a[copy], b[copy]); });
    }

    Value anyOf(const Copies& mask) {
        Value any = build_.boolean(false);
        for (const Value each : std::set(mask.begin(), mask.end())) any = build_.either(any, each);
        return build_.unary(Op::Any, any);
    }

    [[nodiscard]] bool needsAnItem(Nodes nodes) const {
        bool needs = false;
        ir::forEachNode(old_, {nodes.begin(), nodes.end()}, [&](Value value) {
            const Op op = old_[value].op;
            needs = needs || op == Op::Loop || op == Op::Fail ||
                    (!ir::has(op, ir::kRegion | ir::kExit) && !old_.isCheap(value));
        });
        return needs;
    }

    /// Runs `nodes` under a mask that may be empty.
    void runIfAny(Nodes nodes, const Copies& mask) {
        if (!needsAnItem(nodes)) return run(nodes, {mask});
        const auto before = arrivals_;
        const Value test = build_.open(Op::If, {anyOf(mask)});
        build_.enter(test);
        run(nodes, {mask});
        const Value ran = build_.jump(Op::Break, test);
        build_.leave();
        build_.enter(test);
        const Value skipped = build_.jump(Op::Break, test);
        build_.leave();
        for (auto& [target, arrivals] : arrivals_) {
            for (std::size_t slot = 0; slot < arrivals.size(); ++slot) {
                arrivals[slot] = each([&, key = target, &now = arrivals[slot]](std::size_t copy) {
                    // An unchanged value gets no result: its target may lie outside an enclosing unmasked region, where
                    // a result would not be visible.
                    if (before.contains(key) && before.at(key)[slot][copy] == now[copy]) return now[copy];
                    const Type type = build_[now[copy]].type;
                    build_[ran].args.push_back(now[copy]);
                    build_[skipped].args.push_back(before.contains(key) ? before.at(key)[slot][copy]
                                                                        : build_.constant(type, 0));
                    return build_.addResult(
                        test, type,
                        std::max(build_[build_[ran].args.back()].lanes, build_[build_[skipped].args.back()].lanes));
                });
            }
        }
    }

    void run(Nodes nodes, Active active) {
        for (; !nodes.empty(); nodes = nodes.subspan(1)) {
            const Value value = nodes[0];
            const Node& node = old_[value];
            build_.setPosition(node.position);
            // Items outside the mask pass no check, and come out of a masked region with made-up values.
            if (active.isSafeForAll && !overlapRunsUnmasked_ && holdsMaskOrCheck(value)) active.isSafeForAll = false;
            if (ir::isPure(node.op)) {
                define(value, each([&](std::size_t copy) { return compute(value, copy, active); }));
            } else if (ir::isAccess(node.op)) {
                access(value, active);
            } else if (node.op == Op::Atomic) {
                atomic(value, active);
            } else if (node.op == Op::TileAny) {
                define(value, Copies(copies_, anyOf(both(active.mask, lookUp(node.args[0])))));
            } else if (node.op == Op::TileMax) {
                tileMax(value);
            } else if (node.op == Op::Barrier) {
                if (schedule_.threadCount() > 1 || schedule_.runsGroups) build_.appendLike(node, {});
            } else if (node.op == Op::Clear) {
                build_.appendLike(node, operandsOf(node, 0));
            } else if (ir::mayFail(node.op) || node.op == Op::Report) {
                check(node, active.mask);
                if (node.op == Op::Fail) leave(node, active);
            } else if (ir::isExit(node.op)) {
                leave(node, active);
            } else if (!isMasked(value)) {
                runPlain(value, active);
            } else if (const Copies completed = runMasked(value, active); nodes.size() > 1 && isLeftEarly(value)) {
                return runIfAny(nodes.subspan(1), completed);
            }
        }
    }

    [[nodiscard]] bool holdsMaskOrCheck(Value value) const {
        bool holds = false;
        ir::forEachNode(old_, {value},
                        [&](Value inner) { holds = holds || isMasked(inner) || ir::mayFail(old_[inner].op); });
        return holds;
    }

    [[nodiscard]] bool isLeftEarly(Value region) const { return !analysis::escapesFrom(old_, {region}).empty(); }

    Value compute(Value value, std::size_t copy, const Active& active) {
        const Node& node = old_[value];
        std::vector<Value> args = operandsOf(node, copy);
        // Only a thread's first copy along a dimension can be at the start of the axis.
        const bool testsStart =
            node.op == Op::Equal && old_[node.args[0]].op == Op::Coordinate && old_.constantOf(node.args[1]) == 0;
        if (testsStart && args[0] != lookUp(node.args[0])[0]) return build_.boolean(false);
        if (!old_.isSpeculable(value) && !active.isSafeForAll && differs(value)) {
            const Value needs = needing(value, copy, active.mask);
            args[1] = build_.select(lanesOf(value) > 1 ? needs : build_.unary(Op::Any, needs), args[1],
                                    build_.constant(node.type, 1));
        }
        return active.isSafeForAll ? build_.pureLike(node, args)
                                   : build_.pure({node.op, node.type, args, node.immediate});
    }

    /// The items of `mask` that use one copy of a value.
    Value needing(Value value, std::size_t copy, const Copies& mask) {
        Value any = build_.boolean(false);
        for (std::size_t other = 0; other < copies_; ++other) {
            if (representative(value, other) == representative(value, copy))
                any = build_.binary(Op::Or, any, mask[other]);
        }
        return any;
    }

    /// Items in the overlap must not touch memory that the tile which owns them may be writing.
    Copies maskOf(Value access, const Active& active) {
        const Node& node = old_[access];
        const bool isLoad = node.op == Op::Load;
        const ir::Memory& memory = draft_.memories[node.memory];
        const bool isWritten = memory.buffer.mayWrite;
        if ((memory.kind != ir::Memory::Kind::Buffer && !schedule_.runsGroups) ||
            (isLoad && (!differs(access) || (active.isSafeForAll && !isWritten))))
            return everybody();
        const Copies mask = isWritten && overlapRunsUnmasked_ ? both(active.mask, isOwn_) : active.mask;
        return isLoad ? each([&](std::size_t copy) { return needing(access, copy, mask); }) : mask;
    }

    /// Stores to the hand-over record once for the whole thread, with the value of any active item.
    void recordHandOver(const Node& node, const Copies& mask) {
        Value any = build_.boolean(false);
        Value stored = lookUp(node.args[1])[0];
        for (std::size_t copy = 0; copy < copies_; ++copy) {
            const ir::Access access(node.op, operandsOf(node, copy));
            const Value isOn = access.predicate ? build_.both(access.predicate, mask[copy]) : mask[copy];
            stored = build_.select(isOn, access.stored, stored);
            any = build_.either(any, isOn);
        }
        build_.store(node.memory, lookUp(node.args[0])[0], build_.pure({Op::Pick, Type::Int, {any, stored}}),
                     build_.unary(Op::Any, any));
    }

    void access(Value value, const Active& active) {
        const Node& node = old_[value];
        const Copies mask = maskOf(value, active);
        if (draft_.memories[node.memory].buffer.kind == Buffer::Kind::HandOverRecord) return recordHandOver(node, mask);
        std::map<std::array<Value, 3>, Value> made;
        const Copies loaded = each([&](std::size_t copy) {
            const ir::Access access(node.op, operandsOf(node, copy));
            const Value predicate = access.predicate ? build_.both(access.predicate, mask[copy]) : mask[copy];
            const auto [entry, isNew] = made.try_emplace({access.index, access.stored, predicate});
            if (isNew && node.op == Op::Store) build_.store(node.memory, access.index, access.stored, predicate);
            if (isNew && node.op == Op::Load)
                entry->second = build_.load(node.memory, node.type, access.index, predicate);
            return entry->second;
        });
        if (node.op == Op::Load) define(value, loaded);
    }

    /// Builds `if (condition) then()`, and gives what that gives, or zero.
    Value runIf(Value condition, const std::function<Value()>& then) {
        const Value test = build_.open(Op::If, {condition});
        build_.enter(test);
        const Value result = then();
        if (!ir::isExit(build_[build_[test].bodies[0].back()].op))
            build_.jump(Op::Break, test, result ? std::vector{result} : std::vector<Value>{});
        build_.leave();
        build_.enter(test);
        build_.jump(Op::Break, test,
                    result ? std::vector{build_.constant(build_[result].type, 0)} : std::vector<Value>{});
        build_.leave();
        return result ? build_.addResult(test, build_[result].type) : result;
    }

    /// Runs an atomic whose result is unused for one item after another, in one loop, which keeps the code small.
    void atomicPerItem(const Node& node, const Copies& mask) {
        const Value lane = schedule_.lanes > 1 ? build_.launchValue(Op::Lane, schedule_.lanes) : build_.integer(0);
        const Value loop = build_.open(Op::Loop);
        build_.enter(loop);
        const Value done = build_.addCarried(loop, Type::Int, build_.integer(-1));
        std::vector<Value> next;
        Value any = build_.boolean(false);
        for (auto copy = static_cast<int>(copies_) - 1; copy >= 0; --copy) {
            std::vector<Value> own = operandsOf(node, copy);
            own.push_back(build_.scaled(lane, static_cast<std::int64_t>(copies_), build_.integer(copy)));
            const Value isLeft = build_.both(mask[copy], build_.binary(Op::Less, done, own.back()));
            for (std::size_t at = 0; at < next.size(); ++at) own[at] = build_.select(isLeft, own[at], next[at]);
            next = std::move(own);
            any = build_.either(any, isLeft);
        }
        runIf(build_.unary(Op::Any, any), [&] {
            for (Value& each : next) each = build_.pure({Op::Pick, build_[each].type, {any, each}});
            build_.appendLike(node, {next.begin(), next.end() - 1});
            build_.jump(Op::Continue, loop, {next.back()});
            return Value{};
        });
        build_.jump(Op::Break, loop);
        build_.leave();
    }

    Value inLane(Value value, int lane) { return build_[value].lanes > 1 ? build_.extract(value, lane) : value; }

    void atomicPerLane(const Node& node, Value mask) {
        if (build_[mask].lanes > 1) return atomicPerItem(node, {mask});
        for (int lane = 0; lane < schedule_.lanes; ++lane) {
            std::vector<Value> args = operandsOf(node, 0);
            for (Value& arg : args) arg = inLane(arg, lane);
            runIf(mask, [&] { return build_.appendLike(node, args); });
        }
    }

    /// An item outside the mask updates the first bin with what changes nothing, which spares a branch on data.
    void updateOwnBins(const Node& node, const Copies& mask) {
        for (std::size_t copy = 0; copy < copies_; ++copy) {
            const std::vector<Value> args = operandsOf(node, copy);
            const Value index = build_.select(mask[copy], args[0], build_.constant(build_[args[0]].type, 0));
            const Value operand =
                build_.select(mask[copy], args[1], identityOf(build_, node.as<ir::AtomicKind>(), node.type));
            for (int lane = 0; lane < schedule_.lanes; ++lane)
                build_.appendLike(node, {inLane(index, lane), inLane(operand, lane)});
        }
    }

    /// With lanes, the result of an atomic is never used.
    void atomic(Value value, const Active& active) {
        const Node& node = old_[value];
        const Copies mask = maskOf(value, active);
        if (draft_.memories[node.memory].buffer.kind == Buffer::Kind::HandOverMarks) return atomicPerItem(node, mask);
        if (schedule_.bins > 0 && schedule_.threadCount() == 1 && accumulators_.contains(node.memory))
            return updateOwnBins(node, mask);
        if (schedule_.lanes > 1) return atomicPerLane(node, mask[0]);
        define(value, each([&](std::size_t copy) {
                   return runIf(mask[copy], [&] { return build_.appendLike(node, operandsOf(node, copy)); });
               }));
    }

    void tileMax(Value value) {
        const Copies& operand = lookUp(old_[value].args[0]);
        Value most = operand[0];
        for (const Value each : operand) most = build_.binary(Op::Max, most, each);
        const Value vector = most;
        most = build_.extract(vector, 0);
        for (int lane = 1; lane < build_[vector].lanes; ++lane)
            most = build_.binary(Op::Max, most, build_.extract(vector, lane));
        if (schedule_.threadCount() > 1) {
            const int cell = draft_.addTileMemory(Primitive::Int, 1, "most");
            const Value zero = build_.integer(0);
            build_.store(cell, zero, most, build_.equals(threadInTile(build_, schedule_), 0));
            build_.barrier(ir::kLocalFence);
            build_.append({.op = Op::Atomic,
                           .type = Type::Int,
                           .args = {zero, most},
                           .immediate = static_cast<int>(ir::AtomicKind::Max),
                           .memory = cell});
            build_.barrier(ir::kLocalFence);
            most = build_.load(cell, Type::Int, zero);
            build_.barrier(ir::kLocalFence);
        }
        define(value, Copies(copies_, most));
    }

    /// Whether one item fails a check or makes a report, and with what operands.
    std::pair<Value, std::vector<Value>> failureOf(const Node& node, std::size_t copy) {
        std::vector<Value> operands = operandsOf(node, copy);
        Value fails = build_.boolean(true);
        if (node.op == Op::CheckIndex) fails = build_.unary(Op::Not, build_.isWithin(operands[0], operands[1]));
        if (node.op == Op::Check) {
            fails = build_.unary(Op::Not, operands[0]);
            operands.erase(operands.begin());
        }
        return {fails, std::move(operands)};
    }

    Value spellId(const analysis::Formula& formula, std::size_t copy) {
        if (formula.op == Op::Coordinate)
            return formula.immediate < 2 ? placement_.coordinates.at(formula.immediate)[copy]
                                         : build_.launchValue(Op::GlobalId, 2);
        std::vector<Value> args;
        for (const analysis::Formula& arg : formula.args) args.push_back(spellId(arg, copy));
        return build_.pure({formula.op, Type::Int, std::move(args), formula.immediate});
    }

    /// Reports one of the items that fail. Unless the node is a Report, the thread then returns.
    void check(const Node& node, const Copies& mask) {
        const bool hasIds = node.op == Op::Report || schedule_.runsGroups;
        const Copies fails =
            each([&](std::size_t copy) { return build_.both(mask[copy], failureOf(node, copy).first); });
        runIf(anyOf(fails), [&] {
            std::vector<Value> chosen;
            Value any = build_.boolean(false);
            for (std::size_t copy = 0; copy < copies_; ++copy) {
                std::vector<Value> operands = failureOf(node, copy).second;
                for (int dimension = 2; dimension >= 0 && !hasIds; --dimension)
                    operands.insert(operands.begin(), spellId(draft_.space.ids.at(dimension), copy));
                for (std::size_t at = 0; at < chosen.size(); ++at)
                    operands[at] = build_.select(fails[copy], operands[at], chosen[at]);
                chosen = std::move(operands);
                any = build_.either(any, fails[copy]);
            }
            for (Value& operand : chosen) operand = build_.pure({Op::Pick, build_[operand].type, {any, operand}});
            build_.appendLike({.op = Op::Report, .immediate = node.immediate}, std::move(chosen));
            if (node.op != Op::Report) build_.append({.op = Op::Return});
            return Value{};
        });
    }

    /// The copies that represent all others. Copies that cannot differ share a value, so that their users merge too.
    [[nodiscard]] std::vector<std::size_t> distinctCopies(Value value) const {
        std::vector<std::size_t> distinct;
        for (std::size_t copy = 0; copy < copies_; ++copy) {
            if (representative(value, copy) == copy) distinct.push_back(copy);
        }
        return distinct;
    }

    [[nodiscard]] std::size_t representative(Value value, std::size_t copy) const {
        const std::size_t column = copy % schedule_.copies[0];
        return (variance_.differs(value, kAlongX) ? column : 0) +
               (variance_.differs(value, kAlongY) ? copy - column : 0);
    }

    void bind(Value value, const std::function<Value(std::size_t)>& make) {
        Copies copies(copies_);
        for (std::size_t copy = 0; copy < copies_; ++copy)
            copies[copy] = representative(value, copy) == copy ? make(copy) : copies[representative(value, copy)];
        define(value, std::move(copies));
    }

    void leave(const Node& node, const Active& active) {
        if (!ir::isJump(node.op)) {
            if (!isBodyMasked()) build_.append({.op = Op::Return});
            return;
        }
        if (!isMasked(node.owner)) {
            const std::vector<Value>& bound = ir::boundBy(old_, node);
            std::vector<Value> args;
            for (std::size_t index = 0; index < bound.size(); ++index) {
                for (const std::size_t copy : distinctCopies(bound[index]))
                    args.push_back(lookUp(node.args[index])[copy]);
            }
            build_.jump(node.op, regionOf_[node.owner], std::move(args));
            return;
        }
        const auto [entry, isFirst] = arrivals_.try_emplace({node.op, node.owner}, node.args.size() + 1);
        Arrivals& arrivals = entry->second;

        arrivals[0] = isFirst ? active.mask : each([&](std::size_t copy) {
            return build_.binary(Op::Or, arrivals[0][copy], active.mask[copy]);
        });
        for (std::size_t index = 0; index < node.args.size(); ++index) {
            const Copies& brought = lookUp(node.args[index]);
            arrivals[index + 1] = isFirst ? brought : each([&](std::size_t copy) {
                return build_.select(active.mask[copy], brought[copy], arrivals[index + 1][copy]);
            });
        }
    }

    void runPlain(Value value, const Active& active) {
        const Node& node = old_[value];
        const Value region = regionOf_[value] =
            build_.open(node.op, node.op == Op::Loop ? std::vector<Value>{} : operandsOf(node, 0));
        build_[region].cases = node.cases;
        build_[region].immediate = node.immediate;
        for (const ir::Body& body : node.bodies) {
            build_.enter(region);
            for (std::size_t index = 0; index < node.carried.size(); ++index) {
                bind(node.carried[index], [&](std::size_t copy) {
                    return build_.addCarried(region, old_[node.carried[index]].type, lookUp(node.args[index])[copy],
                                             lanesOf(node.carried[index]));
                });
            }
            run(body, active);
            build_.leave();
        }
        for (const Value result : node.results)
            bind(result, [&](std::size_t) { return build_.addResult(region, old_[result].type, lanesOf(result)); });
    }

    Arrivals noArrivals(const JumpTarget& target) {
        Arrivals arrivals{Copies(copies_, build_.boolean(false))};
        for (const Value bound :
             target.first == Op::Break ? old_[target.second].results : old_[target.second].carried) {
            arrivals.emplace_back(copies_, build_.constant(old_[bound].type, 0));
        }
        return arrivals;
    }

    Arrivals take(const JumpTarget& target) {
        auto entry = arrivals_.extract(target);
        return entry ? std::move(entry.mapped()) : noArrivals(target);
    }

    /// Gives the mask of the items that complete the region.
    Copies runMasked(Value value, const Active& active) {
        const Node& node = old_[value];
        if (node.op == Op::Block) run(node.bodies[0], active);
        if (node.op == Op::Loop) runMaskedLoop(value, active.mask);
        for (std::size_t body = 0; ir::isBranch(node.op) && body < node.bodies.size(); ++body) {
            const Copies& selector = lookUp(node.args[0]);
            runIfAny(node.bodies[body], both(active.mask, each([&](std::size_t copy) {
                                                 return takesBody(build_, node, selector[copy], body);
                                             })));
        }
        Arrivals completed = take({Op::Break, value});
        for (std::size_t index = 0; index < node.results.size(); ++index)
            define(node.results[index], std::move(completed[index + 1]));
        return std::move(completed[0]);
    }

    /// Iterates while any item is active. The masks and results of the items that have left are carried values.
    void runMaskedLoop(Value value, const Copies& entering) {
        const Node& node = old_[value];
        std::vector<JumpTarget> targets = analysis::escapeTargetsOf(old_, value);
        if (!jumps_.breaks(value).empty()) targets.emplace_back(Op::Break, value);
        std::map<JumpTarget, Arrivals> leavers;
        for (const JumpTarget& target : targets) {
            if (target != analysis::kKernelEnd) leavers[target] = take(target);
        }
        const auto forEachLeaver = [&](const std::function<void(Value&)>& visit) {
            for (const auto& [target, unused] : leavers) {
                for (Copies& copies : arrivals_.at(target)) std::ranges::for_each(copies, visit);
            }
        };
        arrivals_.insert(leavers.begin(), leavers.end());

        const Value loop = build_.open(Op::Loop);
        build_.enter(loop);
        const auto carry = [&](Value initial, int lanes) {
            return build_.addCarried(loop, build_[initial].type, initial, lanes);
        };
        const Copies mask = each([&](std::size_t copy) { return carry(entering[copy], schedule_.lanes); });
        for (std::size_t index = 0; index < node.carried.size(); ++index) {
            bind(node.carried[index],
                 [&](std::size_t copy) { return carry(lookUp(node.args[index])[copy], lanesOf(node.carried[index])); });
        }
        forEachLeaver([&](Value& kept) { kept = carry(kept, schedule_.lanes); });
        run(node.bodies[0], {mask});

        const Arrivals again = take({Op::Continue, value});
        std::vector<Value> next = again[0];
        for (std::size_t index = 0; index < node.carried.size(); ++index) {
            for (const std::size_t copy : distinctCopies(node.carried[index])) next.push_back(again[index + 1][copy]);
        }
        std::vector<Value> left;
        forEachLeaver([&](Value& kept) { left.push_back(kept); });
        next.insert(next.end(), left.begin(), left.end());
        const Value test = build_.open(Op::If, {anyOf(again[0])});
        build_.enter(test);
        build_.jump(Op::Continue, loop, std::move(next));
        build_.leave();
        build_.enter(test);
        build_.jump(Op::Break, loop, std::move(left));
        build_.leave();
        build_.leave();
        forEachLeaver([&](Value& kept) { kept = build_.addResult(loop, build_[kept].type, schedule_.lanes); });
    }

    Draft& draft_;
    const std::map<int, ir::AtomicKind>& accumulators_;
    const ir::Function& old_;
    const Schedule& schedule_;
    const analysis::Variance variance_;
    const bool overlapRunsUnmasked_;
    const ir::Jumps jumps_;
    ir::Builder build_;
    const std::size_t copies_;
    const TilePlacement placement_;
    Copies isOwn_;
    ir::PerValue<Copies> copyOf_;
    ir::PerValue<Value> regionOf_;
    std::map<JumpTarget, Arrivals> arrivals_;
};

}  // namespace

void tile(Draft& draft, const std::map<int, ir::AtomicKind>& accumulators) {
    ir::Function fresh;
    Tiler(draft, accumulators, fresh).run();
    draft.kernel = std::move(fresh);
}

}  // namespace bytelift::schedule
