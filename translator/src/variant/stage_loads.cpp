// In a loop such as a matrix product's, one load is the same for a whole row of a group's tile and another for a whole
// column; in one over all pairs, loads are the same for everybody. The group fetches each such element once, for
// `depth` iterations at a time, into one half of a local array, while it computes from the other half. The iterations
// that fill no whole chunk run as written.
#include <algorithm>
#include <bit>

#include "analysis/dependence.hpp"
#include "analysis/divergence.hpp"
#include "variant/loop_copier.hpp"

namespace bytelift::variant {
namespace {

using analysis::CountedLoop;
using analysis::Divergence;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

constexpr int kSide = Tiling::kStagingSide;
constexpr int kNoAxis = -1;
// Keeps the rows of a local array aligned for wide loads, and in different banks.
constexpr int kRowPadding = 4;
constexpr std::size_t kMostStagedLoads = 6;

struct SharedLoad {
    Value load;
    int axis = 0;  ///< The one along which it varies.
    bool isContiguous = false;
};

struct Staging {
    CountedLoop counted;
    std::vector<SharedLoad> loads;
};

class StagingFinder {
public:
    StagingFinder(const Draft& draft, bool isLine)
        : draft_(draft),
          isLine_(isLine),
          kernel_(draft.kernel),
          divergence_(kernel_),
          isChanging_(analysis::findDependents(
              kernel_, [&](const Node& node) { return node.op == Op::Load && isWritten(node); })) {}

    /// By loop. Only loops that every thread is sure to reach can hold a barrier.
    [[nodiscard]] std::map<Value, Staging> find() const {
        std::map<Value, Staging> found;
        for (const Value value : kernel_.body) {
            const Node& node = kernel_[value];
            if (!ir::isRegion(node.op)) continue;
            if (divergence_.isMasked(value) || divergence_.isBodyMasked() || mayReturn(value)) break;
            const auto counted =
                node.op == Op::Block ? analysis::asCountedLoop(kernel_, node.bodies[0][0]) : std::nullopt;
            if (!counted || counted->hasOtherExits || isChanging_[counted->start] || isChanging_[counted->bound])
                continue;
            if (isLine_ &&
                analysis::fixedIterations(kernel_, *counted).value_or(Tiling::kStagingLine) < Tiling::kStagingLine)
                continue;
            Staging staging{*counted, sharedLoadsOf(*counted)};
            if (staging.loads.empty()) continue;
            found.emplace(counted->loop, std::move(staging));
            break;
        }
        return found;
    }

    [[nodiscard]] bool varies(Value value, const CountedLoop& counted) const {
        return divergence_.axesOf(value) != 0 || counted.inside.contains(value);
    }

private:
    [[nodiscard]] bool isWritten(const Node& load) const { return draft_.memories[load.memory].buffer.mayWrite; }

    [[nodiscard]] bool mayReturn(Value region) const {
        bool may = false;
        ir::forEachNode(kernel_, {region}, [&](Value value) { may |= kernel_[value].op == Op::Return; });
        return may;
    }

    /// Whether any thread can work out the value for any item and iteration.
    [[nodiscard]] bool isComputable(Value value, const CountedLoop& counted, int depth) const {
        const Node& node = kernel_[value];
        if (value == counted.counter || node.op == Op::GlobalId) return true;
        if (!varies(value, counted)) return !isChanging_[value];
        return depth > 0 && ir::isPure(node.op) &&
               std::ranges::all_of(node.args, [&](Value arg) { return isComputable(arg, counted, depth - 1); });
    }

    [[nodiscard]] std::vector<SharedLoad> sharedLoadsOf(const CountedLoop& counted) const {
        constexpr int kDeepestIndex = 10;
        std::vector<SharedLoad> loads;
        for (const Value value : counted.work) {
            const Node& node = kernel_[value];
            if (node.op != Op::Load || node.args.size() != 1 || isWritten(node) || loads.size() == kMostStagedLoads)
                continue;
            const int axes = divergence_.axesOf(value);
            const int axis = axes == 0 ? kNoAxis : axes == Divergence::kAlongX ? 0 : 1;
            if (axes == Divergence::kAlongBoth || isLine_ != (axis == kNoAxis)) continue;
            if (counted.inside.contains(node.args[0]) && isComputable(node.args[0], counted, kDeepestIndex))
                loads.push_back({value, axis, !isLine_ && divergence_.isContiguous(node.args[0], axis)});
        }
        return loads;
    }

