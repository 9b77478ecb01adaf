// Runs a tile of work items in step. Each node is built once for each column and row, and value numbering merges the
// copies that come out alike. Lanes need no copies: whatever depends on Op::Lane is a vector.
//
// Where items may part ways, every path is run, each under a mask of the items that take it, and jumps become selects
// (Karrenberg and Hack, "Whole-Function Vectorization", 2011). Code that touches memory, divides or loops is skipped
// when its mask is empty, so a value that is the same for all items is always one that Java computes too.
#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "analysis/dependence.hpp"
#include "analysis/divergence.hpp"
#include "ir/builder.hpp"
#include "variant/tile_placement.hpp"

namespace bytelift::variant {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using Nodes = std::span<const Value>;

/// The items that have jumped to one target so far: their mask, then the values that they bring. None before the first.
using Arrivals = std::vector<Copies>;
using Target = std::pair<Op, Value>;

struct Active {
    Copies mask;
    /// Whether even the items outside the mask would run this code, so that their indices are good and proofs hold.
    bool isSafeForAll = false;
};

/// A tile at the edge has guests: items that belong to the tile before. They get zeros from memory that the kernel
/// writes, so they can run unmasked only if nothing that steers them comes from there.
bool canGuestsRunAlong(const Draft& draft, const analysis::Divergence& divergence) {
    const ir::Function& kernel = draft.kernel;
    const ir::PerValue<bool> isChanging = analysis::findDependents(
        kernel, [&](const Node& node) { return node.op == Op::Load && draft.memories[node.memory].buffer.mayWrite; });
    bool can = true;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        const Op op = kernel[value].op;
        const bool steers = op == Op::If || op == Op::Switch || ir::mayFail(op);
        can = can && !(steers && std::ranges::any_of(kernel[value].args, [&](Value arg) {
                           return isChanging[arg] && divergence.axesOf(arg) != 0;
                       }));
    });
    return can;
}

class Tiler {
public:
    Tiler(const Draft& draft, const analysis::TileSpace& space, ir::Function& fresh)
        : old_(draft.kernel),
          memories_(draft.memories),
          space_(space),
          divergence_(old_),
          guestsRunAlong_(canGuestsRunAlong(draft, divergence_)),
          jumps_(old_),
          build_(fresh, draft.fastMath),
          tiling_(draft.tiling),
          copies_(tiling_.columns * tiling_.rows),
          placement_(placeTile(build_, space)),
          copyOf_(old_),
          regionOf_(old_) {
        fresh.name = old_.name;
    }

    void run() {
        // In a short kernel, vectors of masks would be much of the work, so tiles without guests get their own version.
        constexpr int kShortKernel = 80;
        if (tiling_.lanes == 1 || old_.size() > kShortKernel) return runBody(placement_.isOwn);
        const Value fork = build_.open(Op::If, {placement_.hasNoGuests});
        for (const Copies& isOwn : {everybody(), placement_.isOwn}) {
            build_.enter(fork);
            runBody(isOwn);
            build_.leave();
        }
    }

private:
    Copies everybody() { return {copies_, build_.boolean(true)}; }

    void runBody(const Copies& isOwn) {
        isOwn_ = isOwn;
        run(old_.body, {guestsRunAlong_ ? everybody() : isOwn, true});
        if (divergence_.isBodyMasked()) build_.append({.op = Op::Return});
    }

    template <typename Make>
    Copies each(Make make) {
        Copies copies;
        for (std::size_t copy = 0; copy < copies_; ++copy) copies.push_back(make(copy));
        return copies;
    }

    const Copies& lookUp(Value value) {
        const Node& node = old_[value];
        if (node.op == Op::GlobalId && node.immediate < 2) return placement_.ids.at(node.immediate);
        if (copyOf_[value].empty())
            copyOf_[value].assign(copies_, node.op == Op::TileStart
                                               ? placement_.start.at(node.immediate)
                                               : build_.pure({node.op, node.type, {}, node.immediate}));
        return copyOf_[value];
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
        for (const Value each : mask) any = build_.binary(Op::Or, any, each);
        return build_.unary(Op::Any, any);
    }

