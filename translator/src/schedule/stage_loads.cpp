//     for (k = 0; k < n; k++)                     for (each chunk of `depth` iterations) {
//         s += a[y * n + k] * b[k * n + x];   =>      the threads put the chunk's a and b into local memory;  barrier;
//                                                     they fetch their share of the next chunk;
//                                                     for (k = 0; k < depth; k++) s += aTile[k][y] * bTile[k][x];
//                                                 }
//
// Chunks alternate between two halves of the local arrays, so one barrier serves each. Neighbouring threads fetch
// neighbouring elements, whichever way those run. The iterations that fill no whole chunk run as written.
// A load outside loops that runs along y is transposed in the same way. convertBranches has made every thread
// get here.
#include <algorithm>
#include <bit>

#include "analysis/accesses.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using ir::LoopMark;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

constexpr int kNoDimension = -1;

class Stager : public passes::LoopCopier {
public:
    explicit Stager(Draft& draft)
        : LoopCopier(draft.kernel, draft.fastMath),
          draft_(draft),
          schedule_(draft.schedule),
          variance_(old(), draft.memories, kInTile),
          accesses_(old(), draft.memories, variance_) {}

private:
    /// What one load reads for a tile: rows of iterations, or of y when it is transposed, and columns of items.
    struct Panel {
        Value load;
        int dimension = kNoDimension;  ///< The one along which the columns run.
        int rows = 1;
        int columns = 1;
        bool isRowContiguous = false;
        int pitch = 1;
        int memory = -1;
    };
    struct Cell {
        Value row;
        Value column;
        Value exists;
    };

    Value number(std::int64_t value) { return build().integer(value); }
    [[nodiscard]] int fetchesOf(const Panel& panel) const {
        return std::max(panel.rows * panel.columns / schedule_.threadCount(), 1);
    }

    /// The `nth` element that this thread fetches.
    Cell cellOf(const Panel& panel, int nth) {
        const int size = panel.rows * panel.columns;
        const int threads = schedule_.threadCount();
        Value thread = threadInTile(build(), schedule_);
        const Value exists = size < threads ? build().binary(Op::Less, thread, number(size)) : build().boolean(true);
        if (size < threads) thread = build().binary(Op::And, thread, number(size - 1));
        const int run = panel.isRowContiguous ? panel.columns : panel.rows;
        const int first = nth * threads;
        const Value along =
            build().exact(Op::Add, build().binary(Op::And, thread, number(run - 1)), number(first % run));
        const Value shift = number(std::countr_zero(static_cast<unsigned>(run)));
        const Value across = build().exact(Op::Add, build().binary(Op::ShiftRight, thread, shift), number(first / run));
        return panel.isRowContiguous ? Cell{across, along, exists} : Cell{along, across, exists};
    }

    Value slotOf(const Panel& panel, Value half, Value row, Value column) {
        return build().scaled(half, std::int64_t{panel.pitch} * panel.rows, build().scaled(row, panel.pitch, column));
    }

    /// Runs the load for another item of the tile, and another iteration.
    Value fetch(const Panel& panel, std::array<Value, 2> places, const CountedLoop* counted, Value counter) {
        std::map<Value, Value> bound;
        if (counted != nullptr) bound[counted->counter] = counter;
        for (Value value{0}; value.id < old().size(); ++value.id) {
            const auto dimension = static_cast<int>(old()[value].immediate);
            if (old()[value].op == Op::Coordinate && dimension < 2 && places.at(dimension))
                bound[value] =
                    build().exact(Op::Add, build().launchValue(Op::TileStart, dimension), places.at(dimension));
        }
        const auto varies = [&](Value value) {
            return value == panel.load || variance_.differs(value, kInTile) ||
                   (counted != nullptr && counted->inside.contains(value));
        };
        return recompute(panel.load, bound, varies, true);
    }

