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

#include "analysis/divergence.hpp"
#include "ir/builder.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using Nodes = std::span<const Value>;
/// One value for each column and row.
using Copies = std::vector<Value>;

/// The items that have jumped to one target so far: their mask, then the values that they bring. None before the first.
using Arrivals = std::vector<Copies>;
using Target = std::pair<Op, Value>;

struct Active {
    Copies mask;
    /// Whether even the items outside the mask would run this code, so that their indices are good and proofs hold.
    bool isSafeForAll = false;
};

class Tiler {
public:
    Tiler(const ir::Function& old, ir::Function& fresh, const Tiling& tiling, bool fastMath)
        : old_(old),
          divergence_(old, false),
          jumps_(old),
          build_(fresh, fastMath),
          tiling_(tiling),
          copies_(tiling.columns * tiling.rows),
          copyOf_(old),
          regionOf_(old) {
        fresh.name = old.name;
    }

    void run() {
        const Copies isOwn = placeTile();
        run(old_.body, {isOwn, true});
        if (divergence_.isBodyMasked()) build_.append({.op = Op::Return});
    }

private:
    template <typename Make>
    Copies each(Make make) {
        Copies copies;
        for (std::size_t copy = 0; copy < copies_; ++copy) copies.push_back(make(copy));
        return copies;
    }

    Value launchValue(Op op, int dimension) { return build_.pure({op, Type::Int, {}, dimension}); }
    Value exact(Op op, Value left, Value right) {
        return build_.pureLike({.op = op, .type = Type::Int, .proof = ir::kAlwaysProved}, {left, right});
    }

    /// A tile at the edge moves back inside the range, so that all its items are real and its loads need no masks.
    /// Returns which items are its own; the others belong to the tile before, and store nothing here.
    Copies placeTile() {
        const Value threads = build_.integer(tiling_.threadsPerTile()[0]);
        const std::array extents{build_.integer(tiling_.itemsPerTile()[0]), build_.integer(tiling_.rows),
                                 build_.integer(1)};
        std::array<Value, 3> start;
        std::array<Value, 3> moved;
        Value isPadding = build_.boolean(false);
        for (const int axis : {0, 1, 2}) {
            const Value thread = launchValue(Op::GlobalId, axis);
            start.at(axis) =
                exact(Op::Multiply, axis == 0 ? exact(Op::Divide, thread, threads) : thread, extents.at(axis));
            isPadding = build_.binary(
                Op::Or, isPadding, build_.binary(Op::LessOrEqual, launchValue(Op::GlobalSize, axis), start.at(axis)));
            const bool isWide = build_.constantOf(extents.at(axis)) != 1;
            moved.at(axis) =
                isWide ? build_.binary(Op::Min, start.at(axis),
                                       exact(Op::Subtract, launchValue(Op::GlobalSize, axis), extents.at(axis)))
                       : start.at(axis);
        }
        const Value guard = build_.open(Op::If, {isPadding});
        build_.enter(guard);
        build_.append({.op = Op::Return});
        build_.leave();
        build_.enter(guard);
        build_.jump(Op::Break, guard);
        build_.leave();

        const Value left = exact(Op::Add, moved[0], exact(Op::Remainder, launchValue(Op::GlobalId, 0), threads));
        ids_[0] = each([&](std::size_t copy) {
            const Value x = exact(
                Op::Add, left, build_.integer(static_cast<int>(copy) % tiling_.columns * tiling_.threadsPerTile()[0]));
            return tiling_.lanes > 1 ? build_.binary(Op::Add, x, launchValue(Op::Lane, 0)) : x;
        });
        ids_[1] = each([&](std::size_t copy) {
            return exact(Op::Add, moved[1], build_.integer(static_cast<int>(copy) / tiling_.columns));
        });
        return each([&](std::size_t copy) {
            return build_.binary(Op::And, build_.binary(Op::LessOrEqual, start[0], ids_[0][copy]),
                                 build_.binary(Op::LessOrEqual, start[1], ids_[1][copy]));
        });
    }