    const Draft& draft_;
    const bool isLine_;
    const ir::Function& kernel_;
    const Divergence divergence_;
    const ir::PerValue<bool> isChanging_;  ///< Read from memory that the kernel writes, so threads may disagree.
};

class Stager : public LoopCopier {
public:
    explicit Stager(Draft& draft)
        : LoopCopier(draft),
          finder_(draft, draft.tiling.rows == 1),
          stagings_(finder_.find()),
          depth_(draft.tiling.depth) {}

private:
    /// An element of a chunk.
    struct Place {
        Value iteration;
        Value item;
    };

    Value number(std::int64_t value) { return build().integer(value); }
    Value scaled(Value times, std::int64_t factor, Value plus) {
        return build().exact(Op::Add, build().exact(Op::Multiply, times, number(factor)), plus);
    }
    int widthOf(const SharedLoad& shared) { return draft().tiling.itemsPerTile().at(shared.axis); }
    int rowOf(const SharedLoad& shared) { return shared.axis == kNoAxis ? 1 : widthOf(shared) + kRowPadding; }
    int shareOf(const SharedLoad& shared) {
        return shared.axis == kNoAxis ? 1 : widthOf(shared) * depth_ / (kSide * kSide);
    }

    /// The `turn`th element that this thread fetches. Neighbouring threads get neighbours in the array.
    Place placeOf(const SharedLoad& shared, int turn) {
        if (shared.axis == kNoAxis) return {build().launchValue(Op::LocalId, 0), number(0)};
        const Value thread = scaled(build().launchValue(Op::LocalId, 1), kSide, build().launchValue(Op::LocalId, 0));
        const int run = shared.isContiguous ? widthOf(shared) : depth_;
        const Value along = build().binary(Op::And, thread, number(run - 1));
        const Value across = build().exact(
            Op::Add, build().binary(Op::ShiftRight, thread, number(std::countr_zero(static_cast<unsigned>(run)))),
            number(turn * kSide * kSide / run));
        return shared.isContiguous ? Place{across, along} : Place{along, across};
    }

    Value slotOf(const SharedLoad& shared, Value chunk, Place place) {
        const int row = rowOf(shared);
        return scaled(build().binary(Op::And, chunk, number(1)), std::int64_t{row} * depth_,
                      scaled(place.iteration, row, place.item));
    }

    /// This thread's share of a chunk. `first` is the counter at its start.
    Values fetch(const Staging& staging, Value first) {
        Values fetched;
        const auto varies = [&](Value value) { return finder_.varies(value, staging.counted); };
        for (const SharedLoad& shared : staging.loads) {
            const Node& load = old()[shared.load];
            for (int turn = 0; turn < shareOf(shared); ++turn) {
                const Place place = placeOf(shared, turn);

                const Value gone = build().binary(Op::Multiply, place.iteration, number(staging.counted.step));
                const bool isExact = std::abs(staging.counted.step) == 1;
                std::map<Value, Value> bound{{staging.counted.counter, isExact ? build().exact(Op::Add, first, gone)
                                                                               : build().binary(Op::Add, first, gone)}};
                for (Value value{0}; value.id < old().size(); ++value.id) {
                    if (old()[value].op == Op::GlobalId && old()[value].immediate == shared.axis)
                        bound[value] =
                            build().exact(Op::Add, build().launchValue(Op::TileStart, shared.axis), place.item);
                }
                fetched.push_back(build().load(load.memory, load.type, recompute(load.args[0], bound, varies, true)));
            }
        }
        return fetched;
    }

    Values fetchIf(const Staging& staging, Value first, Value condition) {
        const Value test = build().open(Op::If, {condition});
        build().enter(test);
        Values fetched = fetch(staging, first);
        build().jump(Op::Break, test, fetched);
        build().leave();
        build().enter(test);
        for (Value& each : fetched) each = build().constant(build()[each].type, 0);
        build().jump(Op::Break, test, fetched);
        build().leave();
        for (Value& each : fetched) each = build().addResult(test, build()[each].type);
        return fetched;
    }

    void publish(const Staging& staging, Value chunk, ir::Nodes fetched) {
        for (const SharedLoad& shared : staging.loads) {
            for (int turn = 0; turn < shareOf(shared); ++turn, fetched = fetched.subspan(1))
                build().store(memoryOf_.at(shared.load), slotOf(shared, chunk, placeOf(shared, turn)), fetched.front());
        }
        build().append({.op = Op::Barrier, .immediate = ir::kLocalFence});
    }