    /// This thread's share of a chunk. `first` is the counter at its start.
    Values fetchChunk(const CountedLoop& counted, const std::vector<Panel>& panels, Value first) {
        Values fetched;
        for (const Panel& panel : panels) {
            for (int nth = 0; nth < fetchesOf(panel); ++nth) {
                const Cell cell = cellOf(panel, nth);
                std::array<Value, 2> places;
                if (panel.dimension != kNoDimension) places.at(panel.dimension) = cell.column;
                fetched.push_back(fetch(panel, places, &counted, build().exact(Op::Add, first, cell.row)));
            }
        }
        return fetched;
    }

    void publish(const std::vector<Panel>& panels, Value half, ir::Nodes fetched) {
        for (const Panel& panel : panels) {
            for (int nth = 0; nth < fetchesOf(panel); ++nth, fetched = fetched.subspan(1)) {
                const Cell cell = cellOf(panel, nth);
                build().store(panel.memory, slotOf(panel, half, cell.row, cell.column), fetched.front(), cell.exists);
            }
        }
        build().barrier(ir::kLocalFence);
    }

    Values computeChunk(const CountedLoop& counted, const std::vector<Panel>& panels, Value half, const Values& state) {
        return buildCountedLoop(
            number(schedule_.depth), state,
            [&](Value row, const Values& now) {
                for (const Panel& panel : panels) {
                    const Value column =
                        panel.dimension == kNoDimension ? number(0) : placeInTile(build(), panel.dimension);
                    slots_[panel.load] = {panel.memory, slotOf(panel, half, row, column)};
                }
                Values next = iterate(counted, now);
                slots_.clear();
                return next;
            },
            LoopMark::DriverUnrolls);
    }

    /// Loops follow one another with a barrier between, so they can use the same arrays.
    int memoryFor(const Node& load, int length) {
        const Buffer source = draft_.memories[load.memory].buffer;
        const std::pair kind(source.element, length);
        if (taken_[kind] == pool_[kind].size())
            pool_[kind].push_back(draft_.addTileMemory(source.element, length, source.name));
        return pool_[kind][taken_[kind]++];
    }

    [[nodiscard]] bool isOfBuffer(const Node& node) const {
        return node.op == Op::Load && draft_.memories[node.memory].kind == ir::Memory::Kind::Buffer;
    }

    std::vector<Panel> panelsOf(const CountedLoop& counted) {
        std::vector<Panel> panels;
        taken_.clear();
        for (const Value value : counted.work) {
            const Node& node = old()[value];
            if (!isOfBuffer(node) || panels.size() == kMostStagedLoads || !accesses_.isFetchable(value, &counted))
                continue;
            std::array<std::int64_t, 2> strides{};
            for (const int dimension : {0, 1}) {
                strides.at(dimension) = accesses_.strideAlongAxis(node.args[0], dimension);
                if (strides.at(dimension) == 0 && variance_.differs(value, axisBit(dimension)))
                    strides.at(dimension) = kUnknownStride;
            }
            const std::int64_t alongLoop = accesses_.strideAlongLoop(node.args[0], counted);
            if (!isWorthStaging(schedule_, strides[0], strides[1], alongLoop) || (strides[0] != 0 && strides[1] != 0))
                continue;
            Panel panel{.load = value,
                        .dimension = strides[0] != 0   ? 0
                                     : strides[1] != 0 ? 1
                                                       : kNoDimension,
                        .rows = schedule_.depth};
            if (panel.dimension != kNoDimension) {
                panel.columns = schedule_.tileSize(panel.dimension);
                panel.isRowContiguous = std::abs(strides.at(panel.dimension)) <= std::abs(alongLoop);
                // Rows stay aligned for wide loads where a thread has neighbours, and lie in different banks.
                panel.pitch = panel.columns + (schedule_.runs.at(panel.dimension) > 1 ? kRowPadding : 1);
            }
            panel.memory = memoryFor(node, 2 * panel.rows * panel.pitch);
            draft_.remark(node, Remark::Kind::Staged);
            panels.push_back(panel);
        }
        return panels;
    }