    [[nodiscard]] bool needsAnItem(Nodes nodes) const {
        bool needs = false;
        ir::forEachNode(old_, {nodes.begin(), nodes.end()}, [&](Value value) {
            const Op op = old_[value].op;
            needs = needs || op == Op::Loop || op == Op::Fail || (op < Op::Block && !old_.isCheap(value));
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
                    const Type type = build_[now[copy]].type;
                    build_[ran].args.push_back(now[copy]);
                    build_[skipped].args.push_back(before.contains(key) ? before.at(key)[slot][copy]
                                                                        : build_.constant(type, 0));
                    return build_.addResult(test, type);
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
            if (active.isSafeForAll && !guestsRunAlong_ && holdsMaskOrCheck(value)) active.isSafeForAll = false;
            if (ir::isPure(node.op)) {
                define(value, each([&](std::size_t copy) { return compute(value, copy, active); }));
            } else if (ir::touchesMemory(node.op)) {
                access(value, active);
            } else if (node.op == Op::Barrier) {
                build_.append({.op = node.op, .immediate = node.immediate});
            } else if (ir::mayFail(node.op)) {
                for (std::size_t copy = 0; copy < copies_; ++copy) check(node, copy, active.mask[copy]);
                if (node.op == Op::Fail) leave(node, active);
            } else if (ir::isExit(node.op)) {
                leave(node, active);
            } else if (!divergence_.isMasked(value)) {
                runPlain(value, active);
            } else if (const Copies completed = runMasked(value, active); nodes.size() > 1 && isLeftEarly(value)) {
                return runIfAny(nodes.subspan(1), completed);
            }
        }
    }

    [[nodiscard]] bool holdsMaskOrCheck(Value value) const {
        bool holds = false;
        ir::forEachNode(old_, {value}, [&](Value inner) {
            holds = holds || divergence_.isMasked(inner) || ir::mayFail(old_[inner].op);
        });
        return holds;
    }

    [[nodiscard]] bool isLeftEarly(Value region) const { return !targetsBeyond(region).empty(); }

    [[nodiscard]] std::vector<Target> targetsBeyond(Value region) const {
        std::vector<Value> inside;
        std::vector<Target> targets;
        ir::forEachNode(old_, {region}, [&](Value value) {
            const Node& node = old_[value];
            if (ir::isRegion(node.op)) inside.push_back(value);
            if (ir::isExit(node.op) && std::ranges::count(inside, node.owner) == 0)
                targets.emplace_back(node.op == Op::Fail ? Op::Return : node.op, node.owner);
        });
        return targets;
    }

    /// s, if `value` is s + lane.
    Value firstLaneOf(Value value) const {
        const Node& sum = build_[value];
        if (sum.op != Op::Add) return {};
        const Node& added = build_[sum.args[1]];
        return added.op == Op::Lane || (added.op == Op::Convert && build_[added.args[0]].op == Op::Lane) ? sum.args[0]
                                                                                                         : Value{};
    }

    /// Whether `value` is the id plus something, with no wrap-around between one lane and the next.
    [[nodiscard]] bool isUnbrokenRun(Value value, bool doProofsHold) const {
        const Node& node = old_[value];
        if (node.op == Op::GlobalId || (divergence_.axesOf(value) & analysis::Divergence::kAlongX) == 0) return true;
        return doProofsHold && node.proof == ir::kAlwaysProved &&
               std::ranges::all_of(node.args, [&](Value arg) { return isUnbrokenRun(arg, true); });
    }

    /// Keeps the lane as the last term of a sum, where it shows that an access is to neighbouring elements.
    Value withLaneLast(const Node& node, std::vector<Value> args, bool isSafeForAll) {
        for (const int side : {0, 1}) {
            const Value first = side < std::ssize(args) ? firstLaneOf(args[side]) : Value{};
            if (!first) continue;
            const Value lane = build_[args[side]].args[1];
            args[side] = first;
            const bool isSum =
                (node.op == Op::Add && !firstLaneOf(args[1 - side])) || (node.op == Op::Subtract && side == 0);
            const bool widens =
                node.op == Op::Convert && node.type == Type::Long && isUnbrokenRun(node.args[0], isSafeForAll);
            if (!isSum && !widens) return {};
            // The first lane is a real item, but only if the other operand has no lanes of its own.
            const bool keepsProof =
                isSafeForAll && isSum && (divergence_.axesOf(node.args[1 - side]) & analysis::Divergence::kAlongX) == 0;
            const Value scalar = keepsProof ? build_.pureLike(node, args) : build_.pure({node.op, node.type, args});
            return build_.binary(Op::Add, scalar, build_.convert(lane, node.type));
        }
        return {};
    }

    Value compute(Value value, std::size_t copy, const Active& active) {
        const Node& node = old_[value];
        std::vector<Value> args = operandsOf(node, copy);
        const bool isReal = active.isSafeForAll || divergence_.axesOf(value) == 0;
        if (!old_.isSpeculable(value) && !isReal)
            args[1] = build_.select(needing(value, copy, active.mask), args[1], build_.constant(node.type, 1));
        if (const Value rearranged = withLaneLast(node, args, active.isSafeForAll)) return rearranged;
        return active.isSafeForAll ? build_.pureLike(node, args)
                                   : build_.pure({node.op, node.type, args, node.immediate});
    }

    /// The items of `mask` that use one copy of a value.
    Value needing(Value value, std::size_t copy, const Copies& mask) {
        Value any = build_.boolean(false);
        for (std::size_t other = 0; other < copies_; ++other) {
            if (standIn(value, other) == standIn(value, copy)) any = build_.binary(Op::Or, any, mask[other]);
        }
        return any;
    }

    /// Guests keep away from memory that their own tile may be writing.
    Copies maskOf(Value access, const Active& active) {
        const Node& node = old_[access];
        const bool isLoad = node.op == Op::Load;
        const bool isWritten = memories_[node.memory].buffer.mayWrite;
        if (memories_[node.memory].kind == ir::Memory::Kind::Staged ||
            (isLoad && (divergence_.axesOf(access) == 0 || (active.isSafeForAll && !isWritten))))
            return everybody();
        const Copies mask = isWritten && guestsRunAlong_ ? both(active.mask, isOwn_) : active.mask;
        return isLoad ? each([&](std::size_t copy) { return needing(access, copy, mask); }) : mask;
    }

    void access(Value value, const Active& active) {
        const Node& node = old_[value];
        const bool isLoad = node.op == Op::Load;
        const Copies mask = maskOf(value, active);
        std::map<std::vector<Value>, Value> made;
        define(value, each([&](std::size_t copy) {
                   std::vector<Value> args = operandsOf(node, copy);
                   if (args.size() == (isLoad ? 1 : 2)) args.push_back(build_.boolean(true));
                   args.back() = build_.binary(Op::And, args.back(), mask[copy]);
                   if (build_.constantOf(args.back()) == 1) args.pop_back();
                   Value& access = made[args];
                   if (!access)
                       access = build_.append({.op = node.op, .type = node.type, .args = args, .memory = node.memory});
                   return access;
               }));
    }

    /// The first item that fails reports itself, and the thread gives up the others.
    void check(const Node& node, std::size_t copy, Value mask) {
        std::vector<Value> operands = operandsOf(node, copy);
        Value fails = build_.boolean(true);
        if (node.op == Op::CheckIndex) {
            const Value isNegative = build_.binary(Op::Less, operands[0], build_.integer(0));
            fails = build_.binary(Op::Or, isNegative, build_.binary(Op::LessOrEqual, operands[1], operands[0]));
        } else if (node.op == Op::Check) {
            fails = build_.unary(Op::Not, operands[0]);
            operands.erase(operands.begin());
        }
        fails = build_.binary(Op::And, mask, fails);
        const Value test = build_.open(Op::If, {build_.unary(Op::Any, fails)});
        build_.enter(test);
        const std::array place{placement_.ids[0][copy], placement_.ids[1][copy], build_.launchValue(Op::GlobalId, 2)};
        std::ranges::copy(space_.globalIds(build_, place), std::back_inserter(operands));
        for (Value& operand : operands) operand = build_.pure({Op::Pick, build_[operand].type, {fails, operand}});
        build_.append({.op = Op::Fail, .args = std::move(operands), .immediate = node.immediate});
        build_.leave();
        build_.enter(test);
        build_.jump(Op::Break, test);
        build_.leave();
    }

    /// One value for all copies where they cannot differ, so that what follows is not repeated.
    [[nodiscard]] std::vector<std::size_t> distinctCopies(Value value) const {
        std::vector<std::size_t> distinct;
        for (std::size_t copy = 0; copy < copies_; ++copy) {
            if (standIn(value, copy) == copy) distinct.push_back(copy);
        }
        return distinct;
    }

    [[nodiscard]] std::size_t standIn(Value value, std::size_t copy) const {
        const int axes = divergence_.axesOf(value);
        const std::size_t column = copy % tiling_.columns;
        return ((axes & analysis::Divergence::kAlongX) != 0 ? column : 0) +
               ((axes & analysis::Divergence::kAlongY) != 0 ? copy - column : 0);
    }

    void bind(Value value, const std::function<Value(std::size_t)>& make) {
        Copies copies(copies_);
        for (std::size_t copy = 0; copy < copies_; ++copy)
            copies[copy] = standIn(value, copy) == copy ? make(copy) : copies[standIn(value, copy)];
        define(value, std::move(copies));
    }

    void leave(const Node& node, const Active& active) {
        if (!ir::isJump(node.op)) {
            if (!divergence_.isBodyMasked()) build_.append({.op = Op::Return});
            return;
        }
        if (!divergence_.isMasked(node.owner)) {
            const std::vector<Value>& bound =
                node.op == Op::Break ? old_[node.owner].results : old_[node.owner].carried;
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
                    return build_.addCarried(region, old_[node.carried[index]].type, lookUp(node.args[index])[copy]);
                });
            }
            run(body, active);
            build_.leave();
        }
        for (const Value result : node.results)
            bind(result, [&](std::size_t) { return build_.addResult(region, old_[result].type); });
    }

    Copies takesBody(const Node& node, std::size_t body) {
        return each([&](std::size_t copy) {
            const Value selector = lookUp(node.args[0])[copy];
            if (node.op == Op::If) return body == 0 ? selector : build_.unary(Op::Not, selector);
            Value matches = build_.boolean(false);
            for (std::size_t index = 0; index < node.cases.size(); ++index) {
                if (index != body && body < node.cases.size()) continue;
                for (const int key : node.cases[index])
                    matches = build_.binary(Op::Or, matches, build_.equals(selector, key));
            }
            return body < node.cases.size() ? matches : build_.unary(Op::Not, matches);
        });
    }

    Arrivals noArrivals(const Target& target) {
        Arrivals arrivals{Copies(copies_, build_.boolean(false))};
        for (const Value bound :
             target.first == Op::Break ? old_[target.second].results : old_[target.second].carried) {
            arrivals.emplace_back(copies_, build_.constant(old_[bound].type, 0));
        }
        return arrivals;
    }

    Arrivals take(const Target& target) {
        auto entry = arrivals_.extract(target);
        return entry ? std::move(entry.mapped()) : noArrivals(target);
    }

    /// Gives the mask of the items that complete the region.
    Copies runMasked(Value value, const Active& active) {
        const Node& node = old_[value];
        if (node.op == Op::Block) run(node.bodies[0], active);
        if (node.op == Op::Loop) runMaskedLoop(value, active.mask);
        for (std::size_t body = 0; node.op >= Op::If && body < node.bodies.size(); ++body)
            runIfAny(node.bodies[body], both(active.mask, takesBody(node, body)));
        Arrivals completed = take({Op::Break, value});
        for (std::size_t index = 0; index < node.results.size(); ++index)
            define(node.results[index], std::move(completed[index + 1]));
        return std::move(completed[0]);
    }

    /// Goes round while any item does, carrying along the items that have left.
    void runMaskedLoop(Value value, const Copies& entering) {
        const Node& node = old_[value];
        std::vector<Target> targets = targetsBeyond(value);
        if (!jumps_.breaks(value).empty()) targets.emplace_back(Op::Break, value);
        std::map<Target, Arrivals> leavers;
        for (const Target& target : targets) {
            if (target.first != Op::Return && !leavers.contains(target)) leavers[target] = take(target);
        }
        const auto forEachLeaver = [&](const std::function<void(Value&)>& visit) {
            for (const auto& [target, unused] : leavers) {
                for (Copies& copies : arrivals_.at(target)) std::ranges::for_each(copies, visit);
            }
        };
        arrivals_.insert(leavers.begin(), leavers.end());

        const Value loop = build_.open(Op::Loop);
        build_.enter(loop);
        const auto carry = [&](Value initial) { return build_.addCarried(loop, build_[initial].type, initial); };
        const Copies mask = each([&](std::size_t copy) { return carry(entering[copy]); });
        for (std::size_t index = 0; index < node.carried.size(); ++index) {
            define(node.carried[index], each([&](std::size_t copy) { return carry(lookUp(node.args[index])[copy]); }));
        }
        forEachLeaver([&](Value& kept) { kept = carry(kept); });
        run(node.bodies[0], {mask});

        const Arrivals again = take({Op::Continue, value});
        std::vector<Value> next;
        for (const Copies& copies : again) next.insert(next.end(), copies.begin(), copies.end());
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
        forEachLeaver([&](Value& kept) { kept = build_.addResult(loop, build_[kept].type); });
    }

    const ir::Function& old_;
    const std::vector<ir::Memory>& memories_;
    const analysis::TileSpace& space_;
    const analysis::Divergence divergence_;
    const bool guestsRunAlong_;
    const ir::Jumps jumps_;
    ir::Builder build_;
    const Tiling tiling_;
    const std::size_t copies_;
    const TilePlacement placement_;
    Copies isOwn_;
    ir::PerValue<Copies> copyOf_;
    ir::PerValue<Value> regionOf_;
    std::map<Target, Arrivals> arrivals_;
};

}  // namespace

void tile(Draft& draft, const analysis::TileSpace& space) {
    ir::Function fresh;
    Tiler(draft, space, fresh).run();
    draft.kernel = std::move(fresh);
}

}  // namespace bytelift::variant
