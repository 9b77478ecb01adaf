// One axis of the tile is a row of W slots. Each slot of an item takes every Wth iteration of a shared loop, and all of
// them run the code outside such loops alike, except that only the first writes.
//
//     for (j = 0; j < n; j++)        for (j = slot; j < n; j += W) {
//         s += a[i * n + j];    =>       terms[i][slot] = a[i * n + j];   barrier;
//                                        one thread for each item: for (t = 0; t < W; t++) s += terms[i][t];   barrier;
//                                    }
//
// A reduction needs no such feeding: each slot keeps a part of it, and the parts are joined in the same way at the end.
// convertBranches has made the loops count from zero, and every thread reach them.
#include <algorithm>

#include "analysis/accesses.hpp"
#include "analysis/recurrences.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/exchange.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using analysis::Recurrences;
using ir::LoopMark;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

Values joined(Values first, const Values& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class LoopSharer : public passes::LoopCopier {
public:
    explicit LoopSharer(Draft& draft)
        : LoopCopier(draft.kernel, draft.fastMath),
          draft_(draft),
          variance_(old(), draft.memories, kInTile),
          accesses_(old(), draft.memories, variance_),
          exchange_(draft, build()) {
        ir::forEachNode(old(), old().body, [&](Value value) {
            if (old()[value].op == Op::Load) contended_.insert(old()[value].memory);
            const std::optional<CountedLoop> counted = analysis::asCountedLoop(old(), value);
            if (!counted || old()[value].as<LoopMark>() != LoopMark::Shared) return;
            Recurrences carried = analysis::findRecurrences(old(), draft.memories, *counted, draft.fastMath);
            const auto hasEffect = [&](Value each) { return ir::has(old()[each].op, ir::kEffect); };
            if (!carried.isSeparable || std::ranges::any_of(carried.inOrder, hasEffect)) return;
            ir::forEachNode(old(), {value}, [&](Value inner) { contended_.insert(old()[inner].memory); });
            const Values prefetched = findPrefetched(*counted, carried);
            loops_.emplace(value, Shared{*counted, std::move(carried), prefetched});
        });
    }

private:
    struct Shared {
        CountedLoop counted;
        Recurrences carried;
        Values prefetched;

        /// What each slot keeps a part of.
        [[nodiscard]] Values partial() const {
            Values values;
            for (const auto& reduction : carried.reductions) values.push_back(reduction.carried);
            for (const auto& search : carried.searches) values = joined(std::move(values), search.carried);
            return values;
        }
    };

    [[nodiscard]] Values operandsFor(Value jump, const Values& carried) const {
        Values operands;
        for (const Value each : carried) operands.push_back(old()[jump].args[old()[each].immediate]);
        return operands;
    }

    /// The partial values, then for each search the iteration that last won.
    Values initialParts(const Shared& loop) {
        Values parts = lookUp(operandsFor(loop.counted.loop, loop.partial()));
        for (std::size_t at = 0; at < loop.carried.reductions.size(); ++at) {
            const Op op = loop.carried.reductions[at].op;
            if (op != Op::Add && op != Op::Multiply && op != Op::Xor) continue;
            const Value identity =
                build().convert(build().integer(op == Op::Multiply ? 1 : 0), build()[parts[at]].type);
            parts[at] = build().select(exchange_.isFirstSlot(), parts[at], identity);
        }
        parts.insert(parts.end(), loop.carried.searches.size(), build().integer(-1));
        return parts;
    }

    Values nextParts(const Shared& loop, const Values& parts, Value count) {
        Values next = lookUp(operandsFor(loop.counted.next, loop.partial()));
        for (const Recurrences::Search& search : loop.carried.searches) {
            Value wins = build().boolean(true);
            for (const auto& [condition, truth] : search.conditions)
                wins = build().both(wins, truth ? lookUp(condition) : build().unary(Op::Not, lookUp(condition)));
            next.push_back(build().select(wins, count, parts[next.size()]));
        }
        return next;
    }

    /// On a tie, the first iteration wins where the comparison is strict, and else the last.
    Values joinParts(const Shared& loop, Values parts, const Values& others) {
        std::size_t at = 0;
        for (const auto& reduction : loop.carried.reductions) {
            parts[at] = build().binary(reduction.op, parts[at], others[at]);
            ++at;
        }
        std::size_t when = loop.partial().size();
        for (const Recurrences::Search& search : loop.carried.searches) {
            const auto less = [&](std::size_t slot, bool isOthers) {
                return build().binary(Op::Less, isOthers ? others[slot] : parts[slot],
                                      isOthers ? parts[slot] : others[slot]);
            };
            const Value isBetter = less(at, search.seeksLeast);
            const Value isTie = build().binary(Op::Equal, parts[at], others[at]);
            const Value wins = build().either(isBetter, build().both(isTie, less(when, search.comparison == Op::Less)));
            for (const std::size_t end = at + search.carried.size(); at < end; ++at)
                parts[at] = build().select(wins, others[at], parts[at]);
            parts[when] = build().select(wins, others[when], parts[when]);
            ++when;
        }
        return parts;
    }

    /// Copies `nodes` for the slots that have an iteration. Those of their values that are in `wanted` stay defined.
    void runPart(const ir::Body& nodes, Value hasIteration, const std::set<Value>& wanted) {
        Values given;
        std::ranges::set_intersection(analysis::definedBy(old(), nodes), wanted, std::back_inserter(given));
        define(given, buildGuarded(hasIteration, [&] {
                   copy(nodes);
                   return lookUp(given);
               }));
    }

    /// One thread for each item goes through the slots. It gives the next ordered values.
    Values runInOrder(const Shared& loop, Value slots, const Values& ordered, const Exchange::Tables& in,
                      const Exchange::Tables& out) {
        const Recurrences& carried = loop.carried;
        const Values outside = lookUp(carried.fedIn);
        const Values next = buildCountedLoop(
            exchange_.forOwner(slots), ordered,
            [&](Value slot, const Values& now) {
                define(carried.ordered, now);
                define(carried.fedIn, exchange_.loadAsOwner(in, slot));
                copy(carried.inOrder);
                exchange_.storeAsOwner(out, slot, lookUp(carried.fedOut));
                return lookUp(operandsFor(loop.counted.next, carried.ordered));
            },
            LoopMark::DriverUnrolls);
        define(carried.fedIn, outside);
        return next;
    }

    /// What a GPU loads for the next chunk while the owners work. Narrow elements would have to be waited for at once.
    Values findPrefetched(const CountedLoop& counted, const Recurrences& carried) {
        constexpr int kMostRegisters = 48;
        Values loads;
        int registers = 0;
        for (const Value value :
             carried.ordered.empty() || draft_.schedule.threadCount() == 1 ? Values{} : carried.before) {
            const Node& node = old()[value];
            if (node.op != Op::Load || !accesses_.isFetchable(value, &counted)) continue;
            const int bytes = byteSize(draft_.memories[node.memory].buffer.element);
            registers += bytes / 4 *
                         (variance_.differs(value, kInTile) ? draft_.schedule.copyCount()
                                                            : draft_.schedule.copies.at(exchange_.slotDimension()));
            if (bytes >= 4 && registers <= kMostRegisters) loads.push_back(value);
        }
        return loads;
    }

    Values prefetch(const Shared& loop, Value first) {
        std::map<Value, Value> bound{{loop.counted.counter, build().exact(Op::Add, first, exchange_.slot())}};
        Values fetched;
        for (const Value load : loop.prefetched)
            fetched.push_back(recompute(
                load, bound, [&](Value value) { return loop.counted.inside.contains(value); }, true));
        return fetched;
    }

    /// `state` is the parts, then the owners' ordered values. `slots` of the W have an iteration.
    Values runChunk(const Shared& loop, Value first, Value slots, const Values& state,
                    const std::function<void()>& meanwhile = {}) {
        const Recurrences& carried = loop.carried;
        const Values parts(state.begin(), state.end() - std::ssize(carried.ordered));
        Values ordered(state.end() - std::ssize(carried.ordered), state.end());
        const bool isFull = build().constantOf(slots) == exchange_.slotCount();
        const Value hasIteration = isFull ? build().boolean(true) : build().binary(Op::Less, exchange_.slot(), slots);
        const Value count =
            isFull ? build().exact(Op::Add, first, exchange_.slot()) : build().binary(Op::Add, first, exchange_.slot());
        define(loop.counted.counter, count);
        define(loop.partial(), parts);

        std::set<Value> wanted = analysis::takenBy(old(), carried.after);
        wanted.merge(analysis::takenBy(old(), {loop.counted.next}));
        wanted.insert(carried.fedIn.begin(), carried.fedIn.end());
        for (const Recurrences::Search& search : carried.searches) {
            for (const auto& [condition, truth] : search.conditions) wanted.insert(condition);
        }
        runPart(carried.before, hasIteration, wanted);
        if (!carried.ordered.empty()) {
            exchange_.release();
            const Exchange::Tables in = exchange_.tablesFor(old(), carried.fedIn);
            const Exchange::Tables out = exchange_.tablesFor(old(), carried.fedOut);
            exchange_.storeInSlots(in, lookUp(carried.fedIn));
            build().barrier(ir::kLocalFence);
            if (meanwhile) meanwhile();
            ordered = runInOrder(loop, slots, ordered, in, out);
            build().barrier(ir::kLocalFence);
            define(carried.fedOut, exchange_.loadFromSlots(out));
            runPart(carried.after, hasIteration, wanted);
        }
        Values next = nextParts(loop, parts, count);
        for (std::size_t at = 0; at < next.size(); ++at) next[at] = build().select(hasIteration, next[at], parts[at]);
        return joined(std::move(next), ordered);
    }

    Values runFullChunks(const Shared& loop, Value chunks, const Values& state) {
        const Value slots = build().integer(exchange_.slotCount());
        const Values first = buildGuarded(build().binary(Op::Less, build().integer(0), chunks),
                                          [&] { return prefetch(loop, build().integer(0)); });
        Values last = buildCountedLoop(
            chunks, joined(state, first),
            [&](Value chunk, const Values& now) {
                for (std::size_t at = 0; at < first.size(); ++at)
                    fetched_[loop.prefetched[at]] = now[state.size() + at];
                Values following;
                const Values next =
                    runChunk(loop, build().exact(Op::Multiply, chunk, slots), slots,
                             {now.begin(), now.begin() + std::ssize(state)}, [&] {
                                 // The last chunk fetches itself again, which spares a branch.
                                 const Value last = build().exact(Op::Subtract, chunks, build().integer(1));
                                 const Value wanted =
                                     build().binary(Op::Min, build().exact(Op::Add, chunk, build().integer(1)), last);
                                 following = prefetch(loop, build().exact(Op::Multiply, wanted, slots));
                             });
                fetched_.clear();
                return joined(next, following);
            },
            LoopMark::Rolled);
        last.resize(state.size());
        return last;
    }

    Values runChunks(const Shared& loop, Values state) {
        const int width = exchange_.slotCount();
        const Value slots = build().integer(width);
        const Value total = lookUp(loop.counted.bound);
        const Value full = build().binary(Op::Divide, total, slots);
        const Value rest = build().binary(Op::Remainder, total, slots);
        const Value partFull = build().binary(Op::Min, rest, build().integer(1));
        const auto firstOf = [&](Value chunk) { return build().exact(Op::Multiply, chunk, slots); };
        // Beside a staged loop, the masks of a last chunk cost less than a second copy.
        if (draft_.schedule.staged != 0 && build().constantOf(rest) != 0) {
            return buildCountedLoop(
                build().exact(Op::Add, full, partFull), state,
                [&](Value chunk, const Values& now) {
                    return runChunk(loop, firstOf(chunk),
                                    build().binary(Op::Min, build().exact(Op::Subtract, total, firstOf(chunk)), slots),
                                    now);
                },
                LoopMark::Rolled);
        }
        if (build().constantOf(full) != 0) state = runFullChunks(loop, full, state);
        if (build().constantOf(rest) == 0) return state;
        // A loop and not a branch, which some drivers cannot have round a barrier.
        return buildCountedLoop(
            partFull, state, [&](Value, const Values& now) { return runChunk(loop, firstOf(full), rest, now); },
            LoopMark::Rolled);
    }

    /// Gives the owners the joined parts.
    Values joinSlots(const Shared& loop, const Values& parts) {
        if (parts.empty()) return parts;
        exchange_.release();
        const Exchange::Tables tables = exchange_.tablesFor(build().function(), parts);
        build().barrier(ir::kLocalFence);
        exchange_.storeInSlots(tables, parts);
        build().barrier(ir::kLocalFence);
        const Value others = exchange_.forOwner(build().integer(exchange_.slotCount() - 1));
        return buildCountedLoop(
            others, exchange_.loadAsOwner(tables, build().integer(0)),
            [&](Value slot, const Values& now) {
                return joinParts(loop, now,
                                 exchange_.loadAsOwner(tables, build().exact(Op::Add, slot, build().integer(1))));
            },
            LoopMark::DriverUnrolls);
    }

    [[nodiscard]] bool touchesWritten(Value value) const {
        return ir::anyNode(old(), {value}, [&](const Node& node) {
            return ir::touchesMemory(node.op) && draft_.memories[node.memory].buffer.mayWrite &&
                   contended_.contains(node.memory);
        });
    }

    bool share(const Shared& loop) {
        const Recurrences& carried = loop.carried;
        const Values partial = loop.partial();
        const Node& node = old()[loop.counted.loop];
        if (!carried.ordered.empty()) draft_.remark(node, Remark::Kind::Fed);
        if (!carried.reductions.empty()) draft_.remark(node, Remark::Kind::Reduced);
        if (!carried.searches.empty()) draft_.remark(node, Remark::Kind::Searched);
        if (carried.ordered.empty() && partial.empty()) draft_.remark(node, Remark::Kind::SharedFreely);
        const int fences = ir::kLocalFence | (touchesWritten(loop.counted.loop) ? ir::kGlobalFence : 0);
        if (fences != ir::kLocalFence) build().barrier(fences);

        isInside_ = true;
        const Values parts = initialParts(loop);
        const Values state =
            runChunks(loop, joined(parts, exchange_.toOwners(lookUp(operandsFor(loop.counted.loop, carried.ordered)))));
        isInside_ = false;
        Values results = joinSlots(loop, {state.begin(), state.begin() + std::ssize(parts)});
        results.resize(partial.size());
        results = exchange_.fromOwners(joined(std::move(results), {state.begin() + std::ssize(parts), state.end()}));
        build().barrier(fences);

        Values last(node.carried.size(), lookUp(loop.counted.bound));
        const Values all = joined(partial, carried.ordered);
        for (std::size_t at = 0; at < all.size(); ++at) last[old()[all[at]].immediate] = results[at];
        return finish(loop.counted, last);
    }

    /// The other slots wait for the first, and take over what it has computed.
    void runInFirstSlot(Value value) {
        const bool mustWait = touchesWritten(value);
        if (mustWait) build().barrier(ir::kGlobalFence);
        const std::set<Value> defined = analysis::definedBy(old(), {value});
        const Values given(defined.begin(), defined.end());
        isInside_ = true;
        const Values results = buildGuarded(exchange_.isFirstSlot(), [&] {
            copyNode(value);
            return lookUp(given);
        });
        isInside_ = false;
        define(given, exchange_.fromFirstSlots(results));
        if (mustWait) build().barrier(ir::kGlobalFence);
    }

    bool rewrite(Value value) override {
        if (const auto fetched = fetched_.find(value); fetched != fetched_.end()) {
            define(value, fetched->second);
            return true;
        }
        if (isInside_) return copyNode(value);
        if (const auto loop = loops_.find(value); loop != loops_.end()) return share(loop->second);
        bool leadsToShared = false;
        ir::forEachNode(old(), {value}, [&](Value inner) { leadsToShared = leadsToShared || loops_.contains(inner); });
        const bool waits = ir::anyNode(old(), {value}, [](const Node& node) { return node.op == Op::TileMax; });
        if (leadsToShared || waits ||
            !ir::anyNode(old(), {value}, [](const Node& node) { return ir::writesMemory(node.op); }))
            return copyNode(value);
        runInFirstSlot(value);
        return true;
    }

    Draft& draft_;
    const analysis::Variance variance_;
    analysis::Accesses accesses_;
    Exchange exchange_;
    std::map<Value, Value> fetched_;  ///< By load, while a full chunk is being copied.
    std::map<Value, Shared> loops_;
    std::set<int> contended_;  ///< The memories that slots other than the first touch.
    bool isInside_ = false;
};

}  // namespace

void shareLoops(Draft& draft) {
    draft.kernel = LoopSharer(draft).run();
}

}  // namespace bytelift::schedule