    bool stage(const CountedLoop& counted, const std::vector<Panel>& panels) {
        const Value depth = number(schedule_.depth);
        const Value chunks = build().binary(Op::Divide, lookUp(counted.bound), depth);
        // The loop's own state, then what was fetched for the chunk.
        Values state = lookUp(old()[counted.loop].args);
        const auto own = std::ssize(state);
        const Values first = buildGuarded(build().binary(Op::Less, number(0), chunks),
                                          [&] { return fetchChunk(counted, panels, number(0)); });
        state.insert(state.end(), first.begin(), first.end());
        state = buildCountedLoop(
            chunks, state,
            [&](Value chunk, const Values& now) {
                const Value half = build().binary(Op::And, chunk, number(1));
                publish(panels, half, ir::Nodes(now).subspan(own));
                // The last chunk fetches itself again, which spares a branch.
                const Value following = build().exact(Op::Add, chunk, number(1));
                const Value wanted = build().binary(Op::Min, following, build().exact(Op::Subtract, chunks, number(1)));
                const Values fetched = fetchChunk(counted, panels, build().exact(Op::Multiply, wanted, depth));
                Values next = computeChunk(counted, panels, half, {now.begin(), now.begin() + own});
                next.insert(next.end(), fetched.begin(), fetched.end());
                return next;
            },
            LoopMark::Rolled);
        build().barrier(ir::kLocalFence);
        state.resize(own);
        const std::optional<std::int64_t> fixed = old().constantOf(counted.bound);
        return fixed && *fixed % schedule_.depth == 0 ? finish(counted, state) : copyRegion(counted.loop, state);
    }

    bool transpose(Value value) {
        const Node& node = old()[value];
        if (!isOfBuffer(node) || !accesses_.isFetchable(value, nullptr) || transposed_ == kMostStagedLoads ||
            !isWorthTransposing(accesses_.strideAlongAxis(node.args[0], 0), accesses_.strideAlongAxis(node.args[0], 1)))
            return false;
        ++transposed_;
        Panel panel{.load = value,
                    .dimension = 0,
                    .rows = schedule_.tileSize(1),
                    .columns = schedule_.tileSize(0),
                    .pitch = schedule_.tileSize(0) + 1};
        panel.memory = memoryFor(node, panel.rows * panel.pitch);
        Values fetched;
        for (int nth = 0; nth < fetchesOf(panel); ++nth) {
            const Cell cell = cellOf(panel, nth);
            fetched.push_back(fetch(panel, {cell.column, cell.row}, nullptr, {}));
        }
        publish({panel}, number(0), fetched);
        const Value row = placeInTile(build(), 1);
        define(value, build().load(panel.memory, node.type, slotOf(panel, number(0), row, placeInTile(build(), 0))));
        draft_.remark(node, Remark::Kind::TransposedInMemory);
        return true;
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (const auto slot = slots_.find(value); slot != slots_.end()) {
            define(value, build().load(slot->second.first, node.type, slot->second.second));
            return true;
        }
        if (schedule_.transposes && build().depth() == 1 && transpose(value)) return true;
        const auto counted =
            node.as<LoopMark>() == LoopMark::Staged ? analysis::asCountedLoop(old(), value) : std::nullopt;
        const std::vector<Panel> panels = counted ? panelsOf(*counted) : std::vector<Panel>{};
        return panels.empty() ? copyNode(value) : stage(*counted, panels);
    }

    Draft& draft_;
    const Schedule& schedule_;
    const analysis::Variance variance_;
    analysis::Accesses accesses_;
    std::map<Value, std::pair<int, Value>> slots_;  ///< By load, while a staged iteration is being copied.
    std::map<std::pair<Primitive, int>, std::vector<int>> pool_;
    std::map<std::pair<Primitive, int>, std::size_t> taken_;
    int transposed_ = 0;
};

}  // namespace

void stageLoads(Draft& draft) {
    draft.kernel = Stager(draft).run();
}

}  // namespace bytelift::schedule