    const Copies& lookUp(Value value) {
        const Node& node = old_[value];
        if (node.op == Op::GlobalId && node.immediate < 2) return ids_.at(node.immediate);
        if (copyOf_[value].empty())
            copyOf_[value].assign(copies_, build_.pure({node.op, node.type, {}, node.immediate}));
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
            needs = needs || op == Op::Loop || (op < Op::Block && !old_.isCheap(value));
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
            // Items outside the mask take no way through a masked region, and come out of it with made-up values.
            if (active.isSafeForAll && holdsMaskedRegion(value)) active.isSafeForAll = false;
            if (ir::isPure(node.op)) {
                define(value, each([&](std::size_t copy) { return compute(value, copy, active); }));
            } else if (ir::touchesMemory(node.op)) {
                access(value, active);
            } else if (ir::isExit(node.op)) {
                leave(node, active);
            } else if (!divergence_.isMasked(value)) {
                runPlain(value, active);
            } else if (const Copies completed = runMasked(value, active); nodes.size() > 1 && isLeftEarly(value)) {
                return runIfAny(nodes.subspan(1), completed);
            }
        }
    }

    [[nodiscard]] bool holdsMaskedRegion(Value value) const {
        bool holds = false;
        ir::forEachNode(old_, {value}, [&](Value inner) { holds = holds || divergence_.isMasked(inner); });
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
                targets.emplace_back(node.op, node.owner);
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

    /// Keeps the lane as the last term of a sum, where it shows that an access is to neighbouring elements.
    Value withLaneLast(const Node& node, std::vector<Value> args, bool isSafeForAll) {
        const bool isId = old_[node.args[0]].op == Op::GlobalId;
        for (const int side : {0, 1}) {
            const Value first = side < std::ssize(args) ? firstLaneOf(args[side]) : Value{};
            if (!first) continue;
            const Value lane = build_[args[side]].args[1];
            args[side] = first;
            const bool isSum =
                (node.op == Op::Add && !firstLaneOf(args[1 - side])) || (node.op == Op::Subtract && side == 0);
            const bool widens = node.op == Op::Convert && node.type == Type::Long &&
                                (isId || (isSafeForAll && old_[node.args[0]].proof == ir::kAlwaysProved));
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
            args[1] = build_.select(active.mask[copy], args[1], build_.constant(node.type, 1));
        if (const Value rearranged = withLaneLast(node, args, active.isSafeForAll)) return rearranged;
        return active.isSafeForAll ? build_.pureLike(node, args)
                                   : build_.pure({node.op, node.type, args, node.immediate});
    }

    void access(Value value, const Active& active) {
        const Node& node = old_[value];
        const bool isLoad = node.op == Op::Load;
        const bool needsMask = !isLoad || !(active.isSafeForAll || divergence_.axesOf(value) == 0);
        std::map<std::vector<Value>, Value> made;
        define(value, each([&](std::size_t copy) {
                   std::vector<Value> args = operandsOf(node, copy);
                   if (args.size() == (isLoad ? 1 : 2)) args.push_back(build_.boolean(true));
                   if (needsMask) args.back() = build_.binary(Op::And, args.back(), active.mask[copy]);
                   if (build_.constantOf(args.back()) == 1) args.pop_back();
                   Value& access = made[args];
                   if (!access)
                       access = build_.append({.op = node.op, .type = node.type, .args = args, .memory = node.memory});
                   return access;
               }));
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
        if (node.op == Op::Return) {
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
    const analysis::Divergence divergence_;
    const ir::Jumps jumps_;
    ir::Builder build_;
    const Tiling tiling_;
    const std::size_t copies_;
    std::array<Copies, 2> ids_;
    ir::PerValue<Copies> copyOf_;
    ir::PerValue<Value> regionOf_;
    std::map<Target, Arrivals> arrivals_;
};

}  // namespace

void tile(ir::Function& kernel, const Tiling& tiling, bool fastMath) {
    ir::Function fresh;
    Tiler(kernel, fresh, tiling, fastMath).run();
    kernel = std::move(fresh);
}

}  // namespace bytelift::passes