    Values computeChunk(const Staging& staging, Value chunk, Values state) {
        state.push_back(number(0));
        state = buildLoop(
            state, [&](const Values& now) { return build().binary(Op::Less, now.back(), number(depth_)); },
            [&](const Values& now) {
                for (const SharedLoad& shared : staging.loads) {
                    const Value item = shared.axis == kNoAxis
                                           ? number(0)
                                           : build().exact(Op::Subtract, build().launchValue(Op::GlobalId, shared.axis),
                                                           build().launchValue(Op::TileStart, shared.axis));
                    slots_[shared.load] = slotOf(shared, chunk, {now.back(), item});
                }
                Values next = iterate(staging.counted, now);
                slots_.clear();
                next.push_back(build().exact(Op::Add, now.back(), number(1)));
                return next;
            },
            ir::Unrolling::ByDevice);
        state.pop_back();
        return state;
    }

    void addMemories(const Staging& staging) {
        for (const SharedLoad& shared : staging.loads) {
            const Buffer& source = draft().memories[old()[shared.load].memory].buffer;
            ir::Memory memory{.kind = ir::Memory::Kind::Staged,
                              .buffer = {.element = source.element, .name = source.name},
                              .length = std::int64_t{2} * depth_ * rowOf(shared)};
            memoryOf_[shared.load] = static_cast<int>(draft().memories.size());
            draft().memories.push_back(std::move(memory));
            draft().remark(old()[shared.load], "The group shares this load through local memory.");
        }
    }

    bool stage(const Staging& staging) {
        const CountedLoop& counted = staging.counted;
        addMemories(staging);
        const Value chunks = build().convert(
            build().exact(Op::Divide, iterationsOf(counted), build().constant(ir::Type::Long, depth_)), ir::Type::Int);
        // The loop's own state, then what was fetched for the chunk, then the chunk's number.
        Values state = lookUp(old()[counted.loop].args);
        const auto own = std::ssize(state);
        std::ranges::copy(fetchIf(staging, lookUp(counted.start), build().binary(Op::Less, number(0), chunks)),
                          std::back_inserter(state));
        state.push_back(number(0));
        state = buildLoop(
            state, [&](const Values& now) { return build().binary(Op::Less, now.back(), chunks); },
            [&](const Values& now) {
                const Value chunk = now.back();
                publish(staging, chunk, ir::Nodes(now).subspan(own));
                const Value following = build().exact(Op::Add, chunk, number(1));
                // The last chunk fetches itself again, which spares a branch.
                const Value wanted = build().binary(Op::Min, following, build().exact(Op::Subtract, chunks, number(1)));
                const Value first = build().binary(Op::Add, lookUp(counted.start),
                                                   build().binary(Op::Multiply, wanted, number(counted.step * depth_)));
                const Values fetched = fetch(staging, first);
                Values next = computeChunk(staging, chunk, {now.begin(), now.begin() + own});
                next.insert(next.end(), fetched.begin(), fetched.end());
                next.push_back(following);
                return next;
            });
        state.resize(own);
        const std::optional<std::int64_t> fixed = analysis::fixedIterations(old(), counted);
        return fixed && *fixed % depth_ == 0 ? finish(counted, state) : copyRegion(counted.loop, state);
    }

    bool rewrite(Value value) override {
        if (const auto staging = stagings_.find(value); staging != stagings_.end()) return stage(staging->second);
        const auto slot = slots_.find(value);
        if (slot == slots_.end()) return copyNode(value);
        define(value, build().load(memoryOf_.at(value), old()[value].type, slot->second));
        return true;
    }

    const StagingFinder finder_;
    const std::map<Value, Staging> stagings_;
    const int depth_;
    std::map<Value, int> memoryOf_;  ///< By load.
    std::map<Value, Value> slots_;   ///< By load, while a staged iteration is being copied.
};

}  // namespace

void stageLoads(Draft& draft) {
    draft.kernel = Stager(draft).run();
}

void noteStagedBytes(const Draft& draft, TilingTraits& traits) {
    for (const bool isLine : {false, true}) {
        for (const auto& [loop, staging] : StagingFinder(draft, isLine).find()) {
            for (const SharedLoad& shared : staging.loads) {
                (isLine ? traits.stagedBytesForAll : traits.stagedBytes.at(shared.axis)) +=
                    byteSize(draft.memories[draft.kernel[shared.load].memory].buffer.element);
            }
        }
    }
}

}  // namespace bytelift::variant
